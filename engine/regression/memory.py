"""Estimates of working memory, by which a server can decide what may run at the same time."""

_MEGABYTE = 10**6


def random_data_megabytes(rows: int, features: int) -> int:
    """The megabytes that `random_data` needs for X of this shape, with its result."""
    return rows * (16 * features + 32) // _MEGABYTE


def fit_megabytes(features: int, degree: int = 1) -> int:
    """The megabytes that `normal_equation` needs beyond X and y, for any number of rows."""
    return _square_matrices(features * degree) // _MEGABYTE


def descent_megabytes(rows: int, features: int) -> int:
    """The megabytes that `loss_landscape` or `gradient_descent` needs beyond X of this shape."""
    return (40 * rows + _square_matrices(features)) // _MEGABYTE


def _square_matrices(terms: int) -> int:
    return 100 * terms**2
