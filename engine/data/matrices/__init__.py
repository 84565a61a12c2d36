"""A user's matrix with its names, from a table, a NumPy or Matrix Market file, or pictures."""

from engine.data.matrices.matrix import NamedMatrix
from engine.data.matrices.negatives import NEGATIVES, non_negative
from engine.data.matrices.reading import load_matrix, matrix_names, read_matrix

__all__ = ["NEGATIVES", "NamedMatrix", "load_matrix", "matrix_names", "non_negative", "read_matrix"]
