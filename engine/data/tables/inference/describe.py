"""The guesses in their order. Each gives way to what was given."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.data.observations import distinct
from engine.data.tables.description import (
    EVERY_COLUMN,
    FORMATS,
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
    ends_early = bool(last_row) or any(
        len(c) > count and c[count:].filled.any() for c in grid.columns
    )
    for index, cells in enumerate(grid.columns):
        grid.columns[index] = cells[:count]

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
    found = [
        (position, heading[:_NAME_CHARACTERS], cells)
        for position, heading, cells in zip(
            layout.columns, layout.headings, grid.columns, strict=True
        )
        if heading or cells.sample()
    ]
    grid.columns.clear()
    names = [heading or f"column {at - layout.columns[0] + 1}" for at, heading, _ in found]
    if (
        layout.header_rows
        and found
        and not found[0][1]
        and roles.are_years(found[0][2].as_numbers("."))
    ):
        names[0] = "year"
    names = distinct(names)
    for name in given.names:
        if folded(name) not in map(folded, names):
            raise InputError(f"There is no column {quoted(name)}; choose from {listed(names)}.")
    fields: list[Field] = []
    for name, (position, _, cells) in zip(names, found, strict=True):
        check_memory()
        progress(len(fields) / len(names), "Reading the columns")
        kind = given_for(name, given.kinds, names) or kinds.guess_kind(name, cells)
        field = Field(name, position, kind)
        if (
            position in source.uncomputed
            and not len(cells.texts)
            and not np.nansum(abs(cells.numbers))
        ):
            problem = (
                f"Column {quoted(name)} holds formulas without saved values; open the workbook "
                "in a spreadsheet program and save it again."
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
    return fields, [cells for _, _, cells in found]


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
                f"Column {quoted(name)} is read as {field.kind}, which has no format "
                f"{quoted(format)}; choose from {listed(list(options))}, or another kind."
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
                    f"Column {quoted(name)} has over {MAX_CATEGORIES} values, "
                    "too many for a category."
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
            labels.gaps(labels.spellings(columns[j]) or []) if field.kind is Kind.CATEGORY else ()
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
        if role is not None or "formulas" in field.problem:
            judged.append(
                replace(field, role=role or field.role, left_out=roles.REASONS[role or field.role])
            )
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
            cells.as_numbers(field.format) if field.fill_down and j in values else values.get(j)
        )
        role, reason = roles.guess_role(field, cells, numbers, is_unnamed, names)
        judged.append(replace(field, role=role, left_out=reason))
    return judged
