"""A folder of pages with their ground truth: its files, and the labels' places on a page."""
