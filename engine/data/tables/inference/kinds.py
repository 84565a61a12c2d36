"""What a column holds, and in which format."""

import re
from collections import Counter

import numpy as np

from engine.arrays import Floats
from engine.data.tables.description import Kind
from engine.data.tables.limits import MAX_CATEGORIES
from engine.data.tables.values import arrow, labels, spelling
from engine.data.tables.values.arrow import Texts
from engine.data.tables.values.cells import Cells
from engine.data.tables.values.dates import DAY, read_dates
from engine.data.tables.values.spelling import quoted
from engine.data.timeline import EPOCH, Timeline
from engine.messages import message

FEW_LEVELS = 10
STRAY_SHARE = 0.2  # of cells that may be words in a column of numbers
_SAMPLE = 100
_DATE_NAME = re.compile(r"(?:.*[ _])?(?:date|datum|fecha|month|period|yyyymm|تاریخ)(?:[ _].*)?")
_SERIAL_DAYS = 20_000, 80_000  # how spreadsheets number the days from 1954 to 2119
_PACKED_DATE = re.compile(r"(?:1[3489]|20)\d\d[01]\d[0-3]\d(?:\d{4}|\d{6})?|(?:19|20)\d\d[01]\d")
_JALALI_YEAR = re.compile(r"(?:^|(?<![\d:.]))1[34]\d\d|\.1[34]\d\d\b")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")
_ORDERS = ("year-first", "day-first", "month-first")
_CHROMOSOME = re.compile("[XYZW]|MT")


def guess_kind(name: str, cells: Cells) -> Kind:
    sample = cells.sample()
    if not sample and not len(cells.texts):
        return Kind.EMPTY
    if _looks_like_dates(name, cells, sample) and date_format(cells)[0]:
        return Kind.DATE
    if not len(cells.texts):
        return Kind.NUMBER
    numbers = [c for c in sample if spelling.is_value(c) and not spelling.is_date(c)]
    has_numbers = 2 * len(numbers) >= len(sample) or len(set(numbers)) > 2 * len(
        {*sample} - {*numbers}
    )
    if has_numbers and _are_measured(cells):
        return Kind.NUMBER
    words = labels.spellings(cells)
    if words is None:
        return Kind.TEXT
    levels = {*map(spelling.folded, {*words} - {"", *labels.gaps(words)})}
    if all(level in spelling.NO_NUMBER for level in levels) and len(levels) < 2:
        return Kind.EMPTY
    return Kind.CATEGORY if len(levels) <= MAX_CATEGORIES else Kind.TEXT


def _are_measured(cells: Cells) -> bool:
    """Whether the numbers in a column measure something, rather than name levels beside words."""
    values = cells.as_numbers(".")
    known = values[~np.isnan(values)]
    strays = cells[np.flatnonzero(cells.unreadable(values))]
    words = Counter(word.strip() for word in strays.sample() if not spelling.is_bound(word))
    if not len(known) or not words:
        return bool(len(known))
    levels = np.unique(known)
    count, rows = len(levels) + len(words), len(known) + len(strays)
    if all(map(_CHROMOSOME.fullmatch, words)):
        return not (2 * count <= rows and np.array_equal(levels, np.arange(len(levels)) + 1))
    # As in 0, 1, 2, 3+ and in 1a, 1b, 2a.
    are_labels = sum(n for word, n in words.items() if any(map(str.isdigit, word))) > 2
    are_many = len(strays) > max(2, STRAY_SHARE * len(cells)) and 2 * count <= rows
    are_few = count <= min(FEW_LEVELS, rows - 2) and (levels == levels.round()).all()
    return not (are_few and (are_labels or are_many))


def _looks_like_dates(name: str, cells: Cells, sample: list[str]) -> bool:
    is_named = bool(_DATE_NAME.fullmatch(spelling.folded(name)))
    if _are_packed_dates(sample, is_named) or (is_named and _are_day_numbers(cells)):
        return True
    if not len(cells.texts):
        return False
    seasons = [_SEASON.fullmatch(cell) for cell in sample]  # 2005-06 is no June before 2006-07
    if len(set(sample)) > 1 and all(s and (int(s[1]) + 1) % 100 == int(s[2]) for s in seasons):
        return False
    return 2 * sum(map(spelling.is_date, sample)) > len(sample)


def _are_packed_dates(sample: list[str], is_named: bool) -> bool:
    """Such as 20241101 and 202411."""
    values = (spelling.plain(cell) for cell in sample if spelling.is_value(cell))
    if not all(map(_PACKED_DATE.fullmatch, values)):
        return False
    digits = sorted({*map(spelling.plain, filter(spelling.is_value, sample))})
    # One number in ten could pass for a month, so it takes several, and more if they are short.
    if not digits or not (is_named or len(digits) + len(digits[0]) > 11):
        return False
    format = "jalali" if digits[0] < "15" else "year-first"
    return not np.isnan(read_dates(arrow.from_list(digits), format)).any()


def _are_day_numbers(cells: Cells) -> bool:
    days = cells.as_numbers(".")
    are_days = (_SERIAL_DAYS[0] <= days) & (days <= _SERIAL_DAYS[1])
    return bool((are_days | np.isnan(days)).all() and 2 * are_days.sum() > cells.filled.sum())


def date_format(cells: Cells, name: str = "") -> tuple[str, str]:
    """The format that fits most cells, or "" if none does; and a message if another fits too."""
    sample = [*filter(spelling.is_value, cells.written(slice(_SAMPLE))), *cells.sample()]
    if not any(map(spelling.is_date, sample)) and _are_day_numbers(cells):
        return "spreadsheet", ""
    texts = arrow.from_list(sample)
    is_jalali = 2 * sum(bool(_JALALI_YEAR.search(spelling.plain(c))) for c in sample) > len(sample)
    readings = _fitting(texts, ("jalali",) * is_jalali) or _fitting(texts, (*_ORDERS, "clock"))
    if _differ(readings, "day-first", "month-first"):  # some other row may settle it
        texts = cells.as_texts().texts
        readings = _fitting(texts, _ORDERS) or readings
    if not readings:
        return "", ""
    if list(readings) == ["clock"]:
        return _clock_format(sample), ""
    readings.pop("clock", None)
    if all(cell.count(".") == 2 for cell in sample[:3]) and "day-first" in readings:
        readings.pop("month-first", None)  # nobody puts the month first between points
    usual, *rivals = readings
    # 13/11/24 seldom has its year first, and Nov-24 seldom lacks one.
    has_day = len(re.findall(r"\d+|[^\W\d]+", sample[0])) > 2
    if has_day and usual == "year-first" and rivals and _differ(readings, usual, rivals[-1]):
        usual, *rivals = *rivals, usual
    for rival in (rival for rival in rivals if _differ(readings, usual, rival)):
        is_swap = "year-first" not in (usual, rival)
        if is_swap or 4 * _step(readings[rival]) < _step(readings[usual]):
            row = int(np.nanargmax(np.abs(readings[usual] - readings[rival]) > 0))
            either, other = (
                Timeline(EPOCH).text(np.nan_to_num(readings[f][row]) / DAY) for f in (usual, rival)
            )
            return usual, message(
                "{cell} in column {name} could be {either} or {other}; say whether the "
                "day, the month or the year comes first (--format {usual} or {rival}, or "
                "Format in the import step).",
                cell=quoted(texts[row].as_py()),
                name=quoted(name),
                either=either,
                other=other,
                usual=usual,
                rival=rival,
            )
    return usual, ""


def _fitting(texts: Texts, formats: tuple[str, ...]) -> dict[str, Floats]:
    """The readings of those formats that no other outdoes, if they read most of the cells."""
    readings = {format: read_dates(texts, format) for format in formats}
    read = {format: ~np.isnan(seconds) for format, seconds in readings.items()}
    most = max((fits.sum() for fits in read.values()), default=0)
    best = [format for format in formats if read[format].sum() == most and 4 * most > len(texts)]
    for one, other in _ORDERS[1:], _ORDERS[:0:-1]:
        if one in best and other not in best and (read[other] & ~read[one]).any():
            best.append(other)  # the column has dates of both orders
    return {format: readings[format] for format in best}


def _differ(readings: dict[str, Floats], one: str, other: str) -> bool:
    if one not in readings or other not in readings:
        return False
    return not np.array_equal(readings[one], readings[other], equal_nan=True)


def _step(seconds: Floats) -> float:
    steps = np.abs(np.diff(seconds[~np.isnan(seconds)]))
    return float(np.median(steps[steps > 0])) if steps.any() else 0


def _clock_format(sample: list[str]) -> str:
    pairs = [re.fullmatch(r"(\d+):\d\d([.,]\d+)?", spelling.plain(cell)) for cell in sample]
    return (
        "stopwatch" if any(pair and (pair[2] or int(pair[1]) > 24) for pair in pairs) else "clock"
    )


def runs_past_midnight(cells: Cells) -> bool:
    """Whether a clock only ever goes forward, but for passing midnight."""
    seconds = read_dates(cells.as_texts().texts, "clock")
    steps = np.diff(seconds[~np.isnan(seconds)])
    return bool((steps < 0).any() and (steps % DAY < DAY / 2).all())


def number_format(
    name: str, cells: Cells, decimal: str | None, shown: set[str], separator: str
) -> tuple[str, str]:
    """The decimal mark, and a message if cells such as 1,234 stay in doubt.

    The column's own cells decide, else `decimal`, else the marks `shown` in the rest of the table,
    else what is usual with the separator.
    """
    if not len(cells.texts):
        return "", ""
    numbers = cells.parsed
    if len(numbers.marks) == 1 or not numbers.doubt:
        return min(numbers.marks, default=""), ""
    marks = {decimal} if decimal else shown
    example = numbers.doubt.example
    is_usual = separator == "," or (separator != ";" and "." in example)
    if not marks and is_usual and not (numbers.doubt.likely_grouped and "." in example):
        marks = {"."}
    if len(marks) == 1:
        return min(marks), ""
    small = float(example.replace(",", "."))
    return "", message(
        "{cell} in column {name} could be {small:g} or {large:g}; say whether the decimal "
        "mark is a point or a comma (--decimal, or Decimal mark in the import step).",
        cell=quoted(example),
        name=quoted(name),
        small=small,
        large=1000 * small,
    )


def mixed_units(name: str, cells: Cells) -> str:
    """A message if the column's numbers are not all in one unit."""
    if not len(cells.texts) or not (unit := cells.parsed.unit):
        return ""
    strays = cells[np.flatnonzero(cells.unreadable(cells.as_numbers(".")))].sample()
    others = (cell for cell in strays if spelling.unit_of(cell) not in (None, "", unit))
    if not (other := cells.parsed.unitless or next(others, "")):
        return ""
    return message(
        "Column {name} is in {unit} but has {other} without it; write the same unit in "
        "every cell, or in none.",
        name=quoted(name),
        unit=quoted(unit),
        other=quoted(other),
    )


def is_grouped(cells: Cells) -> bool:
    """Whether each label is written once, above the empty cells of its group."""
    filled = cells.filled
    if not filled[0] or not 2 <= filled.sum() <= 0.6 * len(cells):
        return False
    starts = np.flatnonzero(filled)
    return bool(2 * np.count_nonzero(np.diff(starts, append=len(cells)) > 1) > len(starts))
