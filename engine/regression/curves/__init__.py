"""Curves fitted with no starting values, by variable projection."""
