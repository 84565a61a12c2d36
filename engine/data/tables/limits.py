"""How large a table may be. At any of these limits, reading and fitting stay under 2 GB."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from engine.data.files import SizeLimit
from engine.errors import InputError
from engine.messages import message

MAX_FILE_MEGABYTES = 250
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 32_000_000
MAX_SHEET_CELLS = 12_500_000
MAX_SHEET_MEGABYTES = 1_200  # of memory, for the process that opens a workbook
MAX_UNPACKED_MEGABYTES = 600
MAX_CATEGORIES = 200
_SPARE_BYTES, _BYTES_A_CELL = 100 * 10**6, 100
FILE_LIMIT = SizeLimit(
    MAX_FILE_MEGABYTES,
    message("The table"),
    message("remove columns that you do not need, or use a sample of the rows"),
)


def check_shape(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            "The table has {count:,} columns and the limit is {limit:,}; use fewer rows or "
            "columns.",
            count=columns,
            limit=MAX_COLUMNS,
        )
    if rows > MAX_ROWS:
        raise InputError(
            "The table has {count:,} rows and the limit is {limit:,}; use fewer rows or columns.",
            count=rows,
            limit=MAX_ROWS,
        )
    if rows * columns > most_cells:
        raise InputError(
            "The table has {count:,} cells and the limit is {limit:,}; use fewer rows or columns.",
            count=rows * columns,
            limit=most_cells,
        )


def check_memory(cells: int) -> None:
    """Raise `MemoryError` while some is left: at the very end, a library may abort the process."""
    np.empty(min(_SPARE_BYTES, _BYTES_A_CELL * cells), np.uint8)


@contextmanager
def explaining_memory() -> Iterator[None]:
    """A table within the limits can still be too much while others are held."""
    try:
        yield
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)  # they hold what was read so far
        raise InputError(
            "There is not enough free memory for this table; use fewer rows or columns, or try "
            "again when other large tables have been removed."
        ) from None
