"""Changing what is fitted: logarithms, products of features, and rows left out."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from engine.arrays import Bools, Floats
from engine.checks import one_of
from engine.data.observations import Dropped, Input, RegressionData
from engine.digest import digest
from engine.errors import InputError
from engine.messages import message

MAX_PRODUCT_CELLS = 30_000_000
EXCLUDED = message("excluded by choice")


@dataclass(frozen=True)
class Terms:
    """Natural logarithms and interactions, by the names of a table's inputs.

    Attributes
    ----------
    log_target
        Whether to fit ln y.
    logged
        The numeric inputs to replace by their logarithms, in interactions too.
    interactions
        Pairs of inputs whose product is added: one column for each level of a category.
    """

    log_target: bool = False
    logged: tuple[str, ...] = ()
    interactions: tuple[tuple[str, str], ...] = ()

    def apply(self, data: RegressionData) -> RegressionData:
        """Return the data in these terms. Rows that have no logarithm are dropped, and listed.

        Raises
        ------
        InputError
            If a name is not a suitable input's, no row is left, or the products are too many.
        """
        if self == Terms():
            return data
        for name, column in self._logged_columns(data).items():
            data = _dropping(data, data.X[:, column] <= 0, _no_logarithm(name))
        if self.log_target:
            data = _dropping(data, data.y <= 0, _no_logarithm(data.target))
            sigma = None if data.sigma is None else data.sigma / data.y
            data = replace(data, y=np.log(data.y), target=f"ln {data.target}", sigma=sigma)
        inputs, X = self.expand(data, data.X)
        return replace(data, X=X, inputs=inputs, digest=digest(data.digest, self))

    def expand(self, data: RegressionData, X: Floats) -> tuple[tuple[Input, ...], Floats]:
        """The inputs in these terms, and their columns for rows X that are laid out as `data.X`."""
        if not (self.logged or self.interactions):
            return data.inputs, X
        X, places = X.astype(np.float64), _places(data)
        inputs = {each.name: each for each in data.inputs}
        for name, column in self._logged_columns(data).items():
            if (X[:, column] <= 0).any():
                raise InputError("{reason}; give values above zero.", reason=_no_logarithm(name))
            X[:, column], inputs[name] = np.log(X[:, column]), Input(f"ln {name}")
        factors = {n: list(zip(inputs[n].columns, places[n], strict=True)) for n in inputs}
        pairs = [
            pair
            for names in self.interactions
            for pair in product(*(factors[one_of(n, "The feature", inputs)] for n in names))
        ]
        if len(pairs) * len(X) > MAX_PRODUCT_CELLS:
            raise InputError(
                "These interactions make {columns:,} columns, too many for {rows:,} rows; "
                "choose fewer.",
                columns=len(pairs),
                rows=len(X),
            )
        added = (Input(f"{first} × {second}") for (first, _), (second, _) in pairs)
        with np.errstate(over="ignore"):
            products = [X[:, first] * X[:, second] for (_, first), (_, second) in pairs]
        return (*inputs.values(), *added), np.column_stack([X, *products])

    def _logged_columns(self, data: RegressionData) -> dict[str, int]:
        places, numeric = _places(data), loggable(data)
        return {one_of(n, "The feature to log", numeric): places[n][0] for n in self.logged}


def loggable(data: RegressionData) -> list[str]:
    """The names of the inputs that are plain numbers."""
    return [each.name for each in data.inputs if not (each.levels or each.is_date)]


def excluding(data: RegressionData, row_numbers: Collection[int]) -> RegressionData:
    """Return the data without the rows of these numbers, which join its dropped rows."""
    if not row_numbers:
        return data
    kept = _dropping(data, np.isin(data.row_numbers, list(row_numbers)), EXCLUDED)
    return replace(kept, digest=digest(data.digest, sorted(row_numbers)))


def _dropping(data: RegressionData, is_dropped: Bools, reason: str) -> RegressionData:
    if not is_dropped.any():
        return data
    if is_dropped.all():
        raise InputError("No row is left to fit: in all of them, {reason}.", reason=reason)
    kept = ~is_dropped
    return replace(
        data,
        X=data.X[kept],
        y=data.y[kept],
        sigma=None if data.sigma is None else data.sigma[kept],
        row_numbers=data.row_numbers[kept],
        dropped=(*data.dropped, Dropped(reason, data.row_numbers[is_dropped])),
    )


def _no_logarithm(name: str) -> str:
    return message("'{name}' is zero or negative, so it has no logarithm", name=name)


def _places(data: RegressionData) -> dict[str, range]:
    """Each input's columns in X."""
    places, start = {}, 0
    for each in data.inputs:
        places[each.name] = range(start, start := start + len(each.columns))
    return places
