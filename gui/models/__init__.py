"""The state that every widget subscribes to."""
