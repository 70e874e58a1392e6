"""Reviewing many pages with no labels: their results in brief, which look wrong, and what a change does to them."""
