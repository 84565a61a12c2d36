"""Where the table ends: above its footnotes, and with no second table below it."""

import numpy as np

from engine.arrays import Floats
from engine.data.tables.files.source import Grid
from engine.data.tables.values.cells import Cells
from engine.data.tables.values.spelling import is_garbled, is_missing, is_value, quoted
from engine.errors import InputError

_TAIL_ROWS = 60


def count_rows(grid: Grid) -> int:
    """The rows up to the last that is neither empty nor a remark."""
    filled = np.zeros(len(grid.columns[0]), bool)
    filled[grid.misshapen] = True
    for cells in grid.columns:
        filled |= cells.filled
    end = len(filled) - int(filled[::-1].argmax()) if filled.any() else 0
    if not end or any(cells.numbers[end - 1] == cells.numbers[end - 1] for cells in grid.columns):
        return end
    start = max(end - _TAIL_ROWS, 0)
    rows = list(zip(*(cells.written(slice(start, end)) for cells in grid.columns), strict=True))
    for at in reversed(range(len(rows))):
        words = [cell for cell in rows[at] if cell.strip()]
        is_label = bool(words) and any(words[0] in row for row in rows[:at])
        is_data = (
            any(is_value(word) or is_garbled(word) or is_missing(word) for word in words)
            or is_label
        )
        if is_data or len(words) > max(1, len(grid.columns) / 2) or start + at in grid.misshapen:
            return start + at + 1 if any(is_value(c) for row in rows for c in row) else end
    return end


def check_one_table(columns: list[tuple[str, Cells, Floats]], first_row: int) -> None:
    """Other names below an empty row, with numbers under them, start a second table.

    `columns` are the name, cells and values of each column of numbers.
    """
    if sum(len(cells.texts) > 0 for _, cells, _ in columns) < 2:
        return
    is_bare = np.logical_and.reduce([np.isnan(values) for _, _, values in columns])
    words = sum(cells.unreadable(values).astype(np.int16) for _, cells, values in columns)
    for row in (
        np.flatnonzero(is_bare[:-2] & (is_bare & (words > 1))[1:-1] & ~is_bare[2:])[:100] + 1
    ):
        name, cells, _ = next(column for column in reversed(columns) if column[1].is_text[row])
        (other,) = cells.written(slice(row, row + 1))
        if other.strip() != name:
            raise InputError(
                "Row {row} starts a second table, with names such as {name}; say which "
                "rows to read (--rows {first}-{last}, or Rows of data in the import step).",
                row=first_row + row,
                name=quoted(other),
                first=first_row,
                last=first_row + row - 2,
            )
