"""A page of numbers as a table."""

import math

import numpy as np

from engine.data.export import csv_bytes
from engine.digits.reading.result import Number, Reading
from engine.errors import InputError

_DECIMAL_MARKS = str.maketrans(",٫/−", "...-")


def grid(reading: Reading) -> list[list[Number | None]]:
    """Return the numbers by row and column. A short row's go under the nearest full row's."""
    from scipy.optimize import linear_sum_assignment

    def centres(row: tuple[Number, ...]) -> list[float]:
        return [(number.box[0] + number.box[2]) / 2 for number in row]

    width = max(map(len, reading.numbers), default=0)
    full = [place for place, row in enumerate(reading.numbers) if len(row) == width]
    cells: list[list[Number | None]] = []
    for place, row in enumerate(reading.numbers):
        nearest = reading.numbers[full[np.abs(np.subtract(full, place)).argmin()]]
        _, columns = linear_sum_assignment(np.subtract.outer(centres(row), centres(nearest)) ** 2)
        placed = dict(zip(columns.tolist(), row, strict=True))
        cells.append([placed.get(column) for column in range(width)])
    return cells


def column_names(count: int) -> list[str]:
    """Return names for `count` columns, of which the last is y."""
    return ["x", "y"] if count == 2 else [*(f"x{n}" for n in range(1, count)), "y"]


def table_csv(cells: list[list[str]]) -> bytes:
    """Write a table of numbers as CSV.

    Parameters
    ----------
    cells
        Rows of equal length. Each cell is empty, or a number in either script.

    Returns
    -------
    The file, with `column_names` as its header.

    Raises
    ------
    InputError
        If a cell is not a number.
    """
    numbers = [[_value(cell, place) for cell in row] for place, row in enumerate(cells, start=1)]
    columns = zip(*numbers, strict=True)
    return csv_bytes(dict(zip(column_names(len(cells[0])), columns, strict=True)))


def _value(cell: str, row: int) -> float | None:
    if not cell.strip():
        return None
    try:
        value = float(cell.translate(_DECIMAL_MARKS))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(
            "'{cell}' in row {row} is not a number; correct it or empty the cell.",
            cell=cell,
            row=row,
        )
    return value
