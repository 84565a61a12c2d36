"""A matrix as its file has it, and what its names suggest about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.digest import digest

_NUMBER_AND_UNIT = re.compile(r"\s*([-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)\s*(.*)", re.DOTALL)
_NUMBERED = re.compile(r"(?:row|column|pixel) \d+")
_SHORTEST_AXIS = 8


@dataclass(frozen=True, eq=False)
class NamedMatrix:
    """Values with a name for each row and column. The names are users' text.

    Attributes
    ----------
    values : NumPy array with NaN for a blank, or SciPy sparse array
    rows, columns : tuples of str
        Lines with no name in the file are numbered, as "row 1".
    digest : str
        Stands for the whole content.
    picture : (height, width), optional
        The shape of a column, if the columns are pictures.
    notes : tuple of str
        Sentences on what was skipped or changed.
    """

    values: Any
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    digest: str
    picture: tuple[int, int] | None = None
    notes: tuple[str, ...] = ()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.values, np.ndarray)

    @property
    def nbytes(self) -> int:
        """Roughly, with the names."""
        return int((12 if self.is_sparse else 8) * self.values.size + 70 * sum(self.shape))

    @cached_property
    def blanks(self) -> int:
        return 0 if self.is_sparse else int(np.isnan(self.values).sum())

    @cached_property
    def has_negatives(self) -> bool:
        return bool(((self.values.data if self.is_sparse else self.values) < 0).any())

    @cached_property
    def peak(self) -> float:
        """The largest value of a dense matrix, or 1 if all are zero."""
        return float(np.nanmax(self.values)) or 1.0

    @property
    def known(self) -> Any:
        """The values as `factorize` takes them, with any blanks masked."""
        return np.ma.array(self.values, mask=np.isnan(self.values)) if self.blanks else self.values

    @cached_property
    def axis(self) -> Floats | None:
        """The rows' names as numbers, if they run one way as wavelengths or times do."""
        return _as_axis(self.rows)

    @property
    def has_row_names(self) -> bool:
        return not _is_numbered(self.rows)

    @cached_property
    def samples_in_rows(self) -> bool:
        """A guess: samples lie across a numeric axis, and a table's unnamed rows are samples."""
        if self.picture:
            return False
        down, across = self.axis, _as_axis(self.columns)
        if down is not None and not _counts(down):
            return across is not None and not _counts(across) and len(across) > len(down)
        if across is not None and not _counts(across):
            return True
        are_named = not (_is_numbered(self.columns) or _counts(across))
        return are_named and (_is_numbered(self.rows) or _counts(down))

    @cached_property
    def transposed(self) -> "NamedMatrix":
        swapped = {"rows": self.columns, "columns": self.rows, "digest": digest(self, "transposed")}
        return replace(self, values=self.values.T, **swapped)  # type: ignore[arg-type]

    def samples(self, columns: Sequence[int] | Ints) -> Floats:
        """These columns, dense."""
        chosen = self.values[:, columns]
        return np.asarray(chosen.toarray() if self.is_sparse else chosen)

    def tiles(self, columns: Ints) -> Floats:
        """These pictures, one a row, from 0 to 1. A blank pixel is 0."""
        return np.nan_to_num(self.samples(columns).T / self.peak)


def numbered(word: str, count: int) -> tuple[str, ...]:
    return tuple(f"{word} {number}" for number in range(1, count + 1))


def _is_numbered(names: Sequence[str]) -> bool:
    return all(map(_NUMBERED.fullmatch, names[:100]))


def _counts(axis: Floats | None) -> bool:
    """Whether it only counts the lines, from 0 or 1."""
    return axis is not None and axis[0] in (0, 1) and bool((np.diff(axis) == 1).all())


def _as_axis(names: Sequence[str]) -> Floats | None:
    numbers, units = [], set()
    for name in names:
        if not (found := _NUMBER_AND_UNIT.fullmatch(name)):
            return None
        numbers.append(float(found[1].replace(",", ".")))
        units.add(found[2])
    steps = np.diff(numbers)
    runs_one_way = np.isfinite(numbers).all() and ((steps > 0).all() or (steps < 0).all())
    is_axis = len(units) == 1 and len(numbers) >= _SHORTEST_AXIS and runs_one_way
    return np.array(numbers) if is_axis else None
