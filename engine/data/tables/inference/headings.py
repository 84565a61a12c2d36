"""The names that the rows of a header give, and headers that consist of numbers."""

import math
import re
from collections import Counter
from itertools import accumulate, pairwise

from engine.data.tables.files.source import Row
from engine.data.tables.values.spelling import is_date, is_missing, is_value, plain, tidy

YEARS = range(1300, 2101)  # of the Jalali and the Gregorian calendar
_NUMERAL = re.compile(r"-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_COMMENT_MARK = re.compile(r"^(?:#+|//) (?!of )")
_UNIT = re.compile(
    r"[(\[].*[)\]]|\S*[/%°^$€£¥Ω²³]\S*|[A-Z]{3}|-|in .*|.{60,}"
    r"|[pnuµμmcdhkMG]?(?:[smglLAVKNJWCFT]|Hz|Pa|mol|bar|eV|Wh|[Oo]hm|cal)[23]?|h|hr|min|sec|ft|in|lbs?"
    r"|(?i:(?:second|minute|hour|day|year|count|met(?:er|re)|degree|volt|dollar|euro|unit)s"
    r"|count|deg ?[CF]?|rad|pp[mb]|rpm|mph|dB|percent|text|string|int|float|double|[ymd-]{8,})"
)
_SMALL_WORDS = frozenset({"of", "the", "by", "from", "and", "for", "with", "is", "are", "on"})
_SURELY_EVEN = 5  # so many evenly spaced numbers are no chance
_SURELY_ORDERED = 10


def names(header: list[Row], body: list[Row], spaced: bool) -> Row:
    """One name for each column. A group's name is added only where columns would share one."""
    if not any(header):
        return []
    aligned = [_aligned(row, body, spaced) for row in header]
    *upper, lowest = (row + [""] * (max(map(len, aligned)) - len(row)) for row in aligned)
    # The name of a group is written once, above its first column.
    groups = [list(accumulate(row, _own_or_left)) for row in upper]
    counts = Counter(lowest)
    named = []
    for j, own in enumerate(lowest):
        parts = [row[j] for row in (groups if own else upper)]
        is_member = any(row[j] and row.count(row[j]) > 1 for row in groups)
        stands_alone = is_member and counts[own] == 1 and own[:1].isalnum()
        named.append(own if stands_alone else " ".join(dict.fromkeys(filter(None, [*parts, own]))))
    return named


def is_complete(row: Row, numeric: list[int]) -> bool:
    """Whether the row alone names each column of numbers. An index needs no name."""
    named = ["".join(row[j : j + 1]) for j in numeric if j]
    return all(named) and len(set(named)) == len(named)


def are_units(row: Row) -> bool:
    """Whether a row gives the units or the types of the names above it."""
    cells = [cell for cell in row if cell]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells)


def is_prose(words: Row) -> bool:
    """Whether the words of a comment make a phrase, rather than names."""
    is_sentence = len(words) > 2 and re.fullmatch(
        r"[A-Z][a-z]{2,}(?: [a-z]{2,})+\.?", " ".join(words)
    )
    has_detail = any(": " in f"{word} " for word in words) or sum(map(is_value, words)) == 1
    return bool(is_sentence or has_detail or _SMALL_WORDS.intersection(words))


def has_words(row: Row) -> bool:
    return any(cell and not is_value(cell) for cell in row)


def is_year(cell: str) -> bool:
    return cell.isdecimal() and len(cell) == 4 and int(cell) in YEARS


def are_numbers(row: Row, following: list[Row], numeric: list[int]) -> bool:
    """Whether a row of values is a header: dates, years, wavelengths or pandas' 0, 1, 2, above
    rows that are nothing of the kind."""
    used = [j for j in numeric if j < len(row) and not is_missing(row[j])]
    cells = [row[j] for j in used]
    below = [["".join(other[j : j + 1]) for j in used] for other in following]
    flat = [cell for other in below for cell in other if not is_missing(cell)]
    if not flat:
        return False
    if all(map(is_date, cells)):
        return not any(map(is_date, flat))
    numbers, others = _numbers(cells), [*map(_numbers, below)]
    if not _is_ordered(numbers):
        return False
    is_even = _is_even(numbers) and not any(map(_is_even, others[:2]))
    has_corner = 0 not in used
    if all(map(is_year, cells)):
        are_others = 2 * sum(map(is_year, flat)) < len(flat)
        return (are_others and (has_corner or len(cells) > 1)) or (is_even and len(cells) > 2)
    if len(cells) < 3:
        return has_corner and not row[0] and numbers == [0, 1]
    known = [value for other in others for value in other if not math.isnan(value)] or [0]
    low, high = min(known), max(known)
    is_apart = min(numbers) > 2 * high - low or max(numbers) < 2 * low - high
    is_whole = all(map(float.is_integer, numbers)) and not all(
        map(float.is_integer, map(float, known))
    )
    if is_even:
        is_count = numbers[:2] == [0, 1] and (is_whole or not row[0])
        return len(cells) >= _SURELY_EVEN or is_count or is_apart or (has_corner and is_whole)
    is_alone = not any(map(_is_ordered, others[:2]))
    return (is_apart and len(others) > 2) or (is_alone and len(cells) >= _SURELY_ORDERED)


def commonest(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _own_or_left(left: str, own: str) -> str:
    return own or left


def _numbers(cells: Row) -> list[float]:
    found = (_NUMERAL.match(plain(cell)) for cell in cells)
    return [float(each[0].replace(",", ".")) if each else math.nan for each in found]


def _is_ordered(numbers: list[float]) -> bool:
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def _is_even(numbers: list[float]) -> bool:
    steps = [b - a for a, b in pairwise(numbers)]
    return bool(steps) and all(abs(step - steps[0]) < 0.02 * abs(steps[0]) for step in steps)


def _aligned(header: Row, body: list[Row], spaced: bool) -> Row:
    """With each name above its own column."""
    width = commonest([len(row) for row in body]) if body else len(header)
    first = "".join(header[:1])
    is_mark = first.endswith(("#", "%", "//", ":")) and len(header) > width
    counts_rows = [row[0] for row in body[:2]] == ["1", "2"]  # so that # is the column's name
    if spaced and (is_mark or (first == "#" and not counts_rows)):
        header = header[1:]
    elif header:
        header = [_COMMENT_MARK.sub("", first), *header[1:]]  # as NumPy's savetxt writes it
    if len(header) == width - 1 and any(row[-1] for row in body):
        labels = [row[0] for row in body]
        are_words = len(set(labels)) == len(labels) and not any(map(is_value, labels))
        if are_words or labels == [str(number + 1) for number in range(len(labels))]:
            header = ["", *header]  # R writes no name above its row labels
    return [tidy(name) for name in header]
