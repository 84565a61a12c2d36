"""How cells are written: as numbers, dates and labels."""
