"""The first stage: guessing a table's description from its cells."""
