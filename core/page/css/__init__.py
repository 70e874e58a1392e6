"""What a page's own CSS says of its elements, as far as that can be told with no browser."""
