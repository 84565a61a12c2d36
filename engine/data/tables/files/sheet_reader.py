"""A script that reads one sheet with calamine, in a process of its own.

calamine fills in a sheet's whole rectangle, and aborts its process when memory runs out. Here that
ends only this script. It starts for every workbook, so it imports next to nothing.
"""

import datetime
import io
import pickle
import sys
from array import array
from itertools import islice, product
from typing import Any

import python_calamine as calamine

_BATCH_ROWS = 1_000
_NAN = float("nan")


def read(
    book: calamine.CalamineWorkbook, wanted: str | None, cells: int, merges: bool
) -> dict[str, Any]:
    """The visible sheets' names, and the `wanted` sheet or else the first with a table.

    Its columns come only if it has at most so many `cells`.
    """
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == calamine.SheetVisibleEnum.Visible
        and sheet.typ == calamine.SheetTypeEnum.WorkSheet
    ]
    # A single column is a table too, but only where no sheet has two.
    for width, name in product(
        (2, 1), [name for name in names if cells and wanted in (None, name)]
    ):
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        if sheet.end and sheet.height > 1 and sheet.width >= width:
            height, width = sheet.end[0] + 1, sheet.end[1] + 1
            return {
                "names": names,
                "name": name,
                "shape": (height, width),
                "merges": sheet.merged_cell_ranges if merges else [],
                "columns": _columns(sheet) if height * width <= cells else [],
            }
    return {"names": names}


def _columns(sheet: calamine.CalamineSheet) -> list[Any]:
    """For each column, its numbers, its texts end to end, and their lengths."""
    columns = [(array("d"), bytearray(), array("i")) for _ in range(sheet.width)]
    rows: Any = sheet.iter_rows()
    while batch := list(islice(rows, _BATCH_ROWS)):
        for (numbers, text, lengths), cells in zip(columns, zip(*batch, strict=True), strict=True):
            try:
                numbers.extend(array("d", cells))
                lengths.frombytes(bytes(lengths.itemsize * len(cells)))
            except TypeError:
                numbers.extend([c if isinstance(c, int | float) else _NAN for c in cells])
                texts = [b"" if isinstance(c, int | float) else _text(c).encode() for c in cells]
                lengths.extend(map(len, texts))
                text += b"".join(texts)
    return columns


def _text(cell: object) -> str:
    return f"{cell.total_seconds():f} s" if isinstance(cell, datetime.timedelta) else str(cell)


if __name__ == "__main__":
    try:
        request = pickle.load(sys.stdin.buffer)
        answer = read(calamine.load_workbook(io.BytesIO(sys.stdin.buffer.read())), *request)
    except BaseException as error:  # a panic of calamine's is no Exception
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            raise  # no answer at all means that the sheet is too large
        answer = {}
    pickle.dump(answer, sys.stdout.buffer)
