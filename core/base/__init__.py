"""What all of the engine builds on: errors, limits, files, workers, traces, and how a setting is declared."""
