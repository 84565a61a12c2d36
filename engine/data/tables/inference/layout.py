"""Where the table is among a file's first rows: below titles and comments, beside notes, and with
a header of any number of rows."""

import re
from collections import Counter
from itertools import groupby

from engine.data.tables.description import Layout, Overrides, Span
from engine.data.tables.files.source import Row
from engine.data.tables.inference import headings
from engine.data.tables.values.spelling import is_garbled, is_missing, is_value
from engine.errors import InputError

_RUN = 3  # rows in sequence that look like data; a single one may be an export detail
_MOST_HEADER_ROWS = 3
_ALONGSIDE = 0.8  # of the table's rows that columns past a gap fill, if they belong to it
_COMMENT = re.compile(r"(?:#+|%|//)(?: |$)")


def find_layout(head: list[Row], spaced: bool, given: Overrides) -> Layout:
    """`head` is not all blank. In a `spaced` file, blanks separate the cells."""
    whole = max(map(len, head))
    rows = [[cell.strip() for cell in row] for row in head]
    columns = _within(given.columns, whole) if given.columns else _beside_notes(rows)
    if columns:
        rows = [row[columns.start - 1 : columns.stop - 1] for row in rows]
    header, start, width = _Rows(rows, spaced).find_header()
    if given.rows:
        start = given.rows[0] - 1
        above = rows[start - 1] if 0 < start <= len(rows) else []
        if header[-1:] >= [start] or (
            all(above[1:]) and above[1:] and not any(map(is_value, above))
        ):
            header = [start - 1] if headings.has_words(above) else []
    if given.header_rows is not None:
        header = [row - 1 for row in given.header_rows]
        if header and header[-1] >= len(rows):
            raise InputError("The header must be within the first {rows} rows.", rows=len(rows))
        if not given.rows and (header or start):
            start = (
                header[-1] + 1
                if header
                else next(i for i, row in enumerate(rows) if len(row) >= width and any(row))
            )
    body = [row for row in rows[start:] if any(row)]
    names = headings.names([rows[index] for index in header], body, spaced) or [""] * width
    numbers = tuple(index + 1 for index in header)
    if columns:
        names = (names + [""] * len(columns))[: len(columns)]
        return Layout(numbers, start + 1, columns, tuple(names), whole)
    return Layout(numbers, start + 1, range(1, len(names) + 1), tuple(names), len(names))


def _within(span: Span, width: int) -> range:
    if span[0] > width:
        raise InputError("The table has only {width} columns; choose among those.", width=width)
    return range(span[0], min(span[1] or width, width) + 1)


def _beside_notes(rows: list[Row]) -> range | None:
    """The table's columns, if an empty column parts it from something else."""
    rows = [row for row in rows if sum(map(bool, row)) > 1]
    used = sorted({j for row in rows for j, cell in enumerate(row) if cell})
    runs = [[j for _, j in run] for _, run in groupby(enumerate(used), lambda at: at[1] - at[0])]
    if len(runs) < 2:
        return None
    blocks = [[row[run[0] : run[-1] + 1] for row in rows] for run in runs]
    main = max(blocks, key=lambda block: sum(is_value(cell) for row in block for cell in row))
    data = [index for index, row in enumerate(main) if any(map(is_value, row))]
    kept = [
        run
        for run, block in zip(runs, blocks, strict=True)
        if sum(any(block[index]) for index in data) >= _ALONGSIDE * len(data)
        and all(any(block[index]) for index in data[-1:])
    ]
    return range(kept[0][0] + 1, kept[-1][-1] + 2) if kept != runs else None


class _Rows:
    """The first rows, with what most of them have in common. Indices count from 0."""

    def __init__(self, rows: list[Row], spaced: bool) -> None:
        self.rows, self.spaced = rows, spaced
        self.filled = [index for index, row in enumerate(rows) if any(row)] or [0]
        plain = [index for index in self.filled if not self._is_comment(index)] or self.filled
        body = [rows[index] for index in plain[len(plain) // 3 :]]
        if spaced:  # the words of a sentence are no columns
            body = [row for row in body if 2 * sum(map(is_value, row)) >= len(row)] or body
        self.width = headings.commonest([_used_width(row) for row in body])
        self.numeric = [
            j for j in range(self.width) if _holds_values([row[j] for row in body if j < len(row)])
        ]
        if self._counts_the_rest(self.filled[0]):
            self.filled = self.filled[1:]

    def find_header(self) -> tuple[list[int], int, int]:
        """The rows of the header, the first row of data, and the width of the data."""
        runs = (self.filled[at : at + _RUN] for at in range(len(self.filled)))
        first = next((run[0] for run in runs if all(map(self._is_data, run))), None)
        data = [index for index in self.filled if index <= (first or 0) + 2 * _RUN or first is None]
        data = [index for index in data if self._is_data(index)]
        if first is None:
            first = data[0] if data else self.filled[0] + 1
        top = self._numbered_header(data, first)
        top = self._worded_header(first) if top is None else top
        lengths = [len(self.rows[index]) for index in self.filled if index >= first]
        width = Counter(lengths).most_common(1)[0][0] if lengths else self.width
        if top is None or (data and self._is_no_header(top, width)):
            start = data[0] if data else self.filled[0]
            while start - 1 in self.filled and self._is_mistyped(start - 1):
                start -= 1
            # Exports may leave off the empty cells at the end of a row.
            longer = [
                n for n, count in Counter(lengths).items() if count > max(2, len(lengths) / 50)
            ]
            return [], start, max([width, *longer])
        start = top + 1
        while start - top < _MOST_HEADER_ROWS and start in self.filled and self._is_worded(start):
            start += 1  # units, or the lower part of the header
        if headings.is_complete(self.rows[top][: self.width], self.numeric):
            return [top], start, width
        upper = top
        while start - upper < _MOST_HEADER_ROWS and self._names_groups(upper - 1):
            upper -= 1
        return list(range(upper, start)), start, width

    def _values(self, index: int) -> Row:
        row = self.rows[index]
        return [row[j] for j in self.numeric if j < len(row) and not is_missing(row[j])]

    def _is_data(self, index: int) -> bool:
        cells = self._values(index)
        is_short = self.spaced and len(self.rows[index]) < self.width
        return (
            bool(cells) and all(map(is_value, cells)) and not (is_short or self._is_comment(index))
        )

    def _is_worded(self, index: int) -> bool:
        row = self.rows[index]
        is_rule = all(set(cell) <= set("-=:") for cell in row) and "--" in "".join(row)
        return is_rule or (bool(self._values(index)) and not any(map(is_value, row)))

    def _is_comment(self, index: int) -> bool:
        row = self.rows[index]
        return bool(row and _COMMENT.match(row[0])) and (self.spaced or " " in row[0])

    def _is_mistyped(self, index: int) -> bool:
        """Whether a row that is no clean data was meant as data."""
        row = [cell for cell in self.rows[index] if cell]
        is_point = len(row) == self.width == 2 and is_value(row[1]) and not headings.is_year(row[1])
        is_numeric = all(map(is_garbled, row)) or (
            is_point and self.numeric == [0, 1] and row[0][-1] != ":"
        )
        return is_numeric and not self._is_data(index)

    def _adds_to_names(self, index: int) -> bool:
        """Whether a row gives units, or names only some columns."""
        row = self.rows[index]
        return headings.are_units(row) or (not row[0] and all(self.rows[index - 1][:2]))

    def _names_groups(self, index: int) -> bool:
        return index in self.filled and any(self.rows[index][1:]) and not self._is_comment(index)

    def _counts_the_rest(self, index: int) -> bool:
        """Some formats begin with the number of rows and of columns."""
        row = self.rows[index]
        if len(row) < 2 or not all(cell.isdecimal() and len(cell) < 10 for cell in row[:2]):
            return False
        fits = self.width - int(row[1]) in (0, 1) and int(row[0]) >= len(self.filled) - 1 > 1
        return fits and (len(row) != self.width or not self._is_data(index))

    def _numbered_header(self, data: list[int], first: int) -> int | None:
        for at, index in enumerate(data):
            above = self._values(index - 1) if index - 1 in self.filled else []
            if index > first or (len(above) == len(self.numeric) and self._names_groups(index - 1)):
                break
            following = [self.rows[other] for other in data[at + 1 :]]
            if headings.are_numbers(self.rows[index], following, self.numeric):
                return index
        return None

    def _worded_header(self, first: int) -> int | None:
        below = {cell for row in self.rows[first:] for cell in row}
        above = [index for index in self.filled if index < first]
        if self.spaced:  # any sentence looks like names here, so only the nearest rows count
            above = above[-2:]
        # Of comments, only the last can be the header, and only if nothing else is.
        for candidates in [i for i in above if not self._is_comment(i)], above[-1:]:
            scores = {index: self._score(self.rows[index], below) for index in candidates}
            if best := max(scores.values(), default=0):
                # Among equals the names come last, but for their units.
                top = max(index for index, score in scores.items() if score == best)
                while scores.get(top - 1) == best and self._adds_to_names(top):
                    top -= 1
                return top
        return None

    def _score(self, row: Row, below: set[str]) -> int:
        """How many different names the row offers; 0 if it cannot be the header."""
        names = ["" if not c or is_value(c) or c.endswith(":") else c for c in row]
        names_numbers = not self.numeric or any(names[j] for j in self.numeric if j < len(row))
        is_title = 2 * sum(map(bool, row[1:])) < max(self.width - 2, 1) and self.width > 1
        if is_title or not names_numbers:
            return 0
        different = (set(names) - below - {""}).union(filter(headings.is_year, row))
        return min(len(different), self.width) + (len(row) == self.width or not row[-1])

    def _is_no_header(self, top: int, width: int) -> bool:
        """Whether the likeliest row is a mistyped one, or a title or comment with separators."""
        body = [row for row in self.rows[top + 1 :] if any(row)]
        names = headings.names([self.rows[top]], body, self.spaced)
        if self._is_comment(top):
            return len(names) != width or headings.is_prose(names)
        if self._is_mistyped(top):
            return True
        stands_apart = top + 1 not in self.filled
        return len(names) != self.width if self.spaced else len(names) < self.width and stands_apart


def _holds_values(cells: list[str]) -> bool:
    present = [cell for cell in cells[:: max(len(cells) // 25, 1)] if not is_missing(cell)]
    present = present or [cell for cell in cells if not is_missing(cell)]
    return bool(present) and 2 * sum(map(is_value, present)) >= len(present)


def _used_width(row: Row) -> int:
    return next((j for j in range(len(row), 0, -1) if row[j - 1]), 0)
