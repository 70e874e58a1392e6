"""What kind of page it is. No method or setting bears on that.

1. `clues` reads the page's markup, address, words and structure. `message` reads what a short page says first.
2. `model` holds two classifiers: one for the kinds of content, and one for error pages and walls.
3. `guess` joins them, with the HTTP status, into a chance for each kind. `signs` puts the reasons into words.
4. `stage` gives the guess a trace and a note.

A page may also show only a part of its article. `paywall`, `next_page` and `unshown` each find one cause of that.
"""
