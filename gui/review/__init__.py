"""Reviewing a crawl: its pages by site, the suspects among them, and what a change does to them."""
