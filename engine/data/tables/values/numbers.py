"""A column of text as correctly rounded doubles, however its numbers are written."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats
from engine.data.tables.values import arrow, spelling
from engine.data.tables.values.arrow import Texts

MARKS = {".": "point", ",": "comma"}
_SAMPLE = 200
_PRINTABLE = bytes(range(33, 127))
_COMMA_TO_POINT = bytes.maketrans(b",.", b".,")
_PLAIN = re.compile(r" *-?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)? *", re.ASCII)
_TWO_READINGS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"


@dataclass(frozen=True)
class Doubt:
    """Texts such as 1.234 and 1,234, whose mark may be decimal or may group thousands."""

    with_comma: Floats  # the whole column's values, if the comma is its decimal mark
    example: str
    likely_grouped: bool  # as in 950 and 1.200: whoever leaves off .000 leaves off other zeros


@dataclass(frozen=True)
class Numbers:
    values: Floats  # NaN where the cell is no number; with a decimal point where there is doubt
    marks: frozenset[str]  # the decimal marks that some cell shows beyond doubt
    doubt: Doubt | None = None
    unit: str = ""
    unitless: str = ""  # a cell without the unit that the others have
    has_truths: bool = False

    def reading(self, mark: str) -> Floats:
        """The values, with `mark` as the decimal mark where there is doubt."""
        return self.doubt.with_comma if self.doubt and mark == "," else self.values


def plain_mark(sample: list[str]) -> str | None:
    """The decimal mark that these bare numbers put beyond doubt, "" if all are whole, else None."""
    if not sample or not all(map(_PLAIN.fullmatch, sample)):
        return None
    marks = [mark for mark in MARKS if any(mark in cell for cell in sample)]
    if not marks:
        return ""
    telling = (cell for cell in sample if not re.fullmatch(_TWO_READINGS, cell.strip()))
    return marks[0] if len(marks) == 1 and any(marks[0] in cell for cell in telling) else None


def read_numbers(cells: Texts) -> Numbers:
    sample = arrow.sample(cells, _SAMPLE)
    cells, places = arrow.without_repeats(cells)
    marks = set()
    if not arrow.content(cells).isascii():
        cells = pc.replace_substring_regex(cells, r"([۰-۹٠-٩])/([۰-۹٠-٩]+)\s*$", r"\1٫\2")
        if re.search("٫|٬".encode(), arrow.content(cells)):  # these marks mean one thing only
            marks.add(".")
    cells = in_ascii(cells)
    if has_truths := any(cell.strip().lower() in spelling.TRUTH for cell in sample):
        for word, digit in spelling.TRUTH.items():
            cells = pc.replace_substring_regex(cells, f"(?i)^{word}$", digit)
    unit = _commonest_unit([cell for cell in sample if not spelling.is_missing(cell)])
    bare = _without_unit(cells, unit)
    values = np.full(len(cells), np.nan)
    doubtful = arrow.matches(bare, _TWO_READINGS)
    for mark in MARKS:
        rows = np.isnan(values) & ~doubtful
        pattern = f"{spelling.number_pattern(mark)}|{spelling.INFINITY}"
        rows[rows.copy()] = arrow.matches(arrow.keep(bare, rows), pattern)
        readable = arrow.keep(bare, rows)
        values[rows] = _convert(readable, mark, unit)
        if re.search(rb"[.,]", arrow.content(readable)):
            marks.add(mark)
    doubt = None
    if doubtful.any():
        unsure, with_comma = arrow.keep(bare, doubtful), values.copy()
        values[doubtful], with_comma[doubtful] = (_convert(unsure, mark, unit) for mark in ".,")
        ends_in_zero = arrow.to_mask(pc.ends_with(unsure, "0")).any()
        likely_grouped = bool(ends_in_zero and arrow.matches(bare, r"-?[1-9]\d\d").any())
        doubt = Doubt(with_comma[places], unsure[0].as_py(), likely_grouped)
    unitless = ""
    if unit and not re.fullmatch(spelling.CURRENCY, unit):
        without = ~arrow.to_mask(pc.match_substring(cells, unit)) & (np.abs(values) > 0)
        unitless = cells[int(without.argmax())].as_py() if without.any() else ""
    return Numbers(values[places], frozenset(marks), doubt, unit, unitless, has_truths)


def in_ascii(cells: Texts) -> Texts:
    """With ASCII digits and signs and no padding."""
    unusual = arrow.content(cells).translate(None, _PRINTABLE)
    for character in set(unusual.decode()):
        if (plain := spelling.plain_character(character)) != character:
            cells = pc.replace_substring(cells, character, plain)
    return pc.ascii_trim_whitespace(cells) if unusual else cells


def _commonest_unit(sample: list[str]) -> str:
    """A currency or percent sign on any cell, or letters after most."""
    units = Counter(filter(None, map(spelling.unit_of, sample)))
    unit, count = units.most_common(1)[0] if units else ("", 0)
    is_sign = re.fullmatch(spelling.CURRENCY, unit) or (unit == "%" and count > 1)
    return unit if is_sign or 2 * count >= len(sample) else ""


def _without_unit(cells: Texts, unit: str) -> Texts:
    """Also with an accountant's (5) and 5- as -5."""
    if unit:
        cells = pc.replace_substring_regex(cells, rf" ?\Q{unit}\E ?", "", max_replacements=1)
    text = arrow.content(cells)
    if b"(" in text or arrow.to_mask(pc.ends_with(cells, "-")).any():
        cells = pc.replace_substring_regex(cells, r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2")
    return pc.replace_substring(cells, "∞", "inf") if "∞".encode() in text else cells


def _convert(cells: Texts, mark: str, unit: str) -> Floats:
    if mark == ",":
        cells = arrow.with_content(cells, arrow.content(cells).translate(_COMMA_TO_POINT))
    text = arrow.content(cells)
    for grouping in ", '":
        if grouping.encode() in text:
            cells = pc.replace_substring(cells, grouping, "")
    if unit != "%":
        return arrow.to_numpy(pc.cast(cells, pa.float64()), np.float64)
    # Moving the point in the text rounds once; dividing by 100 would round twice.
    has_letters = ~arrow.matches(cells, "[^a-z]*")
    cells = pc.replace_substring_regex(cells, r"^[^a-zA-Z]+$", r"\0e-2")
    values = arrow.to_numpy(pc.cast(cells, pa.float64()), np.float64)
    return np.where(has_letters, values / 100, values)
