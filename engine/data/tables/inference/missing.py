"""Numbers that stand for no value, such as -99.99, -200 and 9999.

A code is known by its form and by how far it lies from the other values.
"""

import re

import numpy as np

from engine.arrays import Floats
from engine.data.tables.files.source import Row
from engine.data.tables.values.spelling import numeral

_NINES = re.compile(
    r"-?(?:9+(?:\.9+)?|9{2,}[78]|8{3,}|7{3,})|-999\.25|-3276[78]|-?(?:1e\+[23]\d|[39]\.\d+e\+3\d)"
)
_ROUND = re.compile(r"-[1-9]00+|-1|-0\.99+|-9[78]")
_DECLARED = re.compile(r"(?i)missing|no ?data|fill ?value")
_FEWEST_OTHERS = 3


def find_codes(columns: list[Floats], above: list[Row]) -> list[tuple[str, ...]]:
    """Each column's codes. One that is declared `above` the table, or is plain to see in another
    column, needs less evidence."""
    lines = filter(_DECLARED.search, map(" ".join, above))
    known = {numeral(float(n)) for line in lines for n in re.findall(r"-?\d+(?:\.\d+)?", line)}
    found = [_codes(values, known) for values in columns]
    if shared := {code for codes in found for code in codes} - known:
        found = [_codes(values, known | shared) for values in columns]
    return found


def _codes(values: Floats, known: set[str]) -> tuple[str, ...]:
    for extreme in np.fmin.reduce(values), np.fmax.reduce(values):
        code = numeral(extreme)
        if _NINES.fullmatch(code) or _ROUND.fullmatch(code):
            others = values[np.isfinite(values) & (values != extreme)]
            count = int(np.count_nonzero(values == extreme))
            # Another code further in would hide this one's distance.
            inner = _codes(others, known) if len(others) and len(known) < 8 else ()
            others = others[~np.isin(others, [*map(float, inner)])]
            if len(others) >= _FEWEST_OTHERS and _stands_out(code, count, others, code in known):
                return code, *inner
    return ()


def _stands_out(code: str, count: int, others: Floats, is_known: bool) -> bool:
    value, levels = float(code), np.unique(others)
    gap = max(levels[0] - value, value - levels[-1])
    span = levels[-1] - levels[0]
    if not span:
        return False
    is_apart = gap > 3 * np.median(np.diff(levels))
    has_other_sign = value < 0 <= levels[0]
    digits = sum(map(str.isdigit, code))
    if is_known:
        return bool(has_other_sign or gap > span)
    if digits == 1:
        return bool(value < 0 and is_apart and count > 2 and gap > span)
    if _ROUND.fullmatch(code):
        is_plain = has_other_sign and (count >= 5 or gap > 5 * span)
        return bool(is_apart and (is_plain or (count > 1 and gap > span)))
    if value < 0:
        return bool(is_apart and (has_other_sign or gap > span))
    if np.mean([numeral(level).endswith("9") for level in levels[-20:]]) > 0.5:
        return False  # prices
    # The more nines and the more often, the less likely it was measured.
    spans = {2: (np.inf, 3), 3: (3, 1.5)}.get(digits, (2, 1.5))
    return bool(gap > spans[count > 1] * span)
