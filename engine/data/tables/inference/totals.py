"""Rows that sum up other rows. A label is not enough: the arithmetic must agree."""

import re
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from functools import cache

import numpy as np

from engine.arrays import Floats
from engine.data.tables.values.cells import Cells
from engine.data.tables.values.spelling import folded

_TOTAL = (
    r"(?:.{0,25}[ (])?(?:sub-?)?(?:totals?|totale|totaal|sum"
    r"|summe|gesamt|insgesamt|جمع|مجموع|المجموع"
    r"|итого|всего|合计|合計)(?:[ :)].{0,25})?"
)
_WHOLE = "all(?: .*)?|overall|world|کل"
_LEAST, _GREATEST = "min(?:imum)?", "max(?:imum)?"
_STATISTICS: dict[str, tuple[Callable[[Floats], float], ...]] = {
    _TOTAL: (np.sum, np.mean),
    _WHOLE: (np.sum, np.mean),
    r"(?:.* )?(?:mean|average|avg|mittelwert|moyenne|media|promedio|میانگین)(?: .*)?": (np.mean,),
    "median": (np.median,),
    _LEAST: (np.min,),
    _GREATEST: (np.max,),
    "count|n": (len,),
    r"s\.?d|std?\.? ?(?:dev)?|standard deviation|انحراف معیار": (np.std, lambda v: _sd(v)),
    "var(?:iance)?": (np.var, lambda v: _sd(v) ** 2),
    "sem?|standard error": (lambda v: _sd(v) / len(v) ** 0.5,),
}
_LABEL = f"(?:{'|'.join(_STATISTICS)})[.:]?"
_PLAIN_TOTAL = re.compile("(?:grand |sub-?)?totals?|جمع(?: کل)?|مجموع")
_MOST_LABELS = 5_000
_FEWEST_SUMMED = 8  # with fewer, a row without a label may be their sum by chance
_SUM_TOLERANCE = 1e-4


def find_totals(columns: list[Cells], numbers: list[Floats]) -> list[int]:
    """`numbers` are the values of those `columns` that hold numbers."""
    labels: dict[int, str] = {}
    for cells in (cells for cells in columns if len(cells.texts)):
        if len(rows := np.flatnonzero(cells.matching(_LABEL))) <= _MOST_LABELS:
            labels |= zip(
                rows.tolist(), (folded(t).rstrip(":") for t in cells.written(rows)), strict=True
            )
    with np.errstate(all="ignore"):
        if not labels or not numbers:
            return _unlabelled(numbers)
        found = {*_labelled(labels, numbers)}
        # A Max or an N that proved to be data belongs in the sums.
        sums = {
            row: label
            for row, label in labels.items()
            if row in found or re.fullmatch(f"{_TOTAL}|{_WHOLE}", label)
        }
        if sums and sums != labels:
            found.update(_labelled(sums, numbers))
        return sorted(found) or _unlabelled(numbers)


def _labelled(labels: dict[int, str], numbers: list[Floats]) -> list[int]:
    """A row may sum up the whole table, the rows since the last such, or those to the next."""
    rows, count = sorted(labels), len(numbers[0])
    is_data = np.ones(count, bool)
    is_data[rows] = False

    @cache
    def summaries(pattern: str, column: int, start: int, stop: int) -> list[float]:
        values = numbers[column][start:stop][is_data[start:stop]]
        values = values[np.isfinite(values)]
        return [float(f(values)) for f in _STATISTICS[pattern]] if len(values) > 1 else []

    def agrees(row: int, start: int, stop: int) -> bool:
        pattern = next((p for p in _STATISTICS if re.fullmatch(p, labels[row])), _TOTAL)
        stated = {j: v[row] for j, v in enumerate(numbers[:50]) if np.isfinite(v[row])}
        hits = [
            [_rounds_to(s, v) for s in summaries(pattern, j, start, stop)]
            for j, v in stated.items()
        ]
        # Rates and years do not add up, so one sum will do, unless it is small enough for chance.
        least = 1 if _PLAIN_TOTAL.fullmatch(labels[row]) else 20
        sums = (v for hit, v in zip(hits, stated.values(), strict=True) if hit and hit[0])
        if pattern == _TOTAL and any(abs(value) >= least for value in sums):
            return True
        if pattern in (_LEAST, _GREATEST):  # any row of a table of counts has some extremes
            return bool(hits) and all(map(any, hits))
        return 2 * sum(map(any, hits)) > len(stated)

    verdicts = defaultdict(list)
    for before, row, after in zip([-1, *rows], rows, [*rows[1:], count], strict=False):
        spans = (0, count), (before + 1, row), (row + 1, after)
        verdicts[labels[row]].append((row, any(agrees(row, *span) for span in spans)))
    found = []
    for label, each in verdicts.items():
        # Rows of one label go together, or a level called "average" would lose some by chance.
        if 2 * sum(agreed for _, agreed in each) > len(each):
            found += [row for row, _ in each]
        elif len(each) == 1 and _PLAIN_TOTAL.fullmatch(label) and _is_largest(each[0][0], numbers):
            found.append(each[0][0])  # the total of more rows than are listed
    return sorted(found)


def _unlabelled(numbers: list[Floats]) -> list[int]:
    """A row that is half of the sum in most columns, and at least two."""
    rows = []
    for values in numbers:
        known = (
            values
            if np.isfinite(total := values.sum())
            else np.where(np.isfinite(values), values, 0)
        )
        total = total if known is values else known.sum()
        largest = int(known.argmax() if total > 0 else known.argmin())
        if (
            abs(total / known[largest] - 2) < _SUM_TOLERANCE
            and np.count_nonzero(known) > _FEWEST_SUMMED / 2
        ):
            rows.append(largest)
    row = max(rows, key=rows.count, default=0)
    stated = sum(abs(values[row]) > 0 for values in numbers)
    is_sure = rows.count(row) > (1 if rows and len(numbers[0]) > _FEWEST_SUMMED else 2)
    return [row] if is_sure and 2 * rows.count(row) > stated else []


def _is_largest(row: int, numbers: list[Floats]) -> bool:
    are = [values[row] >= np.fmax.reduce(values) for values in numbers if np.isfinite(values[row])]
    return 2 * sum(are) > len(are)


def _rounds_to(exact: float, stated: float) -> bool:
    last_digit = 10.0 ** min(int(Decimal(repr(float(stated))).normalize().as_tuple().exponent), 0)
    # A small whole number would agree with too much.
    slack = min(0.51 * last_digit, 0.05 * abs(stated))
    return abs(exact - stated) <= max(slack, 10 * _SUM_TOLERANCE * abs(stated))


def _sd(values: Floats) -> float:
    return float(np.std(values, ddof=1))
