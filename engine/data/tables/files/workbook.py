"""XLSX, XLS and ODS workbooks."""

import io
import pickle
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import numpy as np

from engine.data.tables import limits
from engine.data.tables.description import Layout
from engine.data.tables.files import markup
from engine.data.tables.files.markup import Markup, Merge
from engine.data.tables.files.source import HEAD_ROWS, Cut, Grid, Source, head_of
from engine.data.tables.values import arrow
from engine.data.tables.values.cells import Cells
from engine.data.tables.values.spelling import quoted
from engine.errors import InputError
from engine.messages import message
from engine.progress import Progress, silent

_ZIP_MARK, _XLS_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_READER = Path(__file__).with_name("sheet_reader.py")
_POLL_SECONDS = 0.05
_DAMAGED = message("The workbook is damaged or locked; save it again as XLSX, without a password.")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
_ODD_MARKUP = (KeyError, StopIteration, ParseError, ExpatError, *_DAMAGE)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP_MARK, _XLS_MARK))


def sheet_names(content: bytes) -> list[str]:
    """List a workbook's visible sheets.

    Parameters
    ----------
    content
        The file's bytes.

    Returns
    -------
    The names in the workbook's order, whether or not they hold a table. A text file has none.

    Raises
    ------
    InputError
        If the file is too large, damaged, locked, or an archive but no workbook. The limits on a
        sheet's cells apply only when one is read.
    """
    limits.FILE_LIMIT.check(len(content))
    if not is_workbook(content):
        return []
    _archive(content)
    with _reading(content, None, 0, silent) as answer:
        return list(answer()["names"])


def open_workbook(content: bytes, sheet: str | None, progress: Progress) -> tuple[Source, Cut]:
    """The sheet of that name, or else the first that is large enough to hold a table."""
    archive = _archive(content)
    with _reading(content, sheet, limits.MAX_SHEET_CELLS, progress) as answer:
        marked, marks = _markup(archive, sheet)  # while the other process reads
        found = answer()
    names = tuple(found["names"])
    if sheet is not None and sheet not in names:
        listed = ", ".join(map(quoted, names))
        raise InputError(
            "The workbook has no sheet {sheet}; choose from {names}.",
            sheet=quoted(sheet),
            names=listed,
        )
    if "name" not in found:
        raise InputError("The sheet holds no table; it needs at least two rows.")
    height, width = found["shape"]
    limits.check_shape(height, width, limits.MAX_SHEET_CELLS)
    limits.FILE_LIMIT.check(sum(len(text) for _, text, _ in found["columns"]))
    if marked != found["name"]:
        _, marks = _markup(archive, found["name"])
    merges: dict[int, list[Merge]] = {}
    for merge in *marks.merges, *((c + 1, a + 1, b + 1) for (a, c), (b, _) in found["merges"]):
        merges.setdefault(merge[0], []).append(merge)
    margin = [Cells.of(np.broadcast_to(np.nan, height))] * (width - len(found["columns"]))
    columns = margin + [_cells(*column) for column in found["columns"]]
    columns = [_unmerged(cells, merges.get(j, [])) for j, cells in enumerate(columns, 1)]
    head = head_of(map(list, zip(*(c.written(slice(HEAD_ROWS)) for c in columns), strict=True)))
    uncomputed = frozenset(marks.uncomputed)
    return Source(head, "", "", found["name"], names, uncomputed), partial(_cut, columns)


def _cut(columns: list[Cells], layout: Layout, last_row: int | None, progress: Progress) -> Grid:
    return Grid([columns[j - 1][layout.first_row - 1 : last_row] for j in layout.columns])


def _archive(content: bytes) -> zipfile.ZipFile | None:
    """None for XLS, which is no archive."""
    if content.startswith(_XLS_MARK):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except _DAMAGE:
        raise InputError(_DAMAGED) from None
    parts = {part.filename.lower(): part.file_size for part in archive.infolist()}
    if not parts.keys() & {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}:
        raise InputError("The file is an archive but not an XLSX or ODS workbook; unpack it first.")
    if sum(parts.values()) > limits.MAX_UNPACKED_MEGABYTES * 10**6:
        raise InputError(
            "The workbook unpacks to more than the limit of {limit} MB; save the sheet as CSV.",
            limit=limits.MAX_UNPACKED_MEGABYTES,
        )
    return archive


def _markup(archive: zipfile.ZipFile | None, sheet: str | None) -> tuple[str | None, Markup]:
    with suppress(*_ODD_MARKUP):  # whether the workbook can be read is for calamine to say
        if archive and "content.xml" not in archive.namelist():
            return markup.of_xlsx(archive, sheet)
        if archive and sheet:
            return sheet, markup.of_ods(archive, sheet)
    return None, Markup()


@contextmanager
def _reading(
    content: bytes, sheet: str | None, cells: int, progress: Progress
) -> Iterator[Callable[[], dict[str, Any]]]:
    """Start `sheet_reader`, and give a function that waits for its answer."""
    pipe, command = subprocess.PIPE, [sys.executable, "-P", str(_READER)]
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as reader,
        ThreadPoolExecutor(2) as threads,
    ):
        request = sheet, cells, content.startswith(_XLS_MARK)
        reply = threads.submit(_ask, reader, request, content)

        def watch() -> None:
            while not wait([reply], _POLL_SECONDS).done:
                if _megabytes(reader.pid) > limits.MAX_SHEET_MEGABYTES:
                    reader.kill()

        def answer() -> dict[str, Any]:
            while not wait([reply], _POLL_SECONDS).done:
                progress(0, message("Opening the workbook"))
            if found := reply.result():
                return found
            raise InputError(_DAMAGED)

        threads.submit(watch)
        try:
            yield answer
        finally:
            reader.kill()


def _ask(reader: "subprocess.Popen[bytes]", request: object, content: bytes) -> dict[str, Any]:
    assert reader.stdin and reader.stdout
    try:
        with reader.stdin:
            pickle.dump(request, reader.stdin)
            reader.stdin.write(content)
        return dict(pickle.load(reader.stdout))
    except (EOFError, OSError, pickle.UnpicklingError):
        raise InputError(
            "The sheet is too large to open: the limit is {cells:,} cells, up to the "
            "farthest that is filled, and {megabytes:,} MB of memory; clear any far cells, "
            "or save the sheet as CSV.",
            cells=limits.MAX_SHEET_CELLS,
            megabytes=limits.MAX_SHEET_MEGABYTES,
        ) from None


def _megabytes(pid: int) -> float:
    """On Windows the process that was started is only a launcher, so children count too."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        children = process.children() if sys.platform == "win32" else []
        return float(sum(each.memory_info().rss for each in (process, *children)) / 10**6)
    return 0


def _cells(numbers: bytes, text: bytes, lengths: bytes) -> Cells:
    texts = arrow.from_lengths(text, np.frombuffer(lengths, np.int32)) if text else None
    return Cells.of(np.frombuffer(numbers), texts)


def _unmerged(cells: Cells, merges: list[Merge]) -> Cells:
    """With a merged cell's value in each of its rows."""
    if not merges:
        return cells
    rows = np.arange(len(cells))
    _, firsts, lasts = np.array(sorted(merges)).T - 1
    above = np.searchsorted(firsts, rows, "right") - 1
    return cells[np.where((above >= 0) & (rows <= lasts[above]), firsts[above].clip(0), rows)]
