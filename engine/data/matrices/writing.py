"""Matrices with their names, as CSV files."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from engine.arrays import Floats
from engine.data.export import csv_bytes
from engine.data.observations import distinct
from engine.errors import InputError


def matrix_csv(corner: str, rows: Sequence[str], columns: Sequence[str], values: Floats) -> bytes:
    """The rows' names down the first column, which is headed `corner`."""
    *headings, corner = distinct([*columns, corner])
    return csv_bytes({corner: rows, **dict(zip(headings, values.T, strict=True))})


def save(files: Mapping[str, Callable[[], bytes]], folder: Path, source: Path) -> None:
    """Write files into a folder, which is made if need be. None may replace `source`."""
    try:
        for path in (folder / name for name in files):
            if path.exists() and path.samefile(source):
                raise InputError(f"Saving would replace {source}; choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for name, make in files.items():
            (folder / name).write_bytes(make())
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}; choose another.") from None
