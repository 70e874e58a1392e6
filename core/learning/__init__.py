"""Training `auto` on folders of pages with ground truth, and scoring results against it."""
