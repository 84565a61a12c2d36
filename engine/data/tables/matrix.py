"""A table as a matrix with named rows and columns."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.tables.columns import Column
from engine.data.tables.description import Kind, Role
from engine.data.tables.inference.roles import NOTES, REASONS
from engine.data.tables.selection import usable_rows
from engine.data.tables.table import Table
from engine.data.tables.values.spelling import is_value, listed, quoted, tidy
from engine.errors import InputError
from engine.messages import message

_FEWEST_STEPS = 5  # so many equal steps down a first column are no chance


@dataclass(frozen=True, eq=False)
class Matrix:
    values: Floats  # rows × columns as in the file, NaN for a blank
    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    notes: tuple[str, ...]  # sentences on what was skipped or left out
    digest: str


def as_matrix(table: Table) -> Matrix:
    """Take a table's numbers as a matrix.

    Parameters
    ----------
    table
        From `read_table` or `load_table`.

    Returns
    -------
    The columns of numbers, without totals and empty rows. The first column names the rows if it
    holds words, dates, identifiers or a scale such as wavelengths; else they are numbered.

    Raises
    ------
    InputError
        If there are no numbers, or a column of them reads two ways.
    """
    first = table.columns[0] if table.columns else None
    labels = first if first and _names_rows(first, table) else None
    unwanted = (REASONS[Role.IGNORED], NOTES)
    used = [
        column
        for column in table.columns
        if column.kind is Kind.NUMBER and column is not labels and column.left_out not in unwanted
    ]
    if not used:
        raise InputError("The table has no columns of numbers; a matrix needs some.")
    if problem := next((column.problem for column in used if column.problem), ""):
        raise InputError(problem)
    values = np.column_stack([column.values for column in used if column.values is not None])
    values[np.isinf(values)] = np.nan
    rows, dropped = usable_rows(
        table, [], {message("no values"): np.logical_and.reduce(np.isnan(values), 1)}
    )
    names = [*map(tidy, labels.cells.written(rows))] if labels else [""] * len(rows)
    notes = [*(each.sentence for each in dropped), *table.notes]
    taken = {column.name for column in (*used, labels) if column}
    if others := [column.name for column in table.columns if column.name not in taken]:
        notes.append(message("Left out {names}.", names=listed(others)))
    if labels and labels.kind is Kind.NUMBER:
        notes.append(message("Column {name} names the rows.", name=quoted(labels.name)))
    if worded := [c.name for c in used if c.unreadable is not None and c.unreadable[rows].any()]:
        notes.append(
            message("Cells that are no numbers count as blank in {names}.", names=listed(worded))
        )
    notes += [note for c in used for note in c.notes][:10]
    return Matrix(
        values[rows] if dropped else values,
        tuple(name or f"row {place}" for place, name in enumerate(names, 1)),
        tuple(column.name for column in used),
        tuple(notes),
        table.digest,
    )


def _names_rows(first: Column, table: Table) -> bool:
    if first.kind is not Kind.NUMBER or first.values is None or first.role is Role.IDENTIFIER:
        return True
    layout = table.description.layout
    corner, *others = layout.headings[first.position - layout.columns[0] :]
    if not layout.header_rows or is_value(corner):
        return False
    steps = np.diff(first.values[np.isfinite(first.values)])
    is_scale = len(steps) >= _FEWEST_STEPS and steps.all() and np.allclose(steps, steps[0], 0.02, 0)
    is_wide = any(others) and all(map(is_value, filter(None, others)))
    return bool(not corner or is_wide or (is_scale and len(table.columns) > 2))
