"""Scoring results against ground truth, and searching for settings and models that score better."""
