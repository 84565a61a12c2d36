"""One column of a file, before anything is known of what it means."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.data.tables.values import arrow, spelling
from engine.data.tables.values.arrow import Texts
from engine.data.tables.values.numbers import Numbers, read_numbers

Array = TypeVar("Array", bound=NDArray[Any])

_NO_TEXTS = arrow.from_list([])
_SAMPLE = 100
_KEPT_BYTES, _KEPT_TEXTS = 2**20, 1_000


@dataclass(frozen=True, eq=False)
class Cells:
    """A row holds a number that the file left no doubt about, or text, or nothing."""

    numbers: Floats  # NaN in empty rows; in those with text, NaN or its number
    is_text: Bools
    texts: Texts  # of the rows that hold text

    @staticmethod
    def of(numbers: Floats | None = None, texts: Texts | None = None) -> "Cells":
        """From a number or NaN for every row, a text or "" for every row, or both."""
        if texts is None:
            assert numbers is not None
            return Cells(numbers, np.zeros(len(numbers), bool), _NO_TEXTS)
        is_text = arrow.to_numpy(pc.binary_length(texts), np.int32) > 0
        numbers = np.broadcast_to(np.nan, len(texts)) if numbers is None else numbers
        return Cells(numbers, is_text, arrow.keep(texts, is_text))

    def __len__(self) -> int:
        return len(self.is_text)

    def __getitem__(self, rows: slice | Ints) -> "Cells":
        if isinstance(rows, slice) and rows.indices(len(self)) == (0, len(self), 1):
            return self
        is_text = self.is_text[rows]
        if not is_text.any():
            return Cells(self.numbers[rows], is_text, _NO_TEXTS)
        places = (np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows)[is_text]
        if len(self.texts) < len(self):
            places = np.searchsorted(np.flatnonzero(self.is_text), places)
        return Cells(self.numbers[rows], is_text, arrow.take(self.texts, places))

    @property
    def filled(self) -> Bools:
        return self.is_text | ~np.isnan(self.numbers)

    @cached_property
    def parsed(self) -> Numbers:
        """The `texts` as numbers. Both stages need them, and this is the slow part of each."""
        return read_numbers(self.texts)

    def as_numbers(self, mark: str) -> Floats:
        """Every row's number or NaN, with `mark` as the decimal mark where a cell leaves doubt."""
        if not len(self.texts):
            return self.numbers
        if len(self.texts) == len(self):
            return self.parsed.reading(mark)
        if np.array_equal(self.numbers[self.is_text], self.parsed.reading(mark), equal_nan=True):
            return self.numbers
        return self.spread(self.parsed.reading(mark), self.numbers.copy())

    def condensed(self) -> "Cells":
        """For a long column of numbers: without the texts that are now plain numbers."""
        if self.texts.nbytes <= _KEPT_BYTES:
            return self
        parsed = self.parsed
        kept = parsed.reading(",") != parsed.values  # in doubt, or no number
        kept[:_KEPT_TEXTS] = True
        is_text = self.spread(kept, np.zeros(len(self), bool))
        cells = Cells(self.as_numbers("."), is_text, arrow.keep(self.texts, kept))
        doubt = parsed.doubt and replace(parsed.doubt, with_comma=parsed.doubt.with_comma[kept])
        vars(cells)["parsed"] = replace(parsed, values=parsed.values[kept], doubt=doubt)
        return cells

    def as_texts(self) -> "Cells":
        """The same cells with their numbers written out."""
        is_number = ~np.isnan(self.numbers) & ~self.is_text
        if not is_number.any():
            return self
        known = self.numbers[is_number]
        numbers, is_whole = (
            arrow.from_floats(known),
            ((abs(known) < 2**53) & (known == known.round())).all(),
        )
        written = pc.cast(pc.cast(numbers, pa.int64()) if is_whole else numbers, pa.string())
        order = np.argsort(np.concatenate([*map(np.flatnonzero, (self.is_text, is_number))]))
        texts = arrow.take(pa.concat_arrays([self.texts, written]), order)
        return Cells(np.broadcast_to(np.nan, len(self)), self.filled, texts)

    def written(self, rows: slice | Ints = slice(None)) -> list[str]:
        """Some rows as text, "" where empty."""
        cells = self[rows]
        texts = iter(cells.texts.to_pylist())
        return [
            next(texts) if is_text else "" if number != number else spelling.numeral(number)
            for number, is_text in zip(cells.numbers.tolist(), cells.is_text.tolist(), strict=True)
        ]

    def sample(self) -> list[str]:
        """Some of the cells that hold a value, from top to bottom."""
        rows = _spaced(len(self))
        if not self[rows].filled.all():
            filled = np.flatnonzero(self.filled)
            rows = filled[_spaced(len(filled))]
        return [cell for cell in self.written(rows) if not spelling.is_missing(cell)]

    def matching(self, pattern: str) -> Bools:
        """The rows whose text is `pattern`, whatever its case and padding."""
        texts, places = arrow.without_repeats(self.texts)
        found = arrow.matches(texts, rf"[\s\p{{Z}}]*(?:{pattern})[\s\p{{Z}}]*")[places]
        return self.spread(found, np.zeros(len(self), bool))

    def unreadable(self, values: Floats, missing: tuple[str, ...] = ()) -> Bools:
        """The rows whose text gave none of the `values`, and does not stand for a gap either."""
        rows = self.is_text & np.isnan(values)
        if rows.any():
            gaps = spelling.any_of([*spelling.NO_NUMBER, *missing])
            rows[rows.copy()] = ~self[np.flatnonzero(rows)].matching(gaps)
        return rows

    def spread(self, of_texts: NDArray[Any], rows: Array) -> Array:
        """Put a value for each text into its place among all `rows`."""
        rows[self.is_text] = of_texts
        return rows

    def filled_down(self) -> "Cells":
        """With each empty cell repeating the one above."""
        return self[np.maximum.accumulate(np.where(self.filled, np.arange(len(self)), 0))]


def _spaced(count: int) -> Ints:
    return np.linspace(0, count - 1, min(_SAMPLE, count), dtype=np.int64)
