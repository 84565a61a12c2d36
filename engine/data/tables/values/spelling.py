"""How single cells are written: numbers, gaps, dates and names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

NO_VALUE = frozenset(
    {"", "?", "-", "--", "–", "—", "؟", ".", "..", "na", "n/a", "n.a.", "<na>", "nan", "null"}
    | {"\\n", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
# Among words, these may be categories of their own.
NO_NUMBER = NO_VALUE | {
    "none",
    "missing",
    "unknown",
    "nd",
    "n.d.",
    "...",
    "…",
    ":",
    "*",
    "**",
    "***",
    "****",
}
TRUTH = {"true": "1", "false": "0"}
CURRENCY = "[A-Z]{0,2}[$¢£¤¥₠-₿﷼]"
INFINITY = "[+-]?(?:inf|infinity|∞)"

_SIGNS = dict.fromkeys("−–‒‐", "-") | {"٫": ".", "٬": ",", "،": ",", "٪": "%", "’": "'"}
_FULL_WIDTH = range(0xFF01, 0xFF5F)
# Nothing tells one Windows code page from another by a £, ¥ or € alone, so they may come as these.
_SIGNS |= dict.fromkeys("ŁЈ｣", "£") | dict.fromkeys("ĄҐ･", "¥") | {"Ђ": "€"}
_MONTH = (
    r"(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
    r"|فروردین|اردیبهشت|خرداد|تیر|مرداد|شهریور|مهر|آبان|آذر|دی|بهمن|اسفند)"
)
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:\d{1,4}([-/.]) ?\d\d?\1 ?(?:\d{4}|\d\d?)|\d{4}[-m]\d\d?|(?:1[349]|20)\d\d/[01]\d"
    r"|\d\d?[-/]\d{4}|\d{8}(?=[t ]\d)"
    r"|\d{4}[-: ]?q[1-4]|q[1-4][- ]\d{4}|\d{4}年\d\d?月(?:\d\d?日)?|\d{1,4}:\d\d.*"
    rf"|(?:\d{{1,4}}(?:st|nd|rd|th)?[-/. ]*)?{_MONTH}(?:[-/., ]*\d{{1,4}}(?:st|nd|rd|th)?){{1,2}}"
    rf"|\d{{1,4}}[- ]{_MONTH})(?:(?:,? +|t)\d.*)?",
    re.IGNORECASE,
)
_PERSIAN_FRACTION = re.compile(r"-?[۰-۹٠-٩٬,]+/[۰-۹٠-٩]+")
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_ARABIC_TO_PERSIAN = str.maketrans("يك", "یک")
_QUOTED_LENGTH = 40
_NAMES_LISTED = 12
_LONGEST_NUMBER = 500
_LONGEST_DATE = 60
_BARE = re.compile(r"-?\d+(?:\.\d+)?")


def number_pattern(mark: str) -> str:
    """A number in ASCII with this decimal mark, perhaps grouped by thousands or by lakhs."""
    point, group = re.escape(mark), re.escape("," if mark == "." else ".")
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:[ ']\d{{3}})+)"
    if mark == ".":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"
    ungrouped = rf"(?:\d+(?:{point}\d*)?|{point}\d+)(?:e[+-]?\d+)?"
    return rf"[+-]?(?:(?:{grouped})(?:{point}\d*)?|{ungrouped})"


_NUMBER_WITH_UNIT = re.compile(
    rf"[(+-]?(?:(?P<before>{CURRENCY}|%) ?)?\(?(?i:{number_pattern('.')}|{number_pattern(',')})"
    r" ?(?P<after>[^\d\s()+.,;|:/_-][^\d\s(),;|]{0,5})?[)-]?"
    rf"|(?i:{INFINITY})"
)


def plain_character(character: str) -> str:
    """What a character within a number stands for in ASCII."""
    if character.isdecimal():
        return str(int(character))
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cf", "Cc"):
        return ""
    if ord(character) in _FULL_WIDTH:
        return unicodedata.normalize("NFKC", character)
    return _SIGNS.get(character, character)


def plain(cell: str) -> str:
    return (cell if cell.isascii() else "".join(map(plain_character, cell))).strip(" \t\0")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in NO_NUMBER


def is_date(cell: str) -> bool:
    return bool(
        len(cell) < _LONGEST_DATE and _DATE.fullmatch(plain(cell).translate(_ARABIC_TO_PERSIAN))
    )


def is_persian_fraction(cell: str) -> bool:
    """In Iran the decimal mark is often typed as a slash."""
    return bool(_PERSIAN_FRACTION.fullmatch(cell.strip()))


def unit_of(cell: str) -> str | None:
    """The unit beside a number ("" for a bare one), or None if this does not look like a number."""
    if is_persian_fraction(cell):
        return ""
    found = _NUMBER_WITH_UNIT.fullmatch(plain(cell)) if len(cell) < _LONGEST_NUMBER else None
    return (found["before"] or found["after"] or "") if found else None


def is_number(cell: str) -> bool:
    return bool(_BARE.fullmatch(cell)) or (unit_of(cell) is not None and not is_date(cell))


def is_bound(cell: str) -> bool:
    """A measurement beyond an instrument's range, such as <5."""
    bound = cell.strip().lstrip("<>≤≥=")
    return bound != cell.strip() and (is_number(bound) or bound.strip() in ("LOD", "LOQ", "DL"))


def is_value(cell: str) -> bool:
    """Whether a cell holds a number, a date or the like, rather than a name."""
    return is_number(cell) or is_date(cell) or is_bound(cell) or cell.strip().lower() in TRUTH


def is_garbled(cell: str) -> bool:
    """Whether a cell is made of digits and marks, as a number or a mistyped one is."""
    return bool(re.fullmatch(r"[-+.]?\d[\d\s.,;:'-]*", cell.strip()))


def any_of(words: Iterable[str]) -> str:
    """A pattern, in the syntax of Arrow, for exactly these words."""
    return "|".join("".join(rf"\x{{{ord(letter):x}}}" for letter in word) for word in sorted(words))


def numeral(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def tidy(text: str) -> str:
    """A name or label as it is shown: on one line, without invisible characters."""
    return " ".join(unicodedata.normalize("NFC", _CONTROLS.sub("", text)).split())


def folded(text: str) -> str:
    """Equal for the ways in which people type the same word."""
    text = unicodedata.normalize("NFKC", tidy(text)).casefold().translate(_ARABIC_TO_PERSIAN)
    return "".join(map(plain_character, text)).removesuffix(".")


def quoted(text: str) -> str:
    """Users' text, cut short, for a message."""
    text = tidy(text[: 10 * _QUOTED_LENGTH])
    return f"'{text[:_QUOTED_LENGTH]}…'" if len(text) > _QUOTED_LENGTH else f"'{text}'"


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:_NAMES_LISTED])) + ", …" * (len(names) > _NAMES_LISTED)
