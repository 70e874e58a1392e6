"""Extractors that are not ours, as methods: three libraries, a user's function, and results stored in a file.

1. `libraries`, `function` or `predictions` gets the extractor's `Output` for the page.
2. `process` runs the first two in another process, whose program is `host`.
3. `stages` locates the output on the page, so that it is drawn and explained as our own results are.
"""
