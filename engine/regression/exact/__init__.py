"""The normal equation: factorising, finding dependent columns, refining and regularising."""
