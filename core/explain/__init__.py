"""Reasons for a result, changes that would mend it, and comparisons between results."""
