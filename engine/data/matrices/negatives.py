"""What to do about the values that NMF cannot take."""

from dataclasses import replace

import numpy as np

from engine.arrays import Bools
from engine.checks import one_of
from engine.data.matrices.matrix import NamedMatrix
from engine.digest import digest
from engine.errors import InputError

NEGATIVES = {"zero": "Set them to zero", "blank": "Treat them as blank", "shift": "Shift all up"}
_LONGEST_NAME = 40


def non_negative(matrix: NamedMatrix, negatives: str | None = None) -> NamedMatrix:
    """Return the matrix with no negative value, and a note of what was done.

    Parameters
    ----------
    matrix
        It is not changed.
    negatives
        A key of `NEGATIVES`. A sparse matrix takes only "zero".

    Raises
    ------
    InputError
        Naming the first such cell, if a value is infinite, or negative with no remedy chosen.
    """
    if negatives is not None:
        one_of(negatives, "The remedy for negative values", NEGATIVES)
    entries = matrix.values.data if matrix.is_sparse else matrix.values
    if (unusable := ~np.isfinite(entries) if matrix.is_sparse else np.isinf(entries)).any():
        raise InputError(f"{_first(matrix, unusable)}; put a finite number there.")
    negative = entries < 0
    if not (count := int(negative.sum())):
        return matrix
    if negatives is None or (matrix.is_sparse and negatives != "zero"):
        others = f", one of {count:,} negative values" if count > 1 else ""
        choices, flags = "set them to zero, treat them as blank or shift all values up", NEGATIVES
        if matrix.is_sparse:
            choices, flags = "a sparse matrix can only have them set to zero", {"zero": ""}
        raise InputError(
            f"{_first(matrix, negative)}{others}. NMF takes no negative values: {choices} "
            f"(--negatives {'|'.join(flags)}, or Negative values in the dashboard)."
        )
    values, cells = matrix.values.copy(), f"{count:,} negative value{'s' * (count > 1)}"
    if negatives == "shift":
        values -= (least := np.nanmin(values))
        note = f"Added {-least:g} to every value, because of {cells}."
    else:
        (values.data if matrix.is_sparse else values)[negative] = (
            0 if negatives == "zero" else np.nan
        )
        note = f"Took {cells} as {negatives}."
    notes = (*matrix.notes, note)
    return replace(matrix, values=values, notes=notes, digest=digest(matrix, negatives))


def _first(matrix: NamedMatrix, faulty: Bools) -> str:
    place = int(faulty.argmax())
    if matrix.is_sparse:
        stored = matrix.values.tocoo()
        row, column = stored.row[place], stored.col[place]
    else:
        row, column = divmod(place, matrix.shape[1])
    where = _line("row", matrix.rows[row]), _line("column", matrix.columns[column])
    return f"The cell in {where[0]}, {where[1]} is {matrix.values[row, column]:g}"


def _line(word: str, name: str) -> str:
    is_numbered = name.removeprefix(f"{word} ").isdigit() and not name.isdigit()
    return name if is_numbered else f"{word} '{name[:_LONGEST_NAME]}'"
