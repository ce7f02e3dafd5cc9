"""Running git. No other package does."""
