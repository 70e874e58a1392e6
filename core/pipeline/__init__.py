"""The engine, which runs the stages, and the settings that it runs them under."""
