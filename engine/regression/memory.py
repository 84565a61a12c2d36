"""Estimates of working memory, by which a server can decide what may run at the same time."""

from engine.regression.exact.design import cells_in_use

_MEGABYTE = 10**6
_DOUBLE = 8
# How many arrays of each shape are alive at the peak, on the costliest route.
_SQUARE_MATRICES = 12
_BLOCKS = 8
_COLUMNS = 5
_CURVE_COLUMNS = 32


def random_data_megabytes(rows: int, features: int) -> int:
    """The megabytes that `random_data` needs for X of this shape, with its result."""
    return _megabytes(rows * (2 * features + _COLUMNS))


def fit_megabytes(rows: int, features: int, degree: int = 1, curve: bool = False) -> int:
    """The megabytes that `normal_equation`, or `fit_curve`, may need beyond X of this shape."""
    if curve:
        return _megabytes(_CURVE_COLUMNS * rows)
    size = features * degree + 1
    return _megabytes(_SQUARE_MATRICES * size**2 + _BLOCKS * cells_in_use(rows, size))


def descent_megabytes(rows: int, features: int) -> int:
    """The megabytes that `loss_landscape` or `gradient_descent` may need beyond X of this shape."""
    return fit_megabytes(rows, features) + _megabytes(_COLUMNS * rows)


def _megabytes(doubles: int) -> int:
    return doubles * _DOUBLE // _MEGABYTE
