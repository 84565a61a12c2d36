"""Guided lessons: their files, the panel that leads through one, and their cards."""
