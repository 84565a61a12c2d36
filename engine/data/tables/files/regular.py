"""Arrow's fast reader, for text with the same number of cells in every row."""

from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from engine.data.tables.files.source import Row
from engine.data.tables.limits import MAX_CELLS
from engine.data.tables.values import arrow
from engine.data.tables.values.cells import Cells
from engine.data.tables.values.numbers import plain_mark
from engine.data.tables.values.spelling import NO_VALUE

LONGEST_ROW = 2**22
# Read as plain strings, each column would reserve as much address space as the whole file.
_TEXT = pa.dictionary(pa.int32(), pa.string())
_NULLS = frozenset(spelt for word in NO_VALUE for spelt in (word, word.upper())) | {"NaN"}


def parse(
    text: Any, separator: str, first_rows: list[Row], rows: int, width: int
) -> tuple[list[Cells], str]:
    """The columns, and the decimal mark of those that hold numbers rather than text.

    They go straight to numbers where the first rows promise it and the rest keep the promise.
    Raises `ArrowInvalid` for text that is not regular.
    """
    marks = [
        plain_mark([row[j] for row in first_rows if j < len(row) and row[j] not in _NULLS])
        for j in range(width)
    ]
    mark = next(filter(None, marks), "")
    # A later 1.234 among whole numbers must fail here, as it may be a thousand and more.
    numeric: dict[str | None, Any] = {mark: pa.float64(), "": pa.int64()}
    # Arrow's threads may let go of the text last. Were it Python's, that would abort a process
    # that is already exiting.
    owned = pa.allocate_buffer(len(text))
    pa.FixedSizeBufferWriter(owned).write(text)
    # Threads keep the memory that they free, which the largest tables cannot spare.
    read = partial(_read, owned, separator, threaded=2 * rows * width <= MAX_CELLS)
    try:
        return read([numeric.get(m, _TEXT) for m in marks], mark), mark
    except pa.ArrowInvalid as error:
        if "conversion error" not in str(error):
            raise
    return read([_TEXT] * width, ""), ""


def _read(text: Any, separator: str, types: list[Any], mark: str, threaded: bool) -> list[Cells]:
    named = {str(index): kind for index, kind in enumerate(types)}
    columns: list[Any] = pyarrow.csv.read_csv(
        text,
        pyarrow.csv.ReadOptions(
            column_names=list(named), block_size=LONGEST_ROW, use_threads=threaded
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(
            column_types=named,
            null_values=list(_NULLS),
            strings_can_be_null=False,
            decimal_point=mark or ".",
        ),
    ).columns
    return [_cells(columns.pop(0)) for _ in types]


def _cells(column: Any) -> Cells:
    if column.type == _TEXT:
        return Cells.of(texts=pa.concat_arrays(column.cast(pa.string()).chunks))
    column = pa.concat_arrays(pc.cast(column, pa.float64(), safe=False).chunks)
    numbers = arrow.to_numpy(column, np.float64)
    if column.null_count:
        numbers = np.where(arrow.to_mask(column.is_valid()), numbers, np.nan)
    return Cells.of(numbers)
