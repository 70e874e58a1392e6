"""The window shows a workspace with these. The session, annotator, scoreboard and tuner hold its state."""
