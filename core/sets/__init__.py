"""A set of pages, from a crawl, a workspace or both: what is known of each page, and the order to list them in."""
