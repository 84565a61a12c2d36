"""The dashboard: one short script a screen, and the parts that they are made of."""
