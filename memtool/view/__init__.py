"""The vault as one HTML page."""
