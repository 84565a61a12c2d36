"""The result of the normal equation, and the words in which it describes itself."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.messages import joined, message
from engine.regression.checks import finite_predictions
from engine.regression.exact.compensated import Pair
from engine.regression.exact.cross_products import KnownRows
from engine.regression.exact.design import Design
from engine.regression.exact.factorisation import Dependence, Factors


@dataclass(frozen=True)
class Solution:
    """The fit in the units of its design, where predictions and their errors lose no digits."""

    design: Design
    weights: Pair
    lengths: Floats  # of the design's columns, the target's last
    inverse: Floats  # of the design's triangle; it has no columns if there was no need of one
    residual_squares: float
    total_squares: float
    # With many features, finding this would take longer than the fit, so it waits to be asked.
    dependence: Dependence | Callable[[], Dependence]

    def blocks(self, X: Floats) -> Iterator[Floats]:
        """The design's rows for checked features; one empty block if there are none."""
        for rows in self.design.row_blocks(max(len(X), 1)):
            part = X[rows]
            yield self.design.block(part, np.zeros(len(part)))[:, :-1]


@dataclass(frozen=True)
class Fit:
    """The result of `normal_equation`.

    Attributes
    ----------
    intercept
        The constant term, 0 if none was fitted.
    coefficients
        One for each of `terms`, in the data's own units.
    terms
        The names of every feature, then of every square, and so on.
    route
        The algorithm that ran, and `reason` why.
    rows
        The number of rows fitted.
    ridge
        The penalty that was applied.
    mean_squared_error
        On the fitted rows, without the penalty. Like `r_squared`, it is weighted as the fit is.
    r_squared
        None for a target that does not vary; without an intercept it is about zero.
    """

    intercept: float
    coefficients: Floats
    terms: tuple[str, ...]
    route: str
    reason: str
    rows: int
    ridge: float
    mean_squared_error: float
    r_squared: float | None
    solution: Solution = field(repr=False)
    products: KnownRows = field(repr=False)

    @cached_property
    def _dependence(self) -> Dependence:
        known = self.solution.dependence
        return known() if callable(known) else known

    @property
    def rank(self) -> int:
        """The number of independent columns, counting the intercept."""
        return len(self._dependence.kept)

    @cached_property
    def dependent(self) -> Mapping[str, tuple[str, ...]]:
        """Each redundant term, with the terms that it is made of; none if it is constant."""
        return _dependent_terms(self._dependence, self.terms, self.has_intercept)

    @property
    def degrees_of_freedom(self) -> int:
        """The rows that have any weight, less the rank."""
        weighting = self.solution.design.weighting
        return (weighting.counted if weighting else self.rows) - self.rank

    @property
    def chi_squared(self) -> float:
        """Σ weight · residual². Without weights, the residual sum of squares."""
        weighting = self.solution.design.weighting
        root = self.rmse / (weighting.sigma if weighting else 1.0)
        return root * root * self.rows

    @property
    def rmse(self) -> float:
        """The root of the mean squared error, in the target's units."""
        solution = self.solution
        return float(np.sqrt(solution.residual_squares / self.rows) * solution.design.scale[-1])

    @property
    def has_intercept(self) -> bool:
        """Whether a constant term was fitted."""
        return self.solution.design.intercept

    @property
    def parameters(self) -> Floats:
        """θ: the intercept, if there is one, and the coefficients."""
        return np.append([self.intercept] * self.has_intercept, self.coefficients)

    @property
    def estimates(self) -> Floats:
        """`parameters`, under the name that a curve's have as an array."""
        return self.parameters

    @property
    def parameter_names(self) -> tuple[str, ...]:
        """A name for each of `parameters`."""
        return (message("intercept"),) * self.has_intercept + self.terms

    def predict(self, X: ArrayLike) -> Floats:
        """Evaluate the fitted model.

        Parameters
        ----------
        X
            Shape (rows, features). If the fit's columns had names, a data frame's are matched to
            them and its other columns ignored.

        Returns
        -------
        The predictions, shape (rows,).

        Raises
        ------
        InputError
            If a feature is absent or not finite, or a prediction overflows.
        """
        design, weights = self.solution.design, self.solution.weights[0]
        blocks = self.solution.blocks(self.products.new_features(X))
        with np.errstate(all="ignore"):
            fitted = np.concatenate([block @ weights for block in blocks])
            return finite_predictions(fitted * design.scale[-1] + design.shift[-1])

    def root_leverage(self, X: ArrayLike) -> Floats:
        """The standard error of each prediction, in units of the noise."""
        blocks, inverse = self.solution.blocks(self.products.new_features(X)), self.solution.inverse
        return np.concatenate([np.hypot.reduce(abs(block @ inverse), axis=1) for block in blocks])


def default_names(features: int) -> list[str]:
    return ["x"] if features == 1 else [f"x{index + 1}" for index in range(features)]


def term_names(design: Design, names: Sequence[str] | None) -> tuple[str, ...]:
    if names is None:
        names = default_names(len(design.degrees))
    higher = np.argwhere(design.present[1:]).tolist()
    return (*map(str, names), *(f"{names[feature]}^{power + 2}" for power, feature in higher))


def _dependent_terms(
    dependence: Dependence, terms: tuple[str, ...], intercept: bool
) -> dict[str, tuple[str, ...]]:
    first = int(intercept)
    names, kept = np.array(terms, dtype=object), dependence.kept[first:] - first
    uses = dependence.combinations[first:] != 0
    return {
        terms[dependence.redundant[index] - first]: tuple(names[np.sort(kept[uses[:, index]])])
        for index in np.argsort(dependence.redundant)
    }


def wide_route_and_reason(design: Design, rows: int, ridge: float) -> tuple[str, str]:
    """As `route_and_reason`, where the work was done on the rows."""
    singular = message(
        "There are fewer rows than parameters ({rows:,} against {size:,}), "
        "so XᵀX is singular and the work was done with the smaller XXᵀ.",
        rows=rows,
        size=design.size,
    )
    if ridge:
        answer = message("The ridge penalty makes the answer unique.")
        return message("Ridge on the rows"), joined([singular, answer])
    answer = message(
        "Many answers fit equally well, and this is the pseudo-inverse's: "
        "the one with the smallest coefficients."
    )
    return message("Minimum norm"), joined([singular, answer])


def route_and_reason(
    design: Design,
    rows: int,
    factors: Factors,
    by_qr: bool,
    refined: bool,
    ridge: float,
    is_minimum_norm: bool,
) -> tuple[str, str]:
    """The route's title, and why it was taken."""
    rank, condition = len(factors.dependence.kept), factors.condition
    if rank < design.size:
        cause = message(
            "There are fewer rows than parameters (rank {rank} of {size})",
            rank=rank,
            size=design.size,
        )
        if rows >= design.size:
            cause = message(
                "Some columns are combinations of others (rank {rank} of {size})",
                rank=rank,
                size=design.size,
            )
        if not is_minimum_norm:
            return message("QR, redundant terms dropped"), message(
                "{cause}, so XᵀX is singular. The answer with the smallest coefficients is out of "
                "numerical reach, so this equally good one gives the redundant terms no weight.",
                cause=cause,
            )
        if ridge:
            return message("QR with ridge"), message(
                "{cause}, so XᵀX is singular; the ridge penalty makes the answer unique.",
                cause=cause,
            )
        return message("Minimum norm"), message(
            "{cause}, so XᵀX is singular and many answers fit equally well. "
            "This is the pseudo-inverse's: the one with the smallest coefficients.",
            cause=cause,
        )
    rounded = f"{condition:,.0f}" if condition < 1e6 else f"{condition:.0e}"
    state = message("Scaled, the columns have a condition number of about {size}", size=rounded)
    if design.intercept:
        state = message(
            "Centred and scaled, the columns have a condition number of about {size}", size=rounded
        )
    if by_qr:
        return message("QR, refined"), message(
            "{state}. Forming XᵀX would square it, so X itself was factorised, "
            "and the answer corrected in extra precision.",
            state=state,
        )
    if refined:
        return message("Cholesky, refined"), message(
            "{state}, so XᵀX is safe to factorise. The last digits were corrected "
            "in extra precision.",
            state=state,
        )
    return message("Cholesky"), message(
        "{state}, so XᵀX is safe to factorise and one pass over the rows is enough.", state=state
    )
