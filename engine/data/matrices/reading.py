"""From files to a `NamedMatrix`. The content decides the format."""

import codecs
import io
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from engine.checks import one_of
from engine.data.files import SizeLimit
from engine.data.matrices import numeric_files
from engine.data.matrices.matrix import NamedMatrix, numbered
from engine.data.observations import distinct
from engine.data.picture_sets import PictureSet, as_columns, read_pictures
from engine.data.tables import as_matrix, read_table, sheet_names
from engine.digest import digest
from engine.errors import InputError
from engine.messages import message
from engine.progress import Progress, silent

FILE_LIMIT = SizeLimit(1000, message("The file"), message("use a smaller matrix"))
MOST_PIXELS = 4096
_PAPER = 0.9  # a grey value from which a pixel counts as white
_WORKBOOK_MARKS = (b"xl/workbook.", b"application/vnd.oasis.opendocument.spreadsheet")
_PICTURE_MARKS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF")


def load_matrix(
    path: str | Path,
    name: str | None = None,
    decimal: str | None = None,
    progress: Progress = silent,
) -> NamedMatrix:
    """Read a file as `read_matrix` does, or a folder of pictures."""
    with suppress(OSError):  # reading it will say why
        if Path(path).is_dir():
            return _from_pictures(read_pictures(path, progress))
    return read_matrix(FILE_LIMIT.read(path), name, decimal, progress)


def read_matrix(
    content: bytes | list[tuple[str, bytes]],
    name: str | None = None,
    decimal: str | None = None,
    progress: Progress = silent,
) -> NamedMatrix:
    """Read a table, a `.npy`, `.npz` or Matrix Market file, or a ZIP of pictures.

    Parameters
    ----------
    content
        The file's bytes, which may be gzipped; or several pictures' names and bytes.
    name
        One of `matrix_names`: a workbook's sheet, or an array of a `.npz` file.
    decimal
        "." or ",", to settle a table's values that read two ways, such as 1,234.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The matrix as the file has it, negative values included. Pictures are its columns.

    Raises
    ------
    InputError
        If the file is damaged, over a limit, or holds no matrix.
    """
    if isinstance(content, list):
        return _from_pictures(read_pictures(_zipped(content), progress))
    if content.startswith(numeric_files.GZIP_MARK):
        content = numeric_files.gunzip(content)
    if content.startswith(numeric_files.NPY_MARK):
        return _from_array(numeric_files.read_npy(content), digest(content))
    if numeric_files.is_npz(content):
        names = numeric_files.npz_names(content)
        name = one_of(name or names[0], "The array", names) if names else None
        notes = [
            message("Read the array '{name}', one of {count}.", name=name, count=len(names))
        ] * (len(names) > 1)
        return _from_array(numeric_files.read_npz(content, name), digest(content, name), *notes)
    if content[:20].removeprefix(codecs.BOM_UTF8).lower().startswith(numeric_files.MARKET_MARK):
        values = numeric_files.read_market(content.removeprefix(codecs.BOM_UTF8))
        return _from_array(values, digest(content))
    if _is_picture_zip(content):
        return _from_pictures(read_pictures(content, progress))
    if content.startswith(_PICTURE_MARKS):
        raise InputError("One picture has no parts to find; give several, or a ZIP of them.")
    table = as_matrix(read_table(content, name, decimal, progress))
    names_of = table.row_names, table.column_names
    return NamedMatrix(table.values, *names_of, table.digest, notes=table.notes)


def matrix_names(content: bytes) -> list[str]:
    """The sheets of a workbook or the arrays of a `.npz` file; for any other file, nothing."""
    if numeric_files.is_npz(content):
        return numeric_files.npz_names(content)
    return [] if _is_picture_zip(content) else sheet_names(content)


def _is_picture_zip(content: bytes) -> bool:
    is_zip = content.startswith((b"PK\x03\x04", b"PK\x05\x06"))
    # A ZIP lists its files at its end, and OpenDocument names its type at the start.
    ends = content[:200] + content[-100_000:]
    return is_zip and not any(mark in ends for mark in _WORKBOOK_MARKS)


def _zipped(files: list[tuple[str, bytes]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, (_, content) in zip(distinct(name for name, _ in files), files, strict=True):
            archive.writestr(name, content)
    return packed.getvalue()


def _from_array(values: Any, identity: str, *notes: str) -> NamedMatrix:
    if values.ndim not in (2, 3) or 0 in values.shape:
        raise InputError(
            "The array has shape {shape}; save a matrix, or a stack of grey pictures.",
            shape=values.shape,
        )
    if values.ndim == 2:
        m, n = values.shape
        return NamedMatrix(values, numbered("row", m), numbered("column", n), identity, None, notes)
    count, height, width = values.shape
    numeric_files.check_sides((height * width,))
    notes += (
        message(
            "Took the array as {count:,} pictures of {height} × {width}.",
            count=count,
            height=height,
            width=width,
        ),
    )
    names = numbered("pixel", height * width), numbered("picture", count)
    return NamedMatrix(values.reshape(count, -1).T, *names, identity, (height, width), notes)


def _from_pictures(found: PictureSet) -> NamedMatrix:
    pixels = min(MOST_PIXELS, numeric_files.MAX_ENTRIES // len(found))
    values, shape = as_columns(found.pictures, pixels)
    notes = [
        message(
            "Each picture is a column of {height} × {width} grey values, from 0 to 1.",
            height=shape[0],
            width=shape[1],
        )
    ]
    if np.mean(values >= _PAPER) > 0.5:
        values = 1 - values
        notes.append(
            message("The pictures are mostly white, so darkness is what counts: 0 is white.")
        )
    if found.skipped:
        notes.append(
            message(
                "Files that are hidden or not pictures were skipped: {count:,}.",
                count=len(found.skipped),
            )
        )
    rows = numbered("pixel", len(values))
    return NamedMatrix(values, rows, found.names, found.digest, shape, tuple(notes))
