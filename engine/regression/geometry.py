"""Why least squares: the loss of any line, and the fit as a projection."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.errors import InputError
from engine.regression.checks import as_problem
from engine.regression.descent.landscape import loss_landscape
from engine.regression.exact.solve import normal_equation
from engine.regression.sampling import plot_sample

_MARGIN = 0.25
_CONTOUR_POINTS = 72
_HANDLES = np.array([0.15, 0.85])  # across the frame


@dataclass(frozen=True)
class Lines:
    """The sum of squared residuals of every straight line through some points.

    A line is given by its heights at the two `handles`, as shares of the frame's height. For
    heights h the sum is `least + ‖root @ (h − best)‖²`, and θ is `to_theta @ [1, *h]`.

    Attributes
    ----------
    x, y
        The points to draw: all of them, or a sample.
    frame
        The ranges of x and y that hold those points, shape (2, 2).
    """

    x: Floats
    y: Floats
    frame: Floats
    handles: Floats
    best: Floats
    least: float
    root: Floats
    to_theta: Floats

    @property
    def to_floor(self) -> Floats:
        """From h − best to θ − θ̂, each entry scaled so that it reaches ±1 on `contour`."""
        moves = self.to_theta[:, 1:]
        scaled: Floats = moves / np.linalg.norm(moves @ np.linalg.inv(self.root), axis=1)[:, None]
        return scaled

    @property
    def contour(self) -> Floats:
        """The ellipse on which the sum is 1 above the least, in those units, shape (points, 2)."""
        angles = np.linspace(0, 2 * np.pi, _CONTOUR_POINTS, endpoint=False)
        circle = np.array([np.cos(angles), np.sin(angles)])
        ellipse: Floats = (self.to_floor @ np.linalg.solve(self.root, circle)).T
        return ellipse

    def theta(self, heights: ArrayLike) -> Floats:
        """The intercept and the slope of the line with these two heights."""
        theta: Floats = self.to_theta @ np.append(1, heights)
        return theta

    def total(self, heights: ArrayLike) -> float:
        """Its sum of squared residuals over all the rows."""
        return self.least + float(np.sum((self.root @ (np.asarray(heights) - self.best)) ** 2))


def all_lines(x: ArrayLike, y: ArrayLike, limit: int = 60) -> Lines:
    """Describe the loss of every line in a form that a drawing can evaluate as the line moves.

    Parameters
    ----------
    x, y
        One feature and the target, each of shape (rows,).
    limit
        The most points to return for drawing. The loss always counts every row.

    Raises
    ------
    InputError
        For what `loss_landscape` refuses, several features, or a feature that does not vary.
    """
    X, y = as_problem(x, y)
    if X.shape[1] != 1:
        raise InputError("There are {count} features; a line has one.", count=X.shape[1])
    landscape = loss_landscape(X, y)
    if landscape.exact.dependent:
        raise InputError("Every point has the same x, so no line is best; spread them out.")
    rows = plot_sample(X, y, limit)
    frame = np.array([_around(X[:, 0], _MARGIN / 2), _around(y[rows], _MARGIN)])
    (left, bottom), (width, height) = frame[:, 0], np.ptp(frame, axis=1)
    handles = left + width * _HANDLES
    through_handles = np.linalg.inv(landscape.columns(handles[:, None]))
    to_weights = through_handles @ np.column_stack([[bottom, bottom], height * np.eye(2)])
    return Lines(
        x=X[rows, 0],
        y=y[rows],
        frame=frame,
        handles=handles,
        best=(landscape.exact.predict(handles) - bottom) / height,
        least=landscape.exact.mean_squared_error * len(y),
        root=np.sqrt(len(y)) * landscape.root @ to_weights[:, 1:],
        to_theta=landscape.in_own_units(to_weights.T).T,
    )


@dataclass(frozen=True)
class Projection:
    """Three points' targets as one vector `y` in space, over the plane of X's two columns.

    Attributes
    ----------
    fitted, residual
        Xθ, which lies in the plane, and y − Xθ, which is perpendicular to it.
    gram, moments
        XᵀX and Xᵀy.
    plane
        The corners of a rectangle of the plane that holds both columns and Xθ, shape (4, 3).
    right_angle
        Three corners of a small square in the angle at Xθ, shape (3, 3).
    rotation
        `points @ rotation` lays the plane level, for drawing.
    """

    X: Floats
    y: Floats
    theta: Floats
    fitted: Floats
    residual: Floats
    gram: Floats
    moments: Floats
    plane: Floats
    right_angle: Floats
    rotation: Floats


def project(x: ArrayLike, y: ArrayLike) -> Projection:
    """Fit a line to three points, and give the fit's geometry.

    Parameters
    ----------
    x, y
        The points' coordinates, each of shape (3,).

    Raises
    ------
    InputError
        Unless there are three finite points with at least two different x.
    """
    feature, y = as_problem(x, y)
    fit = normal_equation(feature, y)
    if feature.shape != (3, 1) or fit.dependent:
        raise InputError("A projection is drawn for three points with different x; give three.")
    X, fitted = np.column_stack([np.ones(3), feature]), fit.predict(feature)
    rotation = np.linalg.qr(X, mode="complete")[0]
    rotation *= np.sign([*np.diag(X.T @ rotation), rotation[np.argsort(X[:, 1])[1], 2] or 1])
    axes = rotation.T[:2]
    inside = np.vstack([np.zeros(3), X.T, fitted]) @ axes.T
    (left, right), (low, high) = (_around(along, _MARGIN) for along in inside.T)
    plane = np.array([[left, low], [right, low], [right, high], [left, high]]) @ axes
    residual = y - fitted
    side = min(float(np.linalg.norm(residual)), (right - left) / 5) / 3
    up, back = side * _direction(residual, axes[1]), -side * _direction(fitted, axes[0])
    right_angle = fitted + np.array([up, up + back, back])
    return Projection(
        X, y, fit.parameters, fitted, residual, X.T @ X, y @ X, plane, right_angle, rotation
    )


def _around(values: Floats, margin: float) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    spare = margin * (high - low or abs(high)) or 1.0
    return low - spare, high + spare


def _direction(vector: Floats, otherwise: Floats) -> Floats:
    length = np.linalg.norm(vector)
    return vector / length if length > 1e-12 else otherwise
