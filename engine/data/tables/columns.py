"""What each column holds: numbers, categories, dates or free text."""

import datetime
import re
from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Bools, Floats
from engine.data.tables import arrow, spelling
from engine.data.tables.arrow import Cells
from engine.data.tables.limits import MAX_CATEGORIES
from engine.data.tables.numbers import Numbers, read_numbers
from engine.data.tables.spelling import counted, quoted
from engine.data.timeline import EPOCH, Timeline

USUAL_CATEGORIES = 60  # a column with more is used only when asked for
_FEW_CATEGORIES = 10
_STRAY_SHARE = 0.2  # of cells that may be unreadable in a column of numbers
_SAMPLE = 100
_NO_NUMBER = "|".join(map(re.escape, sorted(spelling.NO_NUMBER)))
_SECONDS_A_DAY = 86_400


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "text"
    EMPTY = "empty"


@dataclass(frozen=True)
class Column:
    """`values` are NaN where a row has none. A category's are indices into `levels`."""

    name: str
    kind: Kind
    values: Floats | None = None
    levels: tuple[str, ...] = ()
    unreadable: Bools | None = None  # rows whose cell is neither a number nor a gap
    example: str = ""  # the first such cell
    left_out: str = ""  # why this is not a feature unless asked for
    problem: str = ""  # why it cannot be used as it stands
    note: str = ""  # how it was read, where that is not obvious
    timeline: Timeline | None = None


def read_column(name: str, cells: Cells) -> tuple[Column, Numbers | None]:
    """The column, and its numbers if it has any, which may need other columns to settle them."""
    present = arrow.to_mask(cells.is_valid())
    if not pa.types.is_string(cells.type):
        parsed = arrow.to_numpy(pc.cast(cells, pa.float64(), safe=False), np.float64)
        parsed = parsed if present.all() else np.where(present, parsed, np.nan)
        return Column(name, Kind.NUMBER, parsed), None
    cells = arrow.keep(cells, present)
    sample = [cell for cell in arrow.sample(cells, _SAMPLE) if not spelling.is_missing(cell)]
    numbers = None
    if 2 * sum(map(spelling.is_date, sample)) > len(sample):
        column = _dates(name, cells)
    elif len(cells) and 2 * sum(map(spelling.is_number, sample)) >= len(sample):
        numbers = read_numbers(cells)
        column = _numbers(name, cells, numbers)
    else:
        column = _words(name, cells)
    if numbers and numbers.doubt:
        doubt = replace(numbers.doubt, rows=_spread(numbers.doubt.rows, present))
        numbers = replace(numbers, doubt=doubt)
    if column.values is not None:
        values = column.values
        if not present.all():
            values = np.full(len(present), np.nan)
            values[present] = column.values
        unreadable = None if column.unreadable is None else _spread(column.unreadable, present)
        column = replace(column, values=values, unreadable=unreadable)
        numbers = numbers and replace(numbers, values=values)
    return column, numbers if column.kind is Kind.NUMBER else None


def _spread(marked: Bools, present: Bools) -> Bools:
    """Marks on the cells that are present, as marks on all rows."""
    rows = present.copy()
    rows[present] = marked
    return rows


def _numbers(name: str, cells: Cells, numbers: Numbers) -> Column:
    column = Column(name, Kind.NUMBER, numbers.values)
    if numbers.unitless:
        column = replace(column, problem=_mixed_units(name, numbers.unit, numbers.unitless))
    elif numbers.unit == "%":
        column = replace(column, note="is in percent, read as fractions (12% is 0.12)")
    elif numbers.unit:
        column = replace(column, note=f"is in {quoted(numbers.unit)}")
    unreadable = np.isnan(numbers.values)
    readable = int(np.count_nonzero(~unreadable))
    if unreadable.any():
        gaps = arrow.matches(arrow.keep(cells, unreadable), rf"[\s\p{{Z}}]*(?:{_NO_NUMBER})\s*")
        unreadable[unreadable.copy()] = ~gaps
    if not unreadable.any():
        return column if readable else Column(name, Kind.EMPTY, left_out="empty")
    strays = arrow.sample(arrow.keep(cells, unreadable), _SAMPLE)
    column = replace(column, unreadable=unreadable, example=strays[0])
    many = np.count_nonzero(unreadable) > max(2, _STRAY_SHARE * len(cells))
    commonest, count = Counter(strays).most_common(1)[0]
    is_label = count > 2 and any(map(str.isdigit, commonest))  # as in 0, 1, 2, 3+
    if many or is_label or not readable:
        words = _words(name, cells)
        is_category = words.kind is Kind.CATEGORY and len(words.levels) <= _FEW_CATEGORIES
        if not readable or (is_category and not words.left_out):
            return words
    if many:
        return replace(column, left_out=f"mixes numbers with text such as {quoted(strays[0])}")
    for stray in strays:
        if numbers.unit and spelling.unit_of(stray) not in (None, "", numbers.unit):
            return replace(column, problem=_mixed_units(name, numbers.unit, stray))
    return column


def _mixed_units(name: str, unit: str, cell: str) -> str:
    return (
        f"Column {quoted(name)} is in {quoted(unit)} but has {quoted(cell)} without it; "
        "write the same unit in every cell, or in none."
    )


def _dates(name: str, cells: Cells) -> Column:
    """Only ISO dates have values: 01/02/2024 reads two ways."""
    cells = pc.ascii_trim_whitespace(cells)
    try:
        times = pc.cast(cells, pa.timestamp("ms"))
    except pa.ArrowInvalid:
        return Column(name, Kind.DATE, left_out="dates or times, not all written like 2024-01-31")
    milliseconds = arrow.to_numpy(times, np.int64)
    earliest = int(milliseconds.argmin())
    days = (milliseconds - milliseconds[earliest]) / (1000 * _SECONDS_A_DAY)
    note = f"is read as days since {cells[earliest].as_py()}"
    line = Timeline(EPOCH + datetime.timedelta(milliseconds=int(milliseconds[earliest])))
    return Column(name, Kind.DATE, days, left_out="dates", note=note, timeline=line)


def _words(name: str, cells: Cells) -> Column:
    free_text = Column(name, Kind.TEXT, left_out=f"free text (over {MAX_CATEGORIES} values)")
    most_spellings = 4 * MAX_CATEGORIES
    if len(cells[: 4 * most_spellings].unique()) > most_spellings:
        return free_text
    encoded = cells.dictionary_encode()
    if len(encoded.dictionary) > most_spellings:
        return free_text
    indices = arrow.to_numpy(encoded.indices, np.int32)
    spellings = [spelling.tidy(text) for text in encoded.dictionary.to_pylist()]
    labels = _labels(spellings, np.bincount(indices).tolist())
    levels = tuple(sorted(set(labels) - {""}, key=lambda label: (label.casefold(), label)))
    if not levels:
        return Column(name, Kind.EMPTY, left_out="empty")
    if all(spelling.folded(level) in spelling.TRUTH for level in levels):
        truths = [spelling.TRUTH.get(spelling.folded(label), np.nan) for label in labels]
        return Column(name, Kind.NUMBER, np.array(truths)[indices], note="is 1 if true, 0 if false")
    if len(levels) > MAX_CATEGORIES:
        return free_text
    codes = np.array([levels.index(label) if label else np.nan for label in labels])[indices]
    column = Column(name, Kind.CATEGORY, codes, levels)
    rows = int(np.count_nonzero(~np.isnan(codes)))
    repeats = 2 * len(levels) <= rows or len(levels) <= min(_FEW_CATEGORIES, rows - 2)
    if len(levels) > USUAL_CATEGORIES or not repeats:
        column = replace(column, left_out=f"free text ({counted(len(levels), 'value')})")
    for typed, label in zip(spellings, labels, strict=True):
        if label and typed != label:
            return replace(column, note=f"has {quoted(typed)}, taken as {quoted(label)}")
    return column


def _labels(spellings: list[str], counts: list[int]) -> list[str]:
    """For each spelling, the commonest spelling of the same word; "" for a gap."""

    def word(text: str) -> str:
        key = spelling.folded(text)
        is_code = len(key) == 2 and key.isascii() and key != "no"  # AA, Aa and aa differ
        return text if is_code else key

    commonest: dict[str, str] = {}
    for _, text in sorted(zip(counts, spellings, strict=True), key=lambda pair: -pair[0]):
        commonest.setdefault(word(text), text)
    return ["" if t.lower() in spelling.NO_VALUE else commonest[word(t)] for t in spellings]
