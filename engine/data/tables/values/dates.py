"""A column of dates or clock times as seconds.

Each cell is cut into its day and its time. Few of either differ, and only those are parsed.
"""

import datetime
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats
from engine.data.tables.values import arrow, spelling
from engine.data.tables.values.arrow import Texts
from engine.data.tables.values.numbers import in_ascii
from engine.data.timeline import EPOCH, JALALI_YEARS
from engine.messages import message

DATE_FORMATS = {
    "year-first": message("year first, as in 2024-11-13"),
    "day-first": message("day first, as in 13/11/2024"),
    "month-first": message("month first, as in 11/13/2024"),
    "jalali": message("Jalali, as in 1403/08/23"),
    "spreadsheet": message("a spreadsheet's day numbers"),
    "clock": message("time of day, as in 14:30"),
    "running-clock": message("a clock that runs on past midnight"),
    "stopwatch": message("minutes and seconds, as in 2:05.3"),
}
CLOCKS = ("clock", "running-clock", "stopwatch")
DAY = 86_400

_YEAR_FIRST = ("%Y %m %d", "%Y %m", "%m %Y")
_NAMED = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%Y %b")
_PATTERNS = {
    "year-first": (*_YEAR_FIRST, *_NAMED, "%y %m %d", "%y %b %d", "%y %b", "%b %y"),
    "day-first": ("%d %m %Y", *_YEAR_FIRST, *_NAMED, "%d %m %y", "%d %b %y", "%d %b"),
    "month-first": ("%m %d %Y", *_YEAR_FIRST, *_NAMED, "%m %d %y", "%b %d %y", "%b %d"),
    "jalali": (*_YEAR_FIRST, "%d %m %Y", *_NAMED, "%y %m %d"),
}
_RESPELLINGS = (
    (r"^(\d{4})(\d\d)(\d\d)?$", r"\1 \2 \3"),
    (r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b", ""),
    (r"(?<=\d{4})m(?=\d)|[-/.,:\s年月日]+|(?<=\d)(?=[a-z])|(?<=[a-pr-z])(?=\d)", " "),
    (r"\b([a-z]{3})[a-z]+", r"\1"),
)
_QUARTER = re.compile(r"q([1-4])")
_COMPACT_TIME = r"^(\d{8})T?(\d\d)(\d\d)(\d\d)?(Z?)$"
_TIME_OF_DAY = r"(?s)[T\s,]*\d+:\d\d.*"
_TIME = re.compile(
    r"(\d{1,4})[:.]([0-5]\d)(?:[:.]([0-5]\d))?([.,]\d+)? ?(?:([ap])\.?m\.?)? ?"
    r"(?:z|utc|gmt)? ?([+-]\d\d(?::?\d\d)?)?"
)
_LATEST_SHORT_YEAR = 2040  # 41 is 1941
_SPREADSHEET_EPOCH = (datetime.datetime(1899, 12, 30) - EPOCH).days


def read_dates(cells: Texts, format: str) -> Floats:
    """Seconds from 1970, or for a clock from midnight; NaN where a cell does not fit `format`."""
    cells = pc.utf8_trim_whitespace(cells)
    if format == "spreadsheet":
        return np.round(_each(cells, lambda days: (float(days) + _SPREADSHEET_EPOCH) * DAY))
    if format in CLOCKS:
        seconds = _each(cells, lambda text: _time(text, format == "stopwatch"))
        if format == "running-clock" and (known := ~np.isnan(seconds)).any():
            seconds[known] += DAY * np.cumsum(np.diff(seconds[known], prepend=0) < -DAY / 2)
        return seconds
    if format != "jalali":
        for zone in None, "UTC":  # Arrow is many times as fast, but reads only ISO 8601
            with suppress(pa.ArrowInvalid):
                ticks = arrow.to_numpy(pc.cast(cells, pa.timestamp("us", zone)), np.int64)
                return np.asarray(ticks / 1e6)
    cells = pc.replace_substring_regex(cells, _COMPACT_TIME, r"\1 \2:\3:\4")
    cells = in_ascii(cells)
    days = pc.replace_substring_regex(cells, _TIME_OF_DAY, "", max_replacements=1)
    times = arrow.after(cells, days)
    return _each(days, _day_reader(format)) + _each(
        times, lambda t: _time(t.strip("t ,:") or "0:00")
    )


def _each(cells: Texts, read: Callable[[str], float]) -> Floats:
    texts, indices = arrow.distinct(cells)
    seconds = np.full(len(texts), np.nan)
    for index, text in enumerate(texts):
        with suppress(ValueError, OverflowError):
            seconds[index] = read(spelling.plain(text).lower())
    return seconds[indices]


def _day_reader(format: str) -> Callable[[str], float]:
    patterns = _PATTERNS[format]
    calendar: Any = datetime.datetime
    months: dict[str, str] = {}
    if format == "jalali":
        import jdatetime

        calendar = jdatetime.datetime
        months = dict(zip(calendar.j_months_fa, calendar.j_months_short_en, strict=True))

    def read(text: str) -> float:
        for old, new in _RESPELLINGS:
            text = re.sub(old, new, text)
        text = _QUARTER.sub(lambda quarter: str(3 * int(quarter[1]) - 2), text)
        words = (
            [months.get(spelling.folded(w), w) for w in text.split()] if months else text.split()
        )
        for pattern in (p for p in patterns if p.count("%") == len(words)):
            # A day with no year is put in a leap year, so that 29 February exists.
            year = [] if "%y" in pattern.lower() else ["2000"]
            with suppress(ValueError):
                day = calendar.strptime(" ".join(words + year), pattern + " %Y" * len(year))
                if format == "jalali":
                    return _seconds(day.togregorian()) if day.year in JALALI_YEARS else np.nan
                if "%y" in pattern and day.year > _LATEST_SHORT_YEAR:
                    day = day.replace(year=day.year - 100)
                return _seconds(day)
        return np.nan

    return read


def _seconds(moment: datetime.datetime) -> float:
    return (moment - EPOCH).total_seconds()


def _time(text: str, stopwatch: bool = False) -> float:
    """Hours may pass 24, as in a duration, which `datetime.time` does not allow."""
    if not (parts := _TIME.fullmatch(text)):
        return np.nan
    first, second, third, fraction, half, zone = parts.groups("")
    hours = int(first) % 12 + 12 * (half == "p") if half else int(first)
    seconds = 60 * hours + int(second)
    if third or not stopwatch:
        seconds = 60 * seconds + int(third or 0)
    if zone:
        seconds += int(datetime.datetime.fromisoformat(f"1970-01-01T00:00{zone}").timestamp())
    return seconds + float("0" + fraction.replace(",", "."))
