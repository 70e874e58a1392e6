"""The `blocklens` command."""
