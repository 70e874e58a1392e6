"""What the methods share about a page: running text, furniture, the headline, and its metadata."""
