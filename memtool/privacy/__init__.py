"""Private fails closed: text that was private stays hidden from agents until the person releases it."""
