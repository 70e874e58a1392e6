"""What kind of page it is. No method or setting bears on that.

1. `clues` reads the page's markup, address, words and structure. `message` reads what a short page says first.
2. `model` holds two classifiers: one for the kinds of content, and one for error pages and walls.
3. `guess` joins them, with the HTTP status, into a chance for each kind.
"""
