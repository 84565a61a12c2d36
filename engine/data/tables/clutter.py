"""What stands in a table without being data: totals, a second table, indices."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from engine.data.tables import spelling
from engine.data.tables.columns import Column, Kind
from engine.data.tables.spelling import quoted
from engine.errors import InputError

_FEWEST_SUMMED = 8  # with fewer rows above it, a row may be their sum by chance
_SUM_TOLERANCE = 1e-4  # a total is often rounded
_MOSTLY = 0.7
_SERIAL_DAYS = 20_000, 80_000  # how spreadsheets number the days from 1954 to 2119
_DATE_NAME = re.compile(r"(?:.*[ _])?(?:date|datum|fecha|تاریخ)(?:[ _].*)?")
_SUMMARY_ROWS = 8
_SUMMARY = re.compile(
    r"(?:grand |sub)?(?:totals?|sum|mean|average|avg|median|min|max|count|std|sd|stdev|summe|gesamt"
    r"|mittelwert|moyenne|totale|totaal|جمع|جمع کل|مجموع|المجموع|میانگین|итого|合计|合計):?"
)
_IDENTIFIER = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|idx|index)|unnamed: \d+|ردیف|شناسه)|.*[a-z]I[dD]|(?i:id[ _].*)"
)
UNCERTAINTY = re.compile(r"(?i)(?:.*[ _])?(?:σ|sigma|uncertainty|err|error)(?:[ _(].*)?")
_COUNTER = re.compile(
    r"(?i)#|№|n[or°º]|num|number|obs(?:ervation)?|case|row ?_?(?:names?|number|num|no)?|شماره|stt"
    r"|(?:serial|s|sl|sr|roll)\.?[ _/]?(?:no|n|number)|serial|record|subject|\.\.\.1"
)


def labelled_summaries(columns: list[Any]) -> list[int]:
    """The rows at the bottom from one labelled "Total" or the like, if no observation follows."""
    rows = len(columns[0])
    end = min(_SUMMARY_ROWS, rows // 2)
    tails = [column[rows - end :].cast(pa.string()).to_pylist() for column in columns]
    found: list[int] = []
    for offset in reversed(range(end)):
        cells = [(j, tail[offset]) for j, tail in enumerate(tails) if (tail[offset] or "").strip()]
        if not any(spelling.is_number(cell) for _, cell in cells):
            continue
        j, label = cells[0]
        above = columns[j][: rows - end + offset]
        if not _SUMMARY.fullmatch(spelling.folded(label)) or label in above[-10_000:].to_pylist():
            break
        found.insert(0, rows - end + offset)
    return found


def unlabelled_total(columns: list[Column]) -> list[int]:
    """The last row with numbers, if each of them is the sum of its column."""
    numeric = [c.values for c in columns if c.kind is Kind.NUMBER and c.values is not None]
    last = max((len(v) - 1 - int(np.isnan(v[::-1]).argmin()) for v in numeric), default=0)
    summed = [values for values in numeric if abs(values[last]) > 0]
    with np.errstate(all="ignore"):
        are_sums = all(abs(np.nansum(v[:last]) / v[last] - 1) < _SUM_TOLERANCE for v in summed)
    return [last] if are_sums and len(summed) > 1 and last >= _FEWEST_SUMMED else []


def check_one_table(columns: list[Column], first_row: int) -> None:
    """Other names below an empty row, with numbers under them, start a second table."""
    numeric = [column for column in columns if column.kind is Kind.NUMBER]
    worded = [c for c in numeric if c.unreadable is not None and c.example.strip() != c.name]
    if len(worded) < 2:
        return
    words = sum(c.unreadable.astype(np.int16) for c in worded if c.unreadable is not None)
    is_bare = np.logical_and.reduce([np.isnan(c.values) for c in numeric if c.values is not None])
    is_names = is_bare & (words > 1)
    starts = np.flatnonzero(is_bare[:-2] & is_names[1:-1] & ~is_bare[2:])
    if len(starts):
        raise InputError(
            f"Row {first_row + starts[0] + 1} starts a second table, with names such as "
            f"{quoted(worded[-1].example)}; keep one table in a file or sheet."
        )


def judged(column: Column, unnamed_first: bool) -> Column:
    """With a reason to leave the column out, if it numbers rows or days or is mostly empty."""
    if column.values is None or column.left_out:
        return column
    if column.kind is Kind.NUMBER and UNCERTAINTY.fullmatch(column.name):
        return replace(column, left_out="an uncertainty")
    is_identifier = _IDENTIFIER.fullmatch(column.name)
    if column.kind is Kind.NUMBER and (
        unnamed_first or is_identifier or _COUNTER.fullmatch(spelling.folded(column.name))
    ):
        values = column.values[np.isfinite(column.values)]
        ordered = np.sort(values)
        steps = np.diff(ordered)
        # A price index is no row index, and a column named "number" may well count things.
        is_measure = column.name.lower().endswith("index") and len(column.name) > len("index")
        if (values == np.floor(values)).all() and (
            (steps == 1).all()
            or (unnamed_first and steps.all())
            or (is_identifier and not is_measure)
        ):
            return replace(column, left_out="an index or identifier")
    if _DATE_NAME.fullmatch(spelling.folded(column.name)) and column.kind is Kind.NUMBER:
        earliest, latest = _SERIAL_DAYS
        if not ((column.values < earliest) | (column.values > latest)).any():
            return replace(column, kind=Kind.DATE, left_out="dates")
    if len(column.values) > _SUMMARY_ROWS and np.isnan(column.values).mean() > _MOSTLY:
        return replace(column, left_out="mostly empty")
    return column
