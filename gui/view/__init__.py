"""The page and the overlay on it."""
