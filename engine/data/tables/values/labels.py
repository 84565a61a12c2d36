"""A column of words as the levels of a category."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.tables.limits import MAX_CATEGORIES
from engine.data.tables.values import arrow, spelling
from engine.data.tables.values.cells import Cells
from engine.messages import message

LABEL_FORMATS = {
    "any-case": message("capitals do not matter"),
    "exact-case": message("capitals matter"),
}
_MOST_SPELLINGS = 4 * MAX_CATEGORIES
_CODE_LETTERS = 4
_REGIONS = frozenset({"EU", "AS", "AF", "SA", "OC", "EMEA", "APAC", "LATAM"})


@dataclass(frozen=True)
class Labels:
    codes: Floats  # each row's place among the levels, or NaN
    levels: tuple[str, ...]
    merged: tuple[str, str] | None  # a spelling, and the level that it was taken for


def spellings(cells: Cells) -> Counter[str] | None:
    """How often each cell occurs, or None if too many differ for a category."""
    for part in cells[: 4 * _MOST_SPELLINGS], cells:
        if len(found := part.as_texts().texts.value_counts()) > _MOST_SPELLINGS:
            return None
    words: Counter[str] = Counter()
    for each in found.to_pylist():
        words[spelling.tidy(each["values"])] += each["counts"]
    return words


def gaps(words: Counter[str]) -> tuple[str, ...]:
    """The `words` that stand for no value, rather than for a level."""
    levels = {"Na", "Nan"}
    others = [count for word, count in words.items() if word.lower() not in spelling.NO_VALUE]
    has_plus = any(word and not word.strip("+±/") for word in words)
    # A dash as common as the levels marks the untreated group.
    usual = max(0.7 * np.median(others), 2) if others else np.inf
    levels |= {dash for dash in ("-", "--", "–", "—") if has_plus or words[dash] >= usual}
    if len(_REGIONS.intersection(words)) > 1:
        levels.add("NA")  # North America
    return tuple(sorted({w for w in words if w.lower() in spelling.NO_VALUE} - levels - {""}))


def case_format(words: Counter[str]) -> str:
    """People type Rey, REY and rey for one town. Codes such as Aa and nPK are chosen with care."""
    groups = defaultdict(set)
    for word in words:
        groups[word.casefold()].add(word)
    for key, group in groups.items():
        odd = group - {key.lower(), key.upper(), key.title(), key.capitalize()}
        is_pair = len(key) == 2 and key.isascii() and key not in ("no", "ok", "na")
        is_code = is_pair or len(odd) > (len(key) > _CODE_LETTERS) or len(groups) == 1
        if len(group) > 1 and is_code:
            return "exact-case"
    return "any-case"


def read_labels(cells: Cells, format: str, missing: tuple[str, ...]) -> Labels:
    """Each level goes by its commonest spelling. Numerals come first, in order of size."""
    cells = cells.as_texts()
    typed, indices = arrow.distinct(cells.texts)
    typed = [*map(spelling.tidy, typed)]
    keys = typed if format == "exact-case" else [*map(spelling.folded, typed)]
    commonest: dict[str, str] = {}
    for index in np.argsort(-np.bincount(indices), kind="stable"):
        if typed[index] not in ("", *missing):
            commonest.setdefault(keys[index], typed[index])
    labels = [
        "" if t in missing else commonest.get(k, "") for t, k in zip(typed, keys, strict=True)
    ]
    levels = sorted(commonest.values(), key=_order)
    places = {level: place for place, level in enumerate(levels)}
    codes = np.array([places.get(label, np.nan) for label in labels], float)[indices]
    merged = (pair for pair in zip(typed, labels, strict=True) if pair[1] not in ("", pair[0]))
    rows = cells.spread(codes, np.full(len(cells), np.nan))
    return Labels(rows, tuple(levels), next(merged, None))


def _order(level: str) -> tuple[str, str]:
    return level.zfill(20) if level.isdecimal() else level.casefold(), level
