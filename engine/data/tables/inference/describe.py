"""The guesses in their order. Each gives way to what was given."""

from collections import Counter
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.data.observations import distinct
from engine.data.tables.columns import read_column
from engine.data.tables.description import (
    EVERY_COLUMN,
    FORMATS,
    KIND_NAMES,
    Description,
    Field,
    Kind,
    Layout,
    Overrides,
    given_for,
)
from engine.data.tables.files.source import Grid, Source
from engine.data.tables.inference import extent, kinds, missing, roles, totals
from engine.data.tables.limits import MAX_CATEGORIES, check_memory
from engine.data.tables.values import labels
from engine.data.tables.values.cells import Cells
from engine.data.tables.values.dates import CLOCKS
from engine.data.tables.values.spelling import folded, listed, quoted
from engine.errors import InputError
from engine.messages import message
from engine.progress import Progress

_NAME_CHARACTERS = 200


def describe(
    source: Source, layout: Layout, grid: Grid, given: Overrides, progress: Progress
) -> Description:
    """Also trims `grid` to the rows of data, and to a column for each field."""
    last_row = given.rows[1] if given.rows else None
    count = len(grid.columns[0]) if last_row else extent.count_rows(grid)
    if not count:
        raise InputError("The file has no rows of data; it needs rows of numbers below a header.")
    ends_early = last_row == layout.first_row + count - 1 or any(
        len(c) > count and c[count:].filled.any() for c in grid.columns
    )
    for index in range(len(grid.columns)):
        grid.columns[index] = grid.columns[index][:count]

    fields, columns = _kinds(source, layout, grid, given, progress)
    fields = _formats(fields, columns, grid.mark, source.separator, given)
    numeric = [j for j, field in enumerate(fields) if field.kind is Kind.NUMBER]
    values = {j: columns[j].as_numbers(fields[j].format) for j in numeric}
    if not last_row:
        extent.check_one_table(
            [(fields[j].name, columns[j], values[j]) for j in numeric], layout.first_row
        )
    if given.skipped_rows is None:
        skipped = totals.find_totals(columns, list(values.values()))
    else:
        skipped = [
            r - layout.first_row for r in given.skipped_rows if 0 <= r - layout.first_row < count
        ]
    for j in numeric if skipped else ():
        values[j] = values[j].copy()
        values[j][skipped] = np.nan
    fields = _missing(fields, columns, values, source, layout, given)
    fields = _roles(fields, columns, values, layout, given)

    first = layout.first_row
    grid.columns[:] = columns
    return Description(
        source.sheet,
        source.encoding,
        source.separator,
        layout,
        first + count - 1,
        ends_early,
        tuple(first + row for row in skipped),
        tuple(fields),
    )


def _kinds(
    source: Source, layout: Layout, grid: Grid, given: Overrides, progress: Progress
) -> tuple[list[Field], list[Cells]]:
    """A field for each column that has a name or cells."""
    every = zip(layout.columns, layout.headings, grid.columns, strict=True)
    found = [
        (position, heading, cells)
        for position, heading, cells in every
        if heading or cells.sample()
    ]
    names = _names(found, layout)
    for name in given.names:
        if folded(name) not in map(folded, names):
            raise InputError(
                "There is no column {name}; choose from {names}.",
                name=quoted(name),
                names=listed(names),
            )
    fields: list[Field] = []
    columns = []
    grid.columns.clear()  # text takes more room than numbers, so it goes as they come
    for name in names:
        position, _, cells = found.pop(0)
        check_memory(len(cells))
        progress(len(fields) / len(names), message("Reading the columns"))
        kind = given_for(name, given.kinds, names) or kinds.guess_kind(name, cells)
        field = Field(name, position, kind)
        columns.append(cells := cells.condensed() if kind is Kind.NUMBER else cells)
        if position in source.uncomputed and not (
            len(cells.texts) or (abs(cells.numbers) > 0).any()
        ):
            problem = message(
                "Column {name} holds formulas without saved values; open the workbook in a "
                "spreadsheet program and save it again.",
                name=quoted(name),
            )
            field = replace(field, kind=Kind.NUMBER, problem=problem)
        fill_down = given_for(name, given.fill_down, names)
        if fill_down is None:  # groups are named at the left, the larger ones first
            is_leading = (
                all(earlier.fill_down for earlier in fields) and len(names) > len(fields) + 1
            )
            fill_down = (
                is_leading and kind in (Kind.CATEGORY, Kind.DATE) and kinds.is_grouped(cells)
            )
        fields.append(replace(field, fill_down=fill_down))
    return fields, columns


def _names(found: list[tuple[int, str, Cells]], layout: Layout) -> list[str]:
    names = []
    for position, heading, cells in found:
        is_index = bool(layout.header_rows) and not heading and position == found[0][0]
        if is_index and roles.are_years(cells.as_numbers(".")):
            heading = "year"
        names.append(heading[:_NAME_CHARACTERS] or f"column {position - layout.columns[0] + 1}")
    return distinct(names)


def _formats(
    fields: list[Field], columns: list[Cells], mark: str, separator: str, given: Overrides
) -> list[Field]:
    names = [field.name for field in fields]
    numeric = [
        c for f, c in zip(fields, columns, strict=True) if f.kind is Kind.NUMBER and len(c.texts)
    ]
    shown = set(mark).union(*(cells.parsed.marks for cells in numeric))
    formatted = []
    for field, cells in zip(fields, columns, strict=True):
        name, problem, options = field.name, "", FORMATS.get(field.kind, {})
        format = given_for(name, given.formats, names) or ""
        if format not in ("", *options) and format != given.formats.get(EVERY_COLUMN):
            raise InputError(
                "Column {name} is read as {kind}, which has no format {format}; choose "
                "from {formats}, or another kind.",
                name=quoted(name),
                kind=KIND_NAMES[field.kind],
                format=quoted(format),
                formats=listed(list(options)),
            )
        format = format if format in options else ""
        if field.kind is Kind.NUMBER:
            if not format:
                format, problem = kinds.number_format(name, cells, given.decimal, shown, separator)
            problem = problem or kinds.mixed_units(name, cells)
        elif field.kind is Kind.DATE and not format:
            format, problem = kinds.date_format(cells, name)
            format = format or "year-first"
        elif field.kind is Kind.CATEGORY:
            if (words := labels.spellings(cells)) is None:
                raise InputError(
                    "Column {name} has over {limit} values, too many for a category.",
                    name=quoted(name),
                    limit=MAX_CATEGORIES,
                )
            format = format or labels.case_format(words)
        formatted.append(replace(field, format=format, problem=field.problem or problem))
    # Beside dates, a clock tells the time of day. Alone, it tells the time that has passed.
    if all(field.format in CLOCKS for field in formatted if field.kind is Kind.DATE):
        for j, field in enumerate(formatted):
            is_guess = field.format == "clock" and not given_for(field.name, given.formats, names)
            if is_guess and kinds.runs_past_midnight(columns[j]):
                formatted[j] = replace(field, format="running-clock")
    return formatted


def _missing(
    fields: list[Field],
    columns: list[Cells],
    values: dict[int, Floats],
    source: Source,
    layout: Layout,
    given: Overrides,
) -> list[Field]:
    names = [field.name for field in fields]
    above = source.head[: layout.first_row - 1]
    codes = dict(zip(values, missing.find_codes(list(values.values()), above), strict=True))
    marked = []
    for j, field in enumerate(fields):
        gaps = (
            labels.gaps(labels.spellings(columns[j]) or Counter())
            if field.kind is Kind.CATEGORY
            else ()
        )
        stated = given_for(field.name, given.missing, names)
        if stated is not None and stated is given.missing.get(EVERY_COLUMN):
            stated += gaps  # codes for all columns are meant for the numbers
        marked.append(replace(field, missing=codes.get(j, gaps) if stated is None else stated))
    return marked


def _roles(
    fields: list[Field],
    columns: list[Cells],
    values: dict[int, Floats],
    layout: Layout,
    given: Overrides,
) -> list[Field]:
    names = [field.name for field in fields]
    # Years or wavelengths name columns in rows; a lone number among words belongs to a note.
    numerals = [name for name in names if name.replace(".", "").lstrip("-").isdecimal()]
    judged = []
    for j, field in enumerate(fields):
        role = given_for(field.name, given.roles, names)
        if role is None and given_for(field.name, given.kinds, names) is Kind.CATEGORY:
            role = field.role  # whoever declares a category means to use it
        if role is None and field.problem and not columns[j].filled.any():
            role = field.role  # formulas without values must not pass for an empty column
        if role is not None:
            judged.append(replace(field, role=role, left_out=roles.REASONS[role]))
            continue
        is_numbered = (
            field.name.startswith("column ")
            and not layout.headings[field.position - layout.columns[0]]
        )
        is_unnamed = bool(layout.header_rows) and (
            is_numbered or (j > 0 and numerals == [field.name])
        )
        cells = columns[j].filled_down() if field.fill_down else columns[j]
        numbers = (
            read_column(field, columns[j]).values
            if j in values and (field.fill_down or field.missing)
            else values.get(j)
        )
        role, reason = roles.guess_role(field, cells, numbers, is_unnamed, names)
        judged.append(replace(field, role=role, left_out=reason))
    return judged
