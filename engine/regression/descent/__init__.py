"""Gradient descent: its loop, updates and learning rates, and views of its path."""
