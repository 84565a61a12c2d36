"""A file read into named, typed columns."""

from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from engine.data.files import explaining_os_errors
from engine.data.observations import distinct
from engine.data.tables import clutter, limits
from engine.data.tables.columns import Column, Kind, read_column
from engine.data.tables.grid import Grid, read_grid
from engine.data.tables.numbers import MARKS, Numbers
from engine.data.tables.spelling import counted, quoted
from engine.data.tables.workbook import ZIP_MARK
from engine.digest import digest
from engine.errors import InputError
from engine.progress import Progress, silent, stage

_PREVIEW_CHARACTERS = 200
_NAME_CHARACTERS = 200
_WORKING_COPIES = 4
_XLSX_EXPANSION = 5
_CUTTING = 0.7  # the share of the progress bar for cutting the file into cells


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    rows: int
    first_row: int  # the number that the first row of data has in the file, from 1
    unusable: dict[str, list[int]]  # rows that are no observations, by reason
    notes: tuple[str, ...]
    preview: dict[str, list[str]]  # the first rows as they are written
    sheet: str
    sheets: tuple[str, ...]
    digest: str


def load_table(
    path: str | Path,
    sheet: str | None = None,
    decimal: str | None = None,
    progress: Progress = silent,
) -> Table:
    """Read a table from disk, as `read_table` does.

    Parameters
    ----------
    path
        A file or a pipe.
    sheet
        One of the workbook's `sheet_names`. By default the first that holds a table.
    decimal
        "." or ",", to settle values that read two ways, such as 1,234.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The named, typed columns, with a preview and notes on what was skipped.

    Raises
    ------
    InputError
        If the file cannot be opened, and wherever `read_table` would.
    """
    _check_mark(decimal)
    with explaining_os_errors(path):
        identity = digest(Path(path).absolute(), Path(path).stat().st_mtime_ns, sheet, decimal)
    # No name for the bytes, so that they are freed once cut into cells.
    grid = read_grid(limits.FILE_LIMIT.read(path), sheet, stage(progress, 0, _CUTTING))
    return _table(grid, decimal, identity, progress)


def read_table(
    content: bytes,
    sheet: str | None = None,
    decimal: str | None = None,
    progress: Progress = silent,
) -> Table:
    """Read CSV, TSV, blank-separated text or XLSX. The content decides the format.

    Parameters
    ----------
    content
        The file's bytes.
    sheet
        One of the workbook's `sheet_names`. By default the first that holds a table.
    decimal
        "." or ",", to settle values that read two ways, such as 1,234.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The named, typed columns, with a preview and notes on what was skipped.

    Raises
    ------
    InputError
        If there is no table, the file is damaged or over a limit, or the sheet or the mark is
        unknown.
    """
    _check_mark(decimal)
    grid = read_grid(content, sheet, stage(progress, 0, _CUTTING))
    return _table(grid, decimal, digest(content, sheet, decimal), progress)


def table_megabytes(content: bytes) -> int:
    """Estimate the working memory of `read_table`, or of `select`, for a file's `content`."""
    unpacked = len(content) * (_XLSX_EXPANSION if content.startswith(ZIP_MARK) else 1)
    return _WORKING_COPIES * unpacked // 10**6


def _check_mark(decimal: str | None) -> None:
    if decimal not in (None, *MARKS):
        raise InputError(f"The decimal mark cannot be {quoted(str(decimal))}; choose '.' or ','.")


def _table(grid: Grid, decimal: str | None, identity: str, progress: Progress) -> Table:
    layout = grid.layout
    rows = len(grid.columns[0])
    headings = layout.header or [""] * layout.width
    names = distinct(h[:_NAME_CHARACTERS] or f"column {j}" for j, h in enumerate(headings, 1))
    preview = {
        name: ["".join(row[j : j + 1])[:_PREVIEW_CHARACTERS] for row in grid.head[layout.start :]]
        for j, name in enumerate(names)
    }
    summaries = clutter.labelled_summaries(grid.columns)
    read: list[tuple[Column, Numbers | None]] = []
    for name in names:
        stage(progress, _CUTTING, 1)(len(read) / len(names), "Reading the columns")
        cells = grid.columns.pop(0)  # text takes more room than numbers, so it goes as they come
        if summaries:
            blank = pa.nulls(rows - summaries[0], cells.type)
            cells = pa.chunked_array([*cells[: summaries[0]].chunks, blank])
        read.append(read_column(name, pa.concat_arrays(cells.chunks)))
    shown = frozenset(mark for _, numbers in read if numbers for mark in numbers.marks)
    shown |= set(grid.mark)
    columns: list[Column] = []
    for (column, numbers), heading in zip(read, headings, strict=True):
        if numbers:
            column = _settled(column, numbers, shown, grid.separator, decimal)
        if heading or column.kind is not Kind.EMPTY:
            unnamed_first = layout.header is not None and not heading and not columns
            columns.append(clutter.judged(column, unnamed_first))
    clutter.check_one_table(columns, layout.start + 1)
    summaries = summaries or clutter.unlabelled_total(columns)
    unusable = {"wrong number of cells": grid.misshapen, "totals or other summary": summaries}
    preview = {column.name: preview[column.name] for column in columns}
    notes = tuple(_notes(grid))
    return Table(
        tuple(columns),
        rows,
        layout.start + 1,
        unusable,
        notes,
        preview,
        grid.sheet,
        grid.sheets,
        identity,
    )


def _settled(
    column: Column, numbers: Numbers, shown: frozenset[str], separator: str, decimal: str | None
) -> Column:
    """Read cells such as 1,234 by the column's other cells, else by the table's, else say so."""
    doubt = numbers.doubt
    if doubt is None:
        return column
    marks = numbers.marks if len(numbers.marks) == 1 else {decimal} if decimal else shown
    is_usual = separator == "," or (separator != ";" and "." in doubt.example)
    is_surprise = doubt.likely_grouped and "." in doubt.example
    if not marks and is_usual and not is_surprise:
        marks = {"."}
    if len(marks) != 1:
        either, other = sorted(float(reading[0]) for reading in doubt.readings.values())
        problem = (
            f"{quoted(doubt.example)} in column {quoted(column.name)} could be {either:g} or "
            f"{other:g}; say whether the decimal mark is a point or a comma "
            "(--decimal, or Decimal mark in the dashboard)."
        )
        return replace(column, problem=problem)
    (mark,) = marks
    values = numbers.values.copy()
    values[doubt.rows] = doubt.readings[mark]
    if mark not in doubt.example and not column.note:
        reading = f"has {quoted(doubt.example)}, read as {doubt.readings[mark][0]:g}"
        column = replace(column, note=reading)
    return replace(column, values=values)


def _notes(grid: Grid) -> list[str]:
    layout = grid.layout
    notes = []
    if len(grid.sheets) > 1:
        notes.append(f"Read sheet {quoted(grid.sheet)}, one of {len(grid.sheets)}.")
    if layout.header_row:
        notes.append(f"Skipped {counted(layout.header_row, 'row')} above the table.")
    if layout.header is None:
        notes.append("The table has no header, so its columns are numbered.")
    elif layout.start > layout.header_row + 1:
        notes.append(f"Skipped row {layout.start}, which is below the header and has no numbers.")
    return notes
