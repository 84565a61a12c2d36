"""The second stage: a column's cells, read as its field says. Nothing here guesses."""

import datetime
from dataclasses import dataclass, fields, replace

import numpy as np

from engine.arrays import Bools, Floats
from engine.data.tables.description import Field, Kind
from engine.data.tables.values import arrow, spelling
from engine.data.tables.values.cells import Cells
from engine.data.tables.values.dates import CLOCKS, DAY, read_dates
from engine.data.tables.values.labels import read_labels
from engine.data.tables.values.numbers import read_numbers
from engine.data.tables.values.spelling import listed, quoted
from engine.data.timeline import EPOCH, Calendar, Timeline

_SECONDS = [(datetime.datetime(year, 1, 1) - EPOCH).total_seconds() for year in (2, 9999)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Column(Field):
    """`values` are NaN where a row has none. A category's are indices into `levels`."""

    cells: Cells
    values: Floats | None = None
    levels: tuple[str, ...] = ()
    timeline: Timeline | None = None
    unreadable: Bools | None = None  # rows whose cell is neither a value nor a gap
    notes: tuple[str, ...] = ()  # how it was read, where that is not obvious


def read_column(field: Field, cells: Cells) -> Column:
    column = Column(**{part.name: getattr(field, part.name) for part in fields(Field)}, cells=cells)
    if field.fill_down:
        cells = cells.filled_down()
        column = replace(column, notes=("has empty cells, taken to repeat the one above",))
    if field.kind is Kind.NUMBER:
        return _numbers(column, cells)
    if field.kind is Kind.DATE:
        return _dates(column, cells.as_texts())
    if field.kind is Kind.CATEGORY:
        labels = read_labels(cells, field.format, field.missing)
        merged = (
            ["has {}, taken as {}".format(*map(quoted, labels.merged))] if labels.merged else []
        )
        return replace(
            column, values=labels.codes, levels=labels.levels, notes=(*column.notes, *merged)
        )
    return column


def _numbers(column: Column, cells: Cells) -> Column:
    values, notes = cells.as_numbers(column.format), list(column.notes)
    unreadable = None
    if len(cells.texts):
        unreadable, parsed = cells.unreadable(values, column.missing), cells.parsed
        if parsed.unit == "%":
            notes.append("is in percent, read as fractions (12% is 0.12)")
        elif parsed.unit:
            notes.append(f"is in {quoted(parsed.unit)}")
        elif parsed.has_truths:
            notes.append("is 1 if true, 0 if false")
        elif parsed.doubt and column.format not in parsed.doubt.example:
            whole = parsed.doubt.example.replace(",", "").replace(".", "")
            notes.append(f"has {quoted(parsed.doubt.example)}, read as {whole}")
    if column.missing:
        codes = read_numbers(arrow.from_list(list(column.missing))).values
        if (is_code := np.isin(values, codes)).any():
            used = [spelling.numeral(code) for code in np.unique(values[is_code])]
            notes.append(f"has {listed(used)}, taken as a code for a missing value")
            values = np.where(is_code, np.nan, values)
    return replace(column, values=values, unreadable=unreadable, notes=tuple(notes))


def _dates(column: Column, cells: Cells) -> Column:
    seconds = cells.spread(read_dates(cells.texts, column.format), np.full(len(cells), np.nan))
    seconds[(seconds < _SECONDS[0]) | (seconds > _SECONDS[1])] = np.nan
    if column.missing:
        seconds[cells.matching(spelling.any_of(column.missing))] = np.nan
    known = seconds[~np.isnan(seconds)]
    earliest, span = (known.min(), np.ptp(known)) if len(known) else (0, 0)
    calendar: Calendar = "jalali" if column.format == "jalali" else "gregorian"
    line = Timeline(
        EPOCH + datetime.timedelta(seconds=float(earliest)),
        "clock" if column.format in CLOCKS else calendar,
        overnight=bool(column.format == "running-clock" and span < DAY),
    )
    note = f"is read as {line.unit} since {line.text(0)}" + " (Jalali)" * (calendar == "jalali")
    return replace(
        column,
        values=(seconds - earliest) / line.step.total_seconds(),
        timeline=line,
        unreadable=cells.unreadable(seconds, column.missing),
        notes=(*column.notes, note),
    )
