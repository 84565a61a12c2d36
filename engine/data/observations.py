"""Rows ready for a regression, with their names and an account of what was left behind."""

import datetime
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.checks import one_of, real_number
from engine.data.timeline import Timeline
from engine.errors import InputError
from engine.messages import message

if TYPE_CHECKING:
    from engine.data.tables import Table

_ROWS_LISTED = 3


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with its position added to any that came before."""
    seen: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        while name in seen:
            name = f"{name} ({position})"
        seen[name] = None
    return list(seen)


@dataclass(frozen=True)
class Input:
    """A feature as the user knows it. The first of a category's `levels` is its baseline."""

    name: str
    levels: tuple[str, ...] = ()
    timeline: Timeline | None = None  # what the numbers mean, if they stand for dates or times
    # How its column was read, for a second file that is too short to show it.
    format: str = field(default="", compare=False)
    missing: tuple[str, ...] = field(default=(), compare=False)

    @property
    def is_date(self) -> bool:
        """Whether it holds dates or clock times."""
        return self.timeline is not None

    def shown(self, value: float) -> str:
        """A value of its column of X, such as one of a `Span`, as the user would type it."""
        return self.timeline.text(value) if self.timeline else f"{value:.10g}"

    @property
    def columns(self) -> list[str]:
        """The names of its columns in X: its own, or one for each level but the baseline."""
        return [f"{self.name}={level}" for level in self.levels[1:]] if self.levels else [self.name]


class Span(NamedTuple):
    """The range of a numeric input. `middle` is its median, to four digits if that is in range."""

    least: float
    middle: float
    greatest: float


@dataclass(frozen=True, eq=False)
class Dropped:
    """The rows that were left out for one reason."""

    reason: str
    rows: Ints  # all of them, numbered as in the file

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def first_rows(self) -> tuple[int, ...]:
        return tuple(self.rows[:_ROWS_LISTED].tolist())

    @property
    def sentence(self) -> str:
        more = ", …" if self.count > len(self.first_rows) else ""
        rows = ", ".join(map(str, self.first_rows)) + more
        if self.count == 1:
            return message("Dropped row {row}: {reason}.", row=rows, reason=self.reason)
        return message(
            "Dropped {count:,} rows ({rows}): {reason}.",
            count=self.count,
            rows=rows,
            reason=self.reason,
        )

    def __str__(self) -> str:
        return str(self.sentence)


@dataclass(frozen=True, eq=False)
class Encoded:
    """The rows of X that a second table gives. All values are finite."""

    X: Floats
    row_numbers: Ints  # as in that file
    dropped: tuple[Dropped, ...]

    def account(self) -> Iterator[str]:
        """Sentences on the rows that cannot be used."""
        return (each.sentence for each in self.dropped)


@dataclass(frozen=True, eq=False)
class RegressionData:
    """X has a column for each of `names`. All values are finite."""

    X: Floats
    y: Floats
    inputs: tuple[Input, ...]
    target: str
    digest: str  # stands for the arrays in cache keys
    dropped: tuple[Dropped, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    sigma: Floats | None = None  # each y's standard uncertainty, above 0
    sigma_name: str = ""  # the column that it came from
    sigma_is_weights: bool = False  # whether that held weights w, so that sigma is 1/√w
    # Each row's number in the file. Rows that come from no file count from 1.
    row_numbers: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def __post_init__(self) -> None:
        if not len(self.row_numbers):
            object.__setattr__(self, "row_numbers", np.arange(1, len(self.y) + 1))

    @property
    def names(self) -> list[str]:
        """A distinct name for each column of X."""
        return distinct(name for each in self.inputs for name in each.columns)

    @property
    def baselines(self) -> dict[str, str]:
        """For each category, the level that has no column."""
        return {each.name: each.levels[0] for each in self.inputs if each.levels}

    def degrees(self, degree: int) -> list[int]:
        """A degree for each column of X: the powers of a 0/1 column would only repeat it."""
        if degree == 1:
            return [1] * self.X.shape[1]
        is_indicator = [((column == 0) | (column == 1)).all() for column in self.X.T]
        return [min(degree, 1) if indicator else degree for indicator in is_indicator]

    def account(self) -> Iterator[str]:
        """Sentences on everything that lies between the file and these arrays."""
        yield from (each.sentence for each in self.dropped)
        yield from (
            message("Left out '{name}': {reason}.", name=name, reason=reason)
            for name, reason in self.left_out.items()
        )
        yield from (
            message("The baseline of '{name}' is '{level}'.", name=name, level=to)
            for name, to in self.baselines.items()
        )
        yield from self.notes

    def spans(self) -> dict[str, Span]:
        """The least, a middle and the greatest value of each numeric input, by its name."""
        spans, start = {}, 0
        for each in self.inputs:
            if not each.levels:
                quantiles = np.quantile(self.X[:, start], [0, 0.5, 1], method="nearest")
                low, median, high = quantiles.tolist()
                short = median if each.is_date else float(f"{median:.4g}")
                spans[each.name] = Span(low, short if low <= short <= high else median, high)
            start += len(each.columns)
        return spans

    def encode(self, typed: Mapping[str, float | str | datetime.date | datetime.time]) -> Floats:
        """Turn a value for each input into a row of X.

        Parameters
        ----------
        typed
            By each input's name, a number, one of a category's levels, or a date or time. As
            text, a date has its year first: 2024-01-31.

        Returns
        -------
        The row, shape (1, columns).

        Raises
        ------
        InputError
            If an input is absent, a level is unknown, or a number is not one.
        """
        row: list[float] = []
        for each in self.inputs:
            if each.name not in typed:
                raise InputError("There is no value for '{name}'; give one.", name=each.name)
            value, name = typed[each.name], f"'{each.name}'"
            if each.levels:
                one_of(value, name, each.levels)
                row += [value == level for level in each.levels[1:]]
            elif each.timeline and isinstance(value, str | datetime.date | datetime.time):
                row.append(each.timeline.number(value))
            else:
                row.append(real_number(value, name, -sys.float_info.max, sys.float_info.max))
        return np.array([row], float)

    def encode_table(self, table: "Table") -> Encoded:
        """Turn a second table into rows of X, matching its columns to the inputs by name.

        Parameters
        ----------
        table
            From `read_table` or `load_table`. It needs no target, and may have other columns.

        Returns
        -------
        X and its rows' numbers, with the rows dropped for a gap or an unknown level.

        Raises
        ------
        InputError
            If an input has no column, the column holds something else, or no row can be used.
        """
        from engine.data.tables.selection import encode_table  # it builds on this module

        return encode_table(table, self.inputs)
