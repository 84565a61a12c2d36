"""How a table is read. Every guess is a part of the `Description`, and `Overrides` can set each.

Rows and columns are numbered from 1, as a spreadsheet shows them.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

from engine.data.tables.values.dates import DATE_FORMATS
from engine.data.tables.values.labels import LABEL_FORMATS
from engine.data.tables.values.numbers import MARKS
from engine.data.tables.values.spelling import folded, quoted
from engine.errors import InputError
from engine.messages import message

Value = TypeVar("Value")
Span = tuple[int, int | None]  # the first and the last; None for as far as the table goes

EVERY_COLUMN = ""
SEPARATORS = {  # the less likely within a cell, the earlier
    ";": "semicolon",
    "\t": "tab",
    "؛": "arabic-semicolon",
    "،": "arabic-comma",
    ",": "comma",
    "|": "bar",
    " ": "blanks",
}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-32": "UTF-32",
    "cp1252": message("Windows Western"),
    "cp1256": message("Windows Arabic and Persian"),
    "cp1251": message("Windows Cyrillic"),
    "cp1250": message("Windows Central European"),
    "cp932": message("Windows Japanese"),
    "gb18030": message("Chinese"),
}


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "text"
    EMPTY = "empty"


KIND_NAMES = {
    Kind.NUMBER: message("number"),
    Kind.CATEGORY: message("category"),
    Kind.DATE: message("date"),
    Kind.TEXT: message("text"),
    Kind.EMPTY: message("empty"),
}


class Role(StrEnum):
    """Only a variable is the target or a feature without being asked for."""

    VARIABLE = "variable"
    IDENTIFIER = "identifier"
    UNCERTAINTY = "uncertainty"
    IGNORED = "ignored"


FORMATS: dict[Kind, Mapping[str, str]] = {
    Kind.NUMBER: {".": message("decimal point"), ",": message("decimal comma")},
    Kind.DATE: DATE_FORMATS,
    Kind.CATEGORY: LABEL_FORMATS,
}


@dataclass(frozen=True)
class Layout:
    """Where the table is in its file or sheet."""

    header_rows: tuple[int, ...]
    first_row: int  # of data
    columns: range
    headings: tuple[str, ...]  # one for each of `columns`, "" where the header has none
    width: int  # of a whole row, with anything beside the table


@dataclass(frozen=True)
class Field:
    """How one column is read."""

    name: str
    position: int
    kind: Kind
    format: str = ""  # one of the kind's `FORMATS`, or "" where the cells leave no choice
    missing: tuple[str, ...] = ()  # what stands for no value, beside an empty cell
    fill_down: bool = False  # whether an empty cell repeats the one above
    role: Role = Role.VARIABLE
    left_out: str = ""  # why this is no feature unless asked for
    problem: str = ""  # why it cannot be used as it stands


@dataclass(frozen=True)
class Description:
    sheet: str  # "" in a text file
    encoding: str  # "" in a workbook
    separator: str  # likewise
    layout: Layout
    last_row: int
    ends_early: bool  # whether the file has more below that
    skipped_rows: tuple[int, ...]  # totals and other summaries among the data
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Overrides:
    """The parts of a description that are given. The rest is inferred.

    The mappings go by a column's name, or by `EVERY_COLUMN`.
    """

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_rows: tuple[int, ...] | None = None
    rows: Span | None = None
    columns: Span | None = None
    skipped_rows: tuple[int, ...] | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    formats: Mapping[str, str] = field(default_factory=dict)
    missing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    fill_down: Mapping[str, bool] = field(default_factory=dict)
    roles: Mapping[str, Role] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for what, value, options in (
            ("decimal mark", self.decimal, MARKS),
            ("encoding", self.encoding, ENCODINGS),
            ("separator", self.separator, SEPARATORS),
        ):
            if value not in (None, *options):
                listed = ", ".join(map(repr, options))
                raise InputError(
                    f"The {what} cannot be {quoted(str(value))}; choose from {listed}."
                )

    @property
    def names(self) -> set[str]:
        """The columns that something is said of."""
        return {*self.kinds, *self.formats, *self.missing, *self.fill_down, *self.roles} - {
            EVERY_COLUMN
        }


def given_for(name: str, choices: Mapping[str, Value], names: list[str]) -> Value | None:
    """What one of the mappings of `Overrides` says of the column `name`, among all `names`."""
    loose = (key for key in choices if key not in names and folded(key) == folded(name))
    return choices.get(name if name in choices else next(loose, EVERY_COLUMN))


def parse_span(text: str) -> Span:
    """Read `5-120`, `5-`, `5` or, for columns, `B-D`."""
    ends = re.fullmatch(
        r"(\d{1,9}|[A-Z]{1,3}) *(?:([-–:]) *(\d{1,9}|[A-Z]{1,3})?)?", text.strip().upper()
    )
    if ends:
        first = _position(ends[1])
        last = _position(ends[3]) if ends[3] else None if ends[2] else first
        if 1 <= first <= (first if last is None else last):
            return first, last
    raise InputError(
        "{text} is no range; write one like 5-120, or B-D for columns.", text=quoted(text)
    )


def parse_rows(text: str) -> tuple[int, ...]:
    """Read `2, 7-9` or `none`."""
    if folded(text) in ("none", "0"):
        return ()
    spans = [parse_span(part) for part in text.split(",")]
    rows = [range(first, (last or first) + 1) for first, last in spans]
    if sum(map(len, rows)) > 100_000:
        raise InputError(
            "{text} lists too many rows; narrow the rows of data instead.", text=quoted(text)
        )
    return tuple(sorted({row for span in rows for row in span}))


def parse_codes(text: str) -> tuple[str, ...]:
    """Read `-99; n.r.` or `none`. A comma may be a decimal mark, so semicolons part the codes."""
    return () if folded(text) == "none" else tuple(filter(None, map(str.strip, text.split(";"))))


def column_letters(position: int) -> str:
    """A spreadsheet's name for a column: A, B, …, AA."""
    above, letter = divmod(position - 1, 26)
    return (column_letters(above) if above else "") + chr(ord("A") + letter)


def _position(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(text)))
