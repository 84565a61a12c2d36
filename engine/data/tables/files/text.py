"""CSV, TSV and blank-separated text."""

import csv
import io
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from engine.data.tables import limits
from engine.data.tables.description import Layout, Overrides
from engine.data.tables.files import regular
from engine.data.tables.files.dialect import find_separator, to_utf8
from engine.data.tables.files.source import HEAD_ROWS, Cut, Grid, Row, Source, head_of
from engine.data.tables.values.spelling import is_number, quoted
from engine.errors import InputError
from engine.messages import message, plural_message
from engine.progress import Progress

_HEAD_BYTES = 2**19
_BLOCK_BYTES = 2**23
_BATCH_CELLS = 100_000
_REST_OF_ROW = re.compile(rb'[^"]*+"(?:[^"\n]++|"[^"]*+")*+\n')  # from within quotes
_STRAY_SHARE = 0.02  # more misshapen rows than this are no accident


def open_text(content: bytes, given: Overrides) -> tuple[Source, Cut]:
    if given.sheet:
        raise InputError(
            f"The file is text, so it has no sheet {quoted(given.sheet)}; leave that out."
        )
    text, encoding = to_utf8(content, given.encoding)
    lines = list(islice(_lines(text[:_HEAD_BYTES]), HEAD_ROWS))
    separator = given.separator or find_separator(lines)
    head = head_of(_split(lines, separator))
    # Arrow takes no padding around quotes or between blanks.
    padding = ("  ", "\t", "\n ") if separator == " " else (f'{separator} "',)
    suits_arrow = separator.isascii() and not any(map("".join(lines).__contains__, padding))
    return Source(head, encoding, separator), partial(
        _cut, text, head, separator, suits_arrow, given.decimal
    )


def _cut(
    text: bytes,
    head: list[Row],
    separator: str,
    suits_arrow: bool,
    decimal: str | None,
    layout: Layout,
    last_row: int | None,
    progress: Progress,
) -> Grid:
    """Arrow reads each block if it can. Python, which is many times slower, evens out the rest."""
    above, kept = layout.first_row - 1, slice(layout.columns.start - 1, layout.columns.stop - 1)
    blocks = list(_blocks(text, _offset(text, separator, above)))
    most = min(sum(lines for _, lines in blocks), (last_row or sys.maxsize) - above)
    limits.check_shape(most, len(layout.columns))
    columns = regular.Columns(
        [row[kept] for row in head[above:]], len(layout.columns), most, decimal
    )
    misshapen: dict[int, Row] = {}
    for block, lines in blocks:
        progress(columns.rows / max(most, 1), message("Reading the rows"))
        limits.check_memory(lines * layout.width)
        left = most - columns.rows
        is_plain = suits_arrow and len(layout.columns) == layout.width and lines <= left
        if is_plain and columns.add(block, separator, lines):
            continue
        rows = islice(_split(_lines(bytes(block)), separator, above + columns.rows), left)
        while batch := list(islice(rows, max(_BATCH_CELLS // layout.width, 1))):
            misshapen |= _even_out(batch, columns.rows, layout, separator)
            _check_strays(misshapen, columns.rows + len(batch), layout, separator)
            written = io.StringIO()
            csv.writer(written).writerows(batch)
            if not columns.add(written.getvalue().encode(), ",", len(batch)):
                raise InputError("A row is too long; remove the columns with long texts.")
    return Grid(columns.finish(), columns.mark, list(misshapen))


def _offset(text: bytes, separator: str, rows: int) -> int:
    """Where the text goes on after so many rows."""
    lengths: list[int] = []

    def measured(line: str) -> str:
        lengths.append(len(line.encode()))
        return line

    deque(islice(_split(map(measured, _lines(text)), separator), rows), maxlen=0)
    return sum(lengths)


def _blocks(text: bytes, start: int) -> Iterator[tuple[memoryview, int]]:
    """Whole lines, cut outside quotes, and how many they are."""
    line_end = b"\n" if b"\n" in text else b"\r"
    has_quotes, has_returns = b'"' in text, line_end == b"\n" and b"\r" in text
    while start < len(text):
        stop = text.find(line_end, start + _BLOCK_BYTES) + 1 or len(text)
        if has_quotes and text.count(b'"', start, stop) % 2:
            closing = _REST_OF_ROW.match(text, stop, stop + regular.LONGEST_ROW)
            stop = closing.end() if closing else stop
        lines = text.count(line_end, start, stop) + (text[stop - 1] not in line_end)
        if has_returns:
            lines += text.count(b"\r", start, stop) - text.count(b"\r\n", start, stop)
        yield memoryview(text)[start:stop], lines
        start = stop


def _lines(text: bytes) -> Iterator[str]:
    file = io.TextIOWrapper(io.BytesIO(text), "utf-8", "replace", newline="")
    return iter(partial(file.readline, regular.LONGEST_ROW), "")


def _split(lines: Iterable[str], separator: str, above: int | None = None) -> Iterator[Row]:
    """With the number of lines `above` these, it also looks for stray quotation marks."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 0
    try:
        for row in reader:
            if len(row) > limits.MAX_COLUMNS:
                limits.check_shape(1, len(row))
            if above is not None and reader.line_num > line + 1:
                _check_quotes(row, separator, above + line + 1)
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
                "Line {line} opens a quotation mark before {cell} that runs on into other "
                "rows; close it or remove it.",
                line=line,
                cell=quoted(cell),
            )


def _is_prose(cells: Row) -> bool:
    return all(any(map(str.isalpha, cell)) for cell in cells if cell.strip())


def _even_out(batch: list[Row], start: int, layout: Layout, separator: str) -> dict[int, Row]:
    """Make the rows one width. Those that do not fit are emptied, and returned by their index."""
    width, kept = len(layout.columns), slice(layout.columns.start - 1, layout.columns.stop - 1)
    is_whole = width == layout.width
    misshapen = {}
    for index, row in enumerate(batch):
        if len(row) != width or not is_whole:
            # Between blanks, a gap leaves no trace of which cell it was.
            is_short = separator == " " and 0 < len(row) < kept.stop
            if is_short or (is_whole and "".join(row[width:]).strip()):
                if any(map(is_number, row)) and not row[0].startswith("#"):  # else a remark
                    misshapen[start + index] = row
                row = []
            batch[index] = row[kept] + [""] * (width - len(row[kept]))
    return misshapen


def _check_strays(misshapen: dict[int, Row], rows: int, layout: Layout, separator: str) -> None:
    if len(misshapen) > max(2, _STRAY_SHARE * rows) or 2 * len(misshapen) > rows:
        index, row = next(iter(misshapen.items()))
        raise InputError(
            "Row {number}, {row}, has {cells} but the table has {columns}; put quotes around "
            "values that contain the separator, or use another separator.",
            number=layout.first_row + index,
            row=quoted(separator.join(row)),
            cells=plural_message("{count:,} cell", "{count:,} cells", len(row)),
            columns=plural_message("{count:,} column", "{count:,} columns", layout.width),
        )
