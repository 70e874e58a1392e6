"""The window shows a workspace with these. The session, annotator and tuner hold its state."""
