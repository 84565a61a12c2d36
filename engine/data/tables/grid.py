"""From a file's bytes to a rectangle of text cells."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from engine.data.tables import limits, regular
from engine.data.tables.dialect import find_separator, to_utf8
from engine.data.tables.layout import Layout, Row, find_layout
from engine.data.tables.spelling import counted, quoted
from engine.data.tables.workbook import is_workbook, read_sheet
from engine.errors import InputError
from engine.progress import Progress, stage

_HEAD_ROWS = 200
_HEAD_CELLS = 20_000
_HEAD_BYTES = 2**19
_BATCH_ROWS = 2_000
_STRAY_SHARE = 0.02  # more misshapen rows than this are no accident


@dataclass(frozen=True)
class Grid:
    """`columns` are chunked Arrow arrays, null where a cell is plainly missing. They hold text,
    or numbers where the whole file wrote them bare, with the decimal `mark` ("" if none)."""

    columns: list[Any]
    mark: str
    head: list[Row]  # the first rows of the file
    layout: Layout
    separator: str  # "" in a workbook
    misshapen: list[int] = field(default_factory=list)  # rows left blank as they did not fit
    sheet: str = ""
    sheets: tuple[str, ...] = ()


def read_grid(content: bytes, sheet: str | None, progress: Progress) -> Grid:
    if is_workbook(content):
        found = read_sheet(content, sheet, stage(progress, 0, 0.4))
        head = _head(found.rows)
        rows = _reporting(chain(head, found.rows), found.height, stage(progress, 0.5, 1))
        grid = _from_rows(rows, head, find_layout(head, spaced=False), "")
        return replace(grid, sheet=found.name, sheets=found.all_names)
    if sheet:
        raise InputError(f"The file is text, so it has no sheet {quoted(sheet)}; leave that out.")
    try:
        return _from_text(to_utf8(content), progress)
    except csv.Error:
        raise InputError(
            "A cell is too long or opens a quotation mark that never closes; "
            'remove the stray " or save the file again as CSV.'
        ) from None


def _from_text(text: bytes, progress: Progress) -> Grid:
    lines = list(islice(_lines(text[:_HEAD_BYTES]), _HEAD_ROWS))
    separator = find_separator(lines)
    head = _head(_split(lines, separator))
    layout = find_layout(head, spaced=separator == " ")
    line_end = b"\n" if b"\n" in text else b"\r"
    rows = text.count(line_end) + (not text.endswith(line_end)) - layout.start
    limits.check_shape(rows, layout.width)
    # Arrow is many times as fast as Python, but takes only a regular file: one line a row, all of
    # one width, no padding around quotes or between blanks.
    above = lines[: layout.start]
    padding = ("  ", "\t", "\n ") if separator == " " else (f'{separator} "',)
    is_padded = any(map("".join(lines).__contains__, padding))
    if separator.isascii() and not is_padded and len([*_split(above, separator)]) == len(above):
        body = pa.py_buffer(text)[len("".join(above).encode()) :]
        with suppress(pa.ArrowInvalid):
            columns, mark = regular.parse(body, separator, head[layout.start :], rows, layout.width)
            if len(columns[0]) == rows:
                return Grid(columns, mark, head, layout, separator)
    split = _split(_lines(text), separator, check_quotes=True)
    return _from_rows(_reporting(split, rows, progress), head, layout, separator)


def _reporting(rows: Iterator[Row], expected: int, progress: Progress) -> Iterator[Row]:
    for count, row in enumerate(rows):
        if count % _BATCH_ROWS == 0:
            progress(min(count / max(expected, 1), 1), "Reading the rows")
        yield row


def _lines(text: bytes) -> Iterator[str]:
    file = io.TextIOWrapper(io.BytesIO(text), "utf-8", "replace", newline="")
    return iter(partial(file.readline, regular.LONGEST_ROW), "")


def _split(lines: Iterable[str], separator: str, check_quotes: bool = False) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 0
    for row in reader:
        if len(row) > limits.MAX_COLUMNS:
            limits.check_shape(1, len(row))
        if check_quotes and reader.line_num > line + 1:
            _check_quotes(row, separator, line + 1)
        line = reader.line_num
        yield row


def _check_quotes(row: Row, separator: str, line: int) -> None:
    """A stray quotation mark swallows the rows that follow it."""
    for cell in row:
        swallowed = [text.split(separator) for text in cell.splitlines()[1:] if text.strip()]
        if any(len(cells) >= max(len(row), 2) and not _is_prose(cells) for cells in swallowed):
            raise InputError(
                f"Line {line} opens a quotation mark before {quoted(cell)} that runs on into "
                "other rows; close it or remove it."
            )


def _is_prose(cells: Row) -> bool:
    return all(any(map(str.isalpha, cell)) for cell in cells if cell.strip())


def _head(rows: Iterator[Row]) -> list[Row]:
    head: list[Row] = []
    cells = 0
    for row in islice(rows, _HEAD_ROWS):
        limits.check_shape(1, len(row))
        head.append(row)
        cells += len(row)
        if cells > _HEAD_CELLS:
            break
    if not any(cell.strip() for row in head for cell in row):
        raise InputError("The file is empty at its start; choose one with a table at the top.")
    return head


def _from_rows(rows: Iterator[Row], head: list[Row], layout: Layout, separator: str) -> Grid:
    """Make the rows one width and hand them to Arrow as a regular file."""
    width = layout.width
    misshapen: list[int] = []
    example: Row = []
    rewritten = io.BytesIO()
    count = 0
    rows = islice(rows, layout.start, None)
    while batch := list(islice(rows, _BATCH_ROWS)):
        for index, row in enumerate(batch):
            if len(row) != width:
                # Between blanks, a gap leaves no trace of which cell it was.
                if "".join(row[width:]).strip() or (separator == " " and 0 < len(row) < width):
                    misshapen.append(count + index)
                    example, row = example or row, []
                batch[index] = row[:width] + [""] * (width - len(row))
        written = io.StringIO()
        csv.writer(written).writerows(batch)
        rewritten.write(written.getvalue().encode())
        count += len(batch)
        limits.check_shape(count, width)
        limits.FILE_LIMIT.check(rewritten.tell())
        if len(misshapen) > max(2, _STRAY_SHARE * count) or 2 * len(misshapen) > count:
            raise InputError(
                f"Row {layout.start + misshapen[0] + 1}, {quoted(separator.join(example))}, has "
                f"{counted(len(example), 'cell')} but the table has {counted(width, 'column')}; "
                "put quotes around values that contain the separator, or use another separator."
            )
    if not count:
        raise InputError("The file has no rows of data; it needs rows of numbers below a header.")
    try:
        text = pa.py_buffer(rewritten.getvalue())
        columns, mark = regular.parse(text, ",", head[layout.start :], count, width)
    except pa.ArrowInvalid:
        raise InputError("A row is too long; remove the columns with long texts.") from None
    return Grid(columns, mark, head, layout, separator, misshapen)
