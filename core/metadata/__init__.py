"""What a page says about itself: its declared titles and keywords, its author and its date."""
