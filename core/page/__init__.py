"""A measured page: the snapshot, its text as it reads, and aligning other text with it."""
