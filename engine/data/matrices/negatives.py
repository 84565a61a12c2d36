"""What to do about the values that NMF cannot take."""

from dataclasses import replace

import numpy as np

from engine.arrays import Bools
from engine.checks import one_of
from engine.data.matrices.matrix import NamedMatrix
from engine.digest import digest
from engine.errors import InputError
from engine.messages import joined, message, plural_message

NEGATIVES = {
    "zero": message("Set them to zero"),
    "blank": message("Treat them as blank"),
    "shift": message("Shift all up"),
}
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
        raise InputError(
            "The cell in {row}, {column} is {value:g}; put a finite number there.",
            **_first(matrix, unusable),
        )
    negative = entries < 0
    if not (count := int(negative.sum())):
        return matrix
    if negatives is None or (matrix.is_sparse and negatives != "zero"):
        cell = _first(matrix, negative)
        fault = message("The cell in {row}, {column} is {value:g}.", **cell)
        if count > 1:
            fault = message(
                "The cell in {row}, {column} is {value:g}, one of {count:,} negative values.",
                count=count,
                **cell,
            )
        remedy = message(
            "NMF takes no negative values: set them to zero, treat them as blank or shift all "
            "values up (--negatives zero|blank|shift, or Negative values in the dashboard)."
        )
        if matrix.is_sparse:
            remedy = message(
                "NMF takes no negative values: a sparse matrix can only have them set to zero "
                "(--negatives zero, or Negative values in the dashboard)."
            )
        raise InputError(joined([fault, remedy]))
    values = matrix.values.copy()
    if negatives == "shift":
        values -= (least := np.nanmin(values))
        note = plural_message(
            "Added {shift:g} to every value, because of {count:,} negative value.",
            "Added {shift:g} to every value, because of {count:,} negative values.",
            count,
            shift=-least,
        )
    elif negatives == "zero":
        (values.data if matrix.is_sparse else values)[negative] = 0
        note = plural_message(
            "Took {count:,} negative value as zero.",
            "Took {count:,} negative values as zero.",
            count,
        )
    else:
        values[negative] = np.nan
        note = plural_message(
            "Took {count:,} negative value as blank.",
            "Took {count:,} negative values as blank.",
            count,
        )
    notes = (*matrix.notes, note)
    return replace(matrix, values=values, notes=notes, digest=digest(matrix, negatives))


def _first(matrix: NamedMatrix, faulty: Bools) -> dict[str, object]:
    place = int(faulty.argmax())
    if matrix.is_sparse:
        stored = matrix.values.tocoo()
        row, column = stored.row[place], stored.col[place]
    else:
        row, column = divmod(place, matrix.shape[1])
    return {
        "row": message("row {name}", name=_label("row", matrix.rows[row])),
        "column": message("column {name}", name=_label("column", matrix.columns[column])),
        "value": matrix.values[row, column],
    }


def _label(word: str, name: str) -> str:
    """The number of a line that has no name of its own, or else its name in quotes."""
    number = name.removeprefix(f"{word} ")
    return number if number.isdigit() and not name.isdigit() else f"'{name[:_LONGEST_NAME]}'"
