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
from engine.messages import message

_SECONDS = [(datetime.datetime(year, 1, 1) - EPOCH).total_seconds() for year in (2, 9999)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Column(Field):
    """`values` are NaN where a row has none. A category's are indices into `levels`."""

    cells: Cells
    values: Floats | None = None
    levels: tuple[str, ...] = ()
    timeline: Timeline | None = None
    unreadable: Bools | None = None  # rows whose cell is neither a value nor a gap
    notes: tuple[str, ...] = ()  # sentences on how it was read, where that is not obvious


def read_column(field: Field, cells: Cells) -> Column:
    column = Column(**{part.name: getattr(field, part.name) for part in fields(Field)}, cells=cells)
    if field.fill_down:
        cells = cells.filled_down()
        note = message(
            "Column {name} has empty cells, taken to repeat the one above.", name=quoted(field.name)
        )
        column = replace(column, notes=(note,))
    if field.kind is Kind.NUMBER:
        return _numbers(column, cells)
    if field.kind is Kind.DATE:
        return _dates(column, cells.as_texts())
    if field.kind is Kind.CATEGORY:
        labels = read_labels(cells, field.format, field.missing)
        if labels.merged:
            written, taken = map(quoted, labels.merged)
            note = message(
                "Column {name} has {written}, taken as {taken}.",
                name=quoted(field.name),
                written=written,
                taken=taken,
            )
            column = replace(column, notes=(*column.notes, note))
        return replace(column, values=labels.codes, levels=labels.levels)
    return column


def _numbers(column: Column, cells: Cells) -> Column:
    values, notes = cells.as_numbers(column.format), list(column.notes)
    name, unreadable = quoted(column.name), None
    if len(cells.texts):
        unreadable, parsed = cells.unreadable(values, column.missing), cells.parsed
        if parsed.unit == "%":
            notes.append(
                message("Column {name} is in percent, read as fractions (12% is 0.12).", name=name)
            )
        elif parsed.unit:
            notes.append(
                message("Column {name} is in {unit}.", name=name, unit=quoted(parsed.unit))
            )
        elif parsed.has_truths:
            notes.append(message("Column {name} is 1 if true, 0 if false.", name=name))
        elif parsed.doubt and column.format not in parsed.doubt.example:
            whole = parsed.doubt.example.replace(",", "").replace(".", "")
            notes.append(
                message(
                    "Column {name} has {example}, read as {whole}.",
                    name=name,
                    example=quoted(parsed.doubt.example),
                    whole=whole,
                )
            )
    if column.missing:
        codes = read_numbers(arrow.from_list(list(column.missing))).values
        if (is_code := np.isin(values, codes)).any():
            used = [spelling.numeral(code) for code in np.unique(values[is_code])]
            notes.append(
                message(
                    "Column {name} has {codes}, taken as a code for a missing value.",
                    name=name,
                    codes=listed(used),
                )
            )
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
    name, start = quoted(column.name), line.text(0)
    if line.calendar == "clock":
        note = message("Column {name} is read as minutes since {start}.", name=name, start=start)
    elif line.calendar == "jalali":
        note = message(
            "Column {name} is read as days since {start} (Jalali).", name=name, start=start
        )
    else:
        note = message("Column {name} is read as days since {start}.", name=name, start=start)
    return replace(
        column,
        values=(seconds - earliest) / line.step.total_seconds(),
        timeline=line,
        unreadable=cells.unreadable(seconds, column.missing),
        notes=(*column.notes, note),
    )
