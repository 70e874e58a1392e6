"""The window's part for a workspace. `desk`, `annotator`, `scoreboard` and `tuner` are models; the rest shows them."""
