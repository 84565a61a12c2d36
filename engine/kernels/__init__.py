"""What the hot loops stand on: compiling, vectors, matrix products and threads."""
