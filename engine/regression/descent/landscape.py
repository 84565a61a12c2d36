"""The loss landscape of gradient descent: the mean squared error as θ varies."""

import time
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.errors import InputError
from engine.progress import Progress, silent, stage
from engine.regression.checks import as_flag, as_problem, column_labels
from engine.regression.exact.cross_products import CrossProducts
from engine.regression.exact.result import Fit
from engine.regression.exact.solve import normal_equation
from engine.regression.scaling import Scaling, standardise

MAX_DESCENT_FEATURES = 2000
_SAFE_SIZE = 1e60


@dataclass(frozen=True)
class Landscape:
    """The loss as a function of weights w on the columns [1, scaling.apply(X)].

    The exact solution says how far there is still to go, and never enters a step.

    Attributes
    ----------
    exact
        The normal equation's fit, and `exact_seconds` the time that it took.
    setup_seconds
        The time of descent's own pass that sums XᵀX, and of finding its curvature.
    scaled
        Whether `scaling` standardises the features, or leaves them as they are.
    hessian
        The gradient is `hessian @ w − linear_term`.
    max_curvature
        The Hessian's largest eigenvalue.
    min_curvature
        Its smallest, leaving out the level directions of dependent columns.
    optimum
        The exact solution as weights.
    root
        ‖root @ (w − optimum)‖² is the loss above its least.
    target_spread
        The standard deviation of y, and `target_size` its root mean square.
    """

    exact: Fit
    exact_seconds: float
    setup_seconds: float
    scaled: bool
    scaling: Scaling
    hessian: Floats
    linear_term: Floats
    max_curvature: float
    min_curvature: float
    optimum: Floats
    root: Floats
    target_spread: float
    target_size: float

    @property
    def elongation(self) -> float:
        """How many times as long as they are wide the contours of the loss are."""
        return float(np.sqrt(self.max_curvature / self.min_curvature))

    def columns(self, X: Floats) -> Floats:
        """The columns that the weights multiply, for these rows."""
        return np.column_stack([np.ones(len(X)), self.scaling.apply(X)])

    def excess(self, weights: Floats) -> Floats:
        """How far the loss lies above its least, for each row of `weights`."""
        gaps: Floats = (((weights - self.optimum) @ self.root.T) ** 2).sum(axis=-1)
        return gaps

    def as_weights(self, theta: Floats) -> Floats:
        """One θ, intercept first, as weights."""
        return np.append(
            theta[0] + theta[1:] @ self.scaling.centre, theta[1:] * self.scaling.spread
        )

    def in_own_units(self, weights: Floats) -> Floats:
        """Each row of `weights` as θ."""
        slopes = weights[:, 1:] / self.scaling.spread
        return np.column_stack([weights[:, 0] - slopes @ self.scaling.centre, slopes])


def loss_landscape(
    X: ArrayLike, y: ArrayLike, scale: bool = True, progress: Progress = silent
) -> Landscape:
    """Find the curvature and the minimum of the mean squared error of a linear model.

    Parameters
    ----------
    X
        Shape (rows, features) with up to 2,000 features, or (rows,) for one.
    y
        The target, shape (rows,).
    scale
        Whether descent will work on features of mean 0 and standard deviation 1.
    progress
        Called with the share done; raising from it stops the work.

    Returns
    -------
    What `learning_rates` and any number of `gradient_descent` runs on these rows need.

    Raises
    ------
    InputError
        For what `normal_equation` refuses, too many features, or a target or unscaled feature whose
        size is not between 1e-60 and 1e60.
    """
    labels = column_labels(X)
    X, y = as_problem(X, y)
    scale = as_flag(scale, "The scale option")
    if X.shape[1] > MAX_DESCENT_FEATURES:
        raise InputError(
            "Gradient descent takes up to {most:,} features, not {count:,}; choose fewer.",
            most=MAX_DESCENT_FEATURES,
            count=X.shape[1],
        )
    started = time.perf_counter()
    exact = normal_equation(X, y, progress=stage(progress, 0, 0.5))
    solved = time.perf_counter()
    exact = replace(exact, products=replace(exact.products, labels=labels))
    # Summed again, so that descent's time owes nothing to the exact solution.
    standard, correlation = standardise(CrossProducts.of(X, y, progress=stage(progress, 0.5, 1)))
    deviations = standard.spread * (correlation.diagonal() > 0)
    sizes = np.hypot(standard.centre, deviations)
    checked = sizes[-1:] if scale else sizes
    if ((checked > _SAFE_SIZE) | ((checked < 1 / _SAFE_SIZE) & (checked > 0))).any():
        raise InputError("These values are too large or small to descend on; change their units.")

    size, scaling = X.shape[1] + 1, standard[:-1]
    gram = np.eye(size)  # of the standardised columns, over the number of rows
    gram[1:, 1:] = correlation[:-1, :-1]
    moments = np.append(standard.centre[-1], correlation[:-1, -1] * standard.spread[-1])
    to_standard = np.eye(size)
    if not scale:
        to_standard[0, 1:], to_standard[1:, 1:] = scaling.centre, np.diag(scaling.spread)
        scaling = Scaling(np.zeros(size - 1), np.ones(size - 1))
    values, vectors = np.linalg.eigh(gram)
    values, vectors = values[-exact.rank :], vectors[:, -exact.rank :]
    root = np.sqrt(np.maximum(values, np.spacing(values[-1])))[:, None] * vectors.T @ to_standard
    curvatures = 2 * np.linalg.svd(root, compute_uv=False) ** 2
    hessian = 2 * to_standard.T @ gram @ to_standard
    constant = standard.centre[-1] if scale else exact.intercept

    return Landscape(
        exact=exact,
        exact_seconds=solved - started,
        setup_seconds=time.perf_counter() - solved,
        scaled=scale,
        scaling=scaling,
        hessian=hessian,
        linear_term=2 * moments @ to_standard,
        max_curvature=float(curvatures[0]),
        min_curvature=max(float(curvatures[-1]), float(curvatures[0]) / _SAFE_SIZE),
        optimum=np.append(constant, exact.coefficients * scaling.spread),
        root=root,
        target_spread=float(deviations[-1]),
        target_size=float(sizes[-1]),
    )
