"""CSV, TSV and blank-separated text."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import pyarrow as pa

from engine.data.tables import limits
from engine.data.tables.description import Layout, Overrides
from engine.data.tables.files import regular
from engine.data.tables.files.dialect import find_separator, to_utf8
from engine.data.tables.files.source import HEAD_ROWS, Grid, Row, Source, head_of
from engine.data.tables.values.spelling import counted, is_number, quoted
from engine.errors import InputError
from engine.progress import Progress

_HEAD_BYTES = 2**19
_BATCH_ROWS = 2_000
_STRAY_SHARE = 0.02  # more misshapen rows than this are no accident


def open_text(content: bytes, given: Overrides) -> Source:
    if given.sheet:
        raise InputError(
            f"The file is text, so it has no sheet {quoted(given.sheet)}; leave that out."
        )
    text, encoding = to_utf8(content, given.encoding)
    lines = list(islice(_lines(text[:_HEAD_BYTES]), HEAD_ROWS))
    separator = given.separator or find_separator(lines)
    head = head_of(_split(lines, separator))
    return Source(head, partial(_cut, text, lines, head, separator), encoding, separator)


def _cut(
    text: bytes,
    lines: list[str],
    head: list[Row],
    separator: str,
    layout: Layout,
    last_row: int | None,
    progress: Progress,
) -> Grid:
    start = layout.first_row - 1
    line_end = b"\n" if b"\n" in text else b"\r"
    rows = text.count(line_end) + (not text.endswith(line_end)) - start
    limits.check_shape(min(rows, last_row or rows), layout.width)
    # Arrow is many times as fast as Python, but takes only a regular file: one line a row, all of
    # one width, no padding around quotes or between blanks.
    above = lines[:start]
    padding = ("  ", "\t", "\n ") if separator == " " else (f'{separator} "',)
    is_padded = any(map("".join(lines).__contains__, padding))
    is_whole = len(layout.columns) == layout.width and last_row is None
    if (
        is_whole
        and separator.isascii()
        and not is_padded
        and len([*_split(above, separator)]) == start
    ):
        body = pa.py_buffer(text)[len("".join(above).encode()) :]
        with suppress(pa.ArrowInvalid):
            columns, mark = regular.parse(body, separator, head[start:], rows, layout.width)
            if len(columns[0]) == rows:
                return Grid(columns, mark)
    split = islice(_split(_lines(text), separator, check_quotes=True), start, last_row)
    return _from_rows(_reporting(split, rows, progress), head[start:], layout, separator)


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
    try:
        for row in reader:
            if len(row) > limits.MAX_COLUMNS:
                limits.check_shape(1, len(row))
            if check_quotes and reader.line_num > line + 1:
                _check_quotes(row, separator, line + 1)
            line = reader.line_num
            yield row
    except csv.Error:
        raise InputError(
            "A cell is too long or opens a quotation mark that never closes; "
            'remove the stray " or save the file again as CSV.'
        ) from None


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


def _from_rows(rows: Iterator[Row], head: list[Row], layout: Layout, separator: str) -> Grid:
    """Make the rows one width and hand them to Arrow as a regular file."""
    width, kept = len(layout.columns), slice(layout.columns.start - 1, layout.columns.stop - 1)
    is_whole = width == layout.width
    misshapen: list[int] = []
    example: Row = []
    rewritten = io.BytesIO()
    count = 0
    while batch := list(islice(rows, _BATCH_ROWS)):
        for index, row in enumerate(batch):
            if len(row) != width or not is_whole:
                # Between blanks, a gap leaves no trace of which cell it was.
                is_short = separator == " " and 0 < len(row) < kept.stop
                if is_short or (is_whole and "".join(row[width:]).strip()):
                    if any(map(is_number, row)) and not row[0].startswith("#"):
                        misshapen.append(count + index)
                        example = example or row
                    row = []  # or else it is a remark
                batch[index] = row[kept] + [""] * (width - len(row[kept]))
        written = io.StringIO()
        csv.writer(written).writerows(batch)
        rewritten.write(written.getvalue().encode())
        count += len(batch)
        limits.check_shape(count, width)
        limits.FILE_LIMIT.check(rewritten.tell())
        if len(misshapen) > max(2, _STRAY_SHARE * count) or 2 * len(misshapen) > count:
            raise InputError(
                f"Row {layout.first_row + misshapen[0]}, {quoted(separator.join(example))}, has "
                f"{counted(len(example), 'cell')} but the table has {counted(width, 'column')}; "
                "put quotes around values that contain the separator, or use another separator."
            )
    if not count:
        raise InputError("The file has no rows of data; it needs rows of numbers below a header.")
    try:
        text = pa.py_buffer(rewritten.getvalue())
        columns, mark = regular.parse(text, ",", [row[kept] for row in head], count, width)
    except pa.ArrowInvalid:
        raise InputError("A row is too long; remove the columns with long texts.") from None
    return Grid(columns, mark, misshapen)
