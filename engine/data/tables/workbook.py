"""XLSX workbooks, as rows of text."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import python_calamine as calamine

from engine.data.tables import limits
from engine.data.tables.spelling import quoted
from engine.errors import InputError
from engine.progress import Progress

ZIP_MARK = b"PK\x03\x04"
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,10})["'][^>/]{0,99}>""")
_UNPLACED_CELL = re.compile(rb"""<(?:\w{1,9}:)?c(?: (?!r=)[a-z]{1,2}=["']\w{0,12}["']){0,6} ?/?>""")
_ROW = re.compile(rb"""<(?:\w{1,9}:)?row\b(?: r=["'](\d{1,10}))?""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^>]{0,99}>\s{0,99}<(?:\w{1,9}:)?v>(\d{1,9})""")
_SHARED_ENTRY = re.compile(rb"<(?:\w{1,9}:)?si[\s/>]")
_BLOCK_BYTES = 2**21
_DAMAGE = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Iterator[list[str]]
    height: int
    all_names: tuple[str, ...]


def is_workbook(content: bytes) -> bool:
    """Whether a file is to be read as XLSX. Raises `InputError` if too large, XLS or locked."""
    limits.FILE_LIMIT.check(len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("The file is an old or locked Excel workbook; save it as XLSX or CSV.")
    return content.startswith(ZIP_MARK)


def sheet_names(content: bytes) -> list[str]:
    """List a workbook's visible sheets without reading their cells.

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
        If the file is too large, damaged, locked, or an archive but not XLSX. The limits on a
        sheet's cells apply only when one is read.
    """
    if not is_workbook(content):
        return []
    with _explaining_damage():
        _check_archive(zipfile.ZipFile(io.BytesIO(content)))
        return list(_visible_sheets(calamine.load_workbook(io.BytesIO(content))))


def read_sheet(content: bytes, name: str | None, progress: Progress) -> Sheet:
    """The sheet of that name, or else the first that is large enough to hold a table."""
    with _explaining_damage():
        _check_sheets(zipfile.ZipFile(io.BytesIO(content)), progress)
        book = calamine.load_workbook(io.BytesIO(content))
        names = _visible_sheets(book)
        if name is not None and name not in names:
            listed = ", ".join(map(quoted, names))
            raise InputError(f"The workbook has no sheet {quoted(name)}; choose from {listed}.")
        for candidate in names if name is None else [name]:
            sheet = book.get_sheet_by_name(candidate, load_merged_cells=False)
            if min(sheet.height, sheet.width) > 1:
                rows = ([*map(_text, row)] for row in sheet.iter_rows())
                return Sheet(candidate, rows, sheet.height, names)
    raise InputError("The sheet holds no table; it needs at least two rows and two columns.")


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise InputError("The workbook is damaged or locked; save it again as XLSX.") from None


def _visible_sheets(book: calamine.CalamineWorkbook) -> tuple[str, ...]:
    return tuple(
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == calamine.SheetVisibleEnum.Visible
        and sheet.typ == calamine.SheetTypeEnum.WorkSheet
    )


def _text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # With an exponent, 1.234 cannot be taken for a thousand and more.
        return f"{text}e0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, datetime.timedelta):
        return _text(value.total_seconds()) + " s"
    return str(value)


def _check_archive(archive: zipfile.ZipFile) -> tuple[list[zipfile.ZipInfo], list[int]]:
    """Refuse a workbook too large to open. Return its parts and its shared texts' lengths."""
    members = [m for m in archive.infolist() if m.filename.lower().startswith("xl/")]
    if not any(member.filename.lower() == "xl/workbook.xml" for member in members):
        raise InputError("The file is an archive but not an XLSX workbook; save it as XLSX or CSV.")
    if sum(member.file_size for member in members) > limits.MAX_UNPACKED_MEGABYTES * 10**6:
        raise InputError(
            f"The workbook unpacks to more than the limit of {limits.MAX_UNPACKED_MEGABYTES} MB; "
            "save the sheet as CSV."
        )
    shared = [m for m in members if m.filename.lower().endswith("sharedstrings.xml")]
    return members, [length for part in shared for length in _shared_lengths(archive.open(part))]


def _check_sheets(archive: zipfile.ZipFile, progress: Progress) -> None:
    """Refuse what would swell on reading: the reader fills in a sheet's whole rectangle, and
    copies shared text into each cell that uses it."""
    members, lengths = _check_archive(archive)
    for member in members:
        rows = columns = text_bytes = 0
        file = archive.open(member)
        for block in _blocks(file, b"<c "):
            progress(file.tell() / max(member.file_size, 1), "Opening the workbook")
            rows, columns = _extent(block, rows, columns)
            used = map(int, _SHARED_TEXT.findall(block)) if lengths else ()
            text_bytes += sum(lengths[index] for index in used if index < len(lengths))
            limits.check_shape(rows, columns, limits.MAX_SHEET_CELLS)
            limits.FILE_LIMIT.check(text_bytes)


def _extent(block: bytes, rows: int, columns: int) -> tuple[int, int]:
    """A sheet's size so far. Cells name their place, or else simply follow one another."""
    if _UNPLACED_CELL.search(block):
        parts = _ROW.split(block)
        for number in parts[1::2]:
            rows = max(rows, int(number)) if number else rows + 1
        columns = max(columns, *(len(_UNPLACED_CELL.findall(row)) for row in parts[::2]))
    if cells := _FILLED_CELL.findall(block):
        letters, numbers = map(set, zip(*cells, strict=True))
        rows, columns = max(rows, *map(int, numbers)), max(columns, *map(_column_number, letters))
    return rows, columns


def _shared_lengths(file: IO[bytes]) -> list[int]:
    lengths = [0]  # what precedes the first entry
    size = 0
    for block in _blocks(file, b"<"):
        rest, *entries = map(len, _SHARED_ENTRY.split(block))
        lengths[-1] += rest
        lengths += entries
        size += len(block)
        limits.FILE_LIMIT.check(size)
        limits.check_shape(len(lengths), 1)
    return lengths[1:]


def _blocks(file: IO[bytes], tag: bytes) -> Iterator[bytes]:
    """The file in pieces, each cut just before a `tag` where there is one."""
    rest = b""
    while block := file.read(_BLOCK_BYTES):
        before, found, after = block.rpartition(tag)
        yield rest + before
        rest = found + after
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
