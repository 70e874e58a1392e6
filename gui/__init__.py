"""The window. `inspection` holds all state; every widget is handed it and talks to nothing else."""
