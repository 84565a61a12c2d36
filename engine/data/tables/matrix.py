"""A table as a matrix with named rows and columns."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.tables.columns import Kind
from engine.data.tables.table import Table
from engine.errors import InputError


@dataclass(frozen=True, eq=False)
class Matrix:
    values: Floats  # rows × columns as in the file, NaN for a blank
    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    notes: tuple[str, ...]  # sentences on what was skipped or left out
    digest: str


def as_matrix(table: Table) -> Matrix:
    """Take a table's columns of numbers as a matrix. Raises `InputError` if it has none."""
    used = [
        c for c in table.columns if c.kind is Kind.NUMBER and c.left_out in ("", "mostly empty")
    ]
    if not used:
        raise InputError("The table has no columns of numbers; a matrix needs some.")
    values = np.column_stack([c.values for c in used if c.values is not None])
    kept = ~np.isnan(values).all(axis=1)
    names = tuple(f"row {row + 1}" for row in np.flatnonzero(kept))
    return Matrix(values[kept], names, tuple(c.name for c in used), table.notes, table.digest)
