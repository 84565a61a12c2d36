"""Arrow's fast reader, for blocks of text with the same number of cells in every row."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.data.tables.files.source import Row
from engine.data.tables.values import arrow
from engine.data.tables.values.cells import Cells
from engine.data.tables.values.numbers import plain_mark
from engine.data.tables.values.spelling import NO_VALUE

LONGEST_ROW = 2**21
# Read as plain strings, each column would reserve as much address space as the whole block.
_TEXT = pa.dictionary(pa.int32(), pa.string())
_NULLS = frozenset(spelt for word in NO_VALUE for spelt in (word, word.upper())) | {"NaN"}


class Columns:
    """Collects the cells of block after block.

    They go straight to numbers where the `first_rows` promise it and a block keeps the promise.
    """

    def __init__(
        self, first_rows: list[Row], width: int, most_rows: int, decimal: str | None
    ) -> None:
        samples = [
            [row[j] for row in first_rows if j < len(row) and row[j] not in _NULLS]
            for j in range(width)
        ]
        marks = [plain_mark(sample) for sample in samples]
        self.mark = next(filter(None, marks), "")
        if self.mark and decimal in (
            None,
            self.mark,
        ):  # one column's mark settles the others' 1.234
            marks = [
                plain_mark([*s, f"0{self.mark}5"]) if s and m is None else m
                for s, m in zip(samples, marks, strict=True)
            ]
        self.rows = 0
        # A later 1.234 among whole numbers must fail here, as it may be a thousand and more.
        numeric: dict[str | None, Any] = {self.mark: pa.float64(), "": pa.int64()}
        self._types = [numeric.get(mark, _TEXT) for mark in marks]
        self._numbers = [None if kind == _TEXT else np.empty(most_rows) for kind in self._types]
        # One growing buffer a column: pieces would leave the heap full of holes.
        self._texts = [bytearray() for _ in marks]
        self._lengths: dict[int, NDArray[np.int32]] = {}
        self._most_rows = most_rows

    def add(self, block: bytes | memoryview, separator: str, rows: int) -> bool:
        """Returns False, and adds nothing, unless the block is regular and has so many rows."""
        # Arrow's threads may let go of the text last. Were it Python's, that would abort a process
        # that is already exiting.
        owned = pa.allocate_buffer(len(block))
        pa.FixedSizeBufferWriter(owned).write(block)
        table = self._read(owned, separator, self._types)
        if table is None or len(table) != rows:
            return False
        new = slice(self.rows, self.rows + rows)
        for j, (numbers, column) in enumerate(zip(self._numbers, table.columns, strict=True)):
            if numbers is not None:
                numbers[new] = _floats(column)
            if column.type == _TEXT:
                texts = _joined(column.cast(pa.string()))
                if j not in self._lengths:
                    self._lengths[j] = np.zeros(self._most_rows, np.int32)
                self._lengths[j][new] = arrow.to_numpy(pc.binary_length(texts), np.int32)
                self._texts[j] += arrow.content(texts)
        self.rows += rows
        return True

    def finish(self) -> list[Cells]:
        columns = []
        for j, numbers in enumerate(self._numbers):
            text, lengths = bytes(self._texts.pop(0)), self._lengths.pop(j, None)
            texts = None if lengths is None else arrow.from_lengths(text, lengths[: self.rows])
            known = np.broadcast_to(np.nan, self.rows) if numbers is None else numbers[: self.rows]
            columns.append(Cells.of(known, texts))
        return columns

    def _read(self, text: Any, separator: str, types: list[Any]) -> Any:
        named = {str(index): kind for index, kind in enumerate(types)}
        try:
            return pyarrow.csv.read_csv(
                text,
                pyarrow.csv.ReadOptions(
                    column_names=list(named),
                    block_size=LONGEST_ROW,
                    use_threads=len(text) > LONGEST_ROW,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=named, null_values=list(_NULLS), decimal_point=self.mark or "."
                ),
            )
        except pa.ArrowInvalid as error:
            if "conversion error" in str(error) and set(types) != {_TEXT}:
                return self._read(text, separator, [_TEXT] * len(types))
        return None


def _joined(column: Any) -> Any:
    return pa.concat_arrays(column.chunks)


def _floats(column: Any) -> Floats | float:
    if column.type == _TEXT:
        return np.nan
    column = _joined(pc.cast(column, pa.float64(), safe=False))
    numbers = arrow.to_numpy(column, np.float64)
    if column.null_count:
        return np.where(arrow.to_mask(column.is_valid()), numbers, np.nan)
    return numbers
