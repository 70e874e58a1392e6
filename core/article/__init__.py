"""The result as a document: a tree of clean HTML that is built anew from the chosen texts, and its Markdown."""
