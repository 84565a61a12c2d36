"""From a table and a choice of columns to the finite arrays that a regression takes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.observations import Dropped, Encoded, Input, RegressionData
from engine.data.tables import limits
from engine.data.tables.columns import Column, read_column
from engine.data.tables.description import KIND_NAMES, Kind, Role
from engine.data.tables.inference.roles import DATES, MIXED, uncertain_of
from engine.data.tables.table import Table
from engine.data.tables.values.dates import CLOCKS
from engine.data.tables.values.spelling import folded, listed, quoted
from engine.digest import digest
from engine.errors import InputError
from engine.messages import joined, message, plural_message

_REASONS_LISTED = 3


def select(
    table: Table,
    target: str | None = None,
    features: Sequence[str] | None = None,
    sigma: str | None = None,
    weights: str | None = None,
) -> RegressionData:
    """Turn a choice of columns into the finite arrays of a regression.

    A category becomes one 0/1 column for each level but its first. Rows with a gap in a chosen
    column are dropped.

    Parameters
    ----------
    table
        From `read_table` or `load_table`.
    target
        The name of a column of numbers. By default the `default_target`.
    features
        The names of the columns to predict from. By default the `default_features`.
    sigma, weights
        The name of a column with each target's standard uncertainty σ, or else of one with
        weights w, which are taken as σ = 1/√w. Rows where it is not above 0 are dropped.

    Returns
    -------
    X (rows × columns) and y (rows), with their names and an account of what was dropped or left
    out.

    Raises
    ------
    InputError
        If a name is unknown, a column cannot serve, fewer than two rows are complete, or X would be
        over a limit.
    """
    if not table.columns:
        raise InputError("The file has no rows of data; it needs rows of numbers below a header.")
    if len(table.columns) == 1:
        raise InputError(
            "The table has only the column {name}; it needs a feature and a target, "
            "separated by commas, semicolons, tabs or spaces.",
            name=quoted(table.columns[0].name),
        )
    if sigma and weights:
        raise InputError("Give a column of uncertainties or one of weights, not both.")
    outcome = _find(table, default_target(table) if target is None else target)
    _check_numbers(outcome, message("target"), table)
    spread = [_find(table, name) for name in (sigma, weights) if name]
    for column in spread:
        _check_numbers(column, message("uncertainty"), table)
        if column is outcome:
            raise InputError(
                "{name} is the target; choose another uncertainty.", name=quoted(column.name)
            )
    others = [column for column in table.columns if column is not outcome]
    if features is None:
        chosen = default_features(table, outcome.name, sigma or weights)
    elif isinstance(features, str):  # its letters could pass for names
        raise InputError(f"The features are one text, {quoted(features)}; give a list of names.")
    else:
        chosen = list({(c := _find(table, name)).name: c for name in features}.values())
    _check_features(chosen, outcome, others, by_default=features is None)
    used = {column.name: column for column in (outcome, *chosen, *spread)}
    flaws: dict[str, Bools] = {
        message("{name} is not above 0", name=quoted(c.name)): _values(c) <= 0 for c in spread
    }
    with limits.explaining_memory():
        rows, dropped = usable_rows(table, list(used.values()), flaws, least=2)
        inputs = tuple(_input(column, rows) for column in chosen)
        X = _encode(chosen, inputs, rows)
    if not X.shape[1]:
        raise InputError("The chosen features have one category only; choose one that varies.")
    notes = [note for c in used.values() for note in c.notes]
    data = RegressionData(
        X,
        _values(outcome)[rows],
        inputs,
        outcome.name,
        digest(table, outcome.name, [column.name for column in chosen], sigma, weights),
        dropped,
        {c.name: c.left_out for c in others if c.left_out and c.name not in used},
        (*table.notes, *notes),
        row_numbers=rows + table.first_row,
    )
    for column in spread:
        given = _values(column)[rows] ** (1 if sigma else -0.5)
        data = replace(data, sigma=given, sigma_name=column.name, sigma_is_weights=not sigma)
    return data


def encode_table(table: Table, inputs: Sequence[Input]) -> Encoded:
    """As `RegressionData.encode_table`."""
    columns = [_read_as(_find(table, each.name), each) for each in inputs]
    if problem := next((column.problem for column in columns if column.problem), ""):
        raise InputError(problem)
    rows, dropped = usable_rows(table, columns, {})
    return Encoded(_encode(columns, inputs, rows), rows + table.first_row, dropped)


def _read_as(column: Column, fitted: Input) -> Column:
    """The column with the fitted one's kind, levels and origin."""
    kind = Kind.CATEGORY if fitted.levels else Kind.DATE if fitted.timeline else Kind.NUMBER
    field = replace(column, missing=fitted.missing + column.missing * (kind is Kind.NUMBER))
    if column.kind is not kind or fitted.levels or (column.problem and fitted.timeline):
        field = replace(field, kind=kind, format=fitted.format, problem="")
    column = read_column(field, column.cells)
    values = _values(column)
    if fitted.levels:
        same = str if fitted.format == "exact-case" else folded
        places = {same(level): place for place, level in enumerate(fitted.levels)}
        known = np.array([*(places.get(same(level), np.nan) for level in column.levels), np.nan])
        codes = known[np.nan_to_num(values, nan=-1).astype(np.intp)]
        unknown = np.isnan(codes) & ~np.isnan(values)
        return replace(column, values=codes, levels=fitted.levels, unreadable=unknown)
    if (line := fitted.timeline) and (own := column.timeline):
        if line.unit != own.unit:
            raise InputError(
                "Write column {name} as it was fitted, like {example}.",
                name=quoted(column.name),
                example=line.text(0),
            )
        values = values + (own.origin - line.origin) / line.step
        return replace(column, values=values % (24 * 60) if line.overnight else values)
    return column


def default_target(table: Table) -> str:
    """The name of the last column of numbers that is not left out, if there is one."""
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
    measured = [c for c in numeric if c.role not in (Role.IDENTIFIER, Role.UNCERTAINTY)]
    filled = [c for c in table.columns if c.kind is not Kind.EMPTY and c not in numeric]
    usual = [column for column in numeric if not column.left_out]
    return (usual or measured or filled or table.columns)[-1].name


def default_sigma(table: Table, target: str) -> str | None:
    """The name of the column that is clearly the uncertainty of `target`, if there is one.

    It names the target, or names no column and follows it. It must also lose no row.
    """
    outcome = _find(table, target)
    names = [column.name for column in table.columns]
    has_target = ~np.isnan(outcome.values) if outcome.values is not None else slice(0)
    before = ""
    for column in table.columns:
        if column is outcome or column.role is Role.VARIABLE:
            before = column.name
        elif column.role is Role.UNCERTAINTY and column.kind is Kind.NUMBER:
            owner = uncertain_of(column.name, names) or before
            if owner == outcome.name and (_values(column)[has_target] > 0).all():
                return column.name
    return None


def default_features(table: Table, target: str, spread: str | None = None) -> list[Column]:
    """Choose the features that `select` uses when given none.

    Parameters
    ----------
    table
        From `read_table` or `load_table`.
    target
        The name of the column to predict.
    spread
        The name of a column of uncertainties or weights.

    Returns
    -------
    The other columns that are not left out, or else the first column of dates that varies.

    Raises
    ------
    InputError
        If there is no such target.
    """
    taken = [_find(table, name) for name in (target, spread) if name is not None]
    others = [column for column in table.columns if column not in taken]
    usual = [column for column in others if not column.left_out]
    if any(len(column.levels) != 1 for column in usual):
        return usual
    dates = [c for c in others if c.left_out == DATES and (_values(c) > 0).any()]
    # A date and a time in two columns are one moment.
    clocks = [column for column in dates[1:] if column.format in CLOCKS][:1]
    return dates[:1] + clocks * (dates[0].format not in CLOCKS) if dates else usual


def _find(table: Table, name: str) -> Column:
    for same in str, folded:
        found = [column for column in table.columns if same(column.name) == same(name)]
        if len(found) == 1:
            return found[0]
    raise InputError(
        "There is no column {name}; choose from {names}.",
        name=quoted(name),
        names=listed([c.name for c in table.columns]),
    )


def _check_numbers(column: Column, use: str, table: Table) -> None:
    name = quoted(column.name)
    if column.kind is not Kind.NUMBER and column.format not in CLOCKS:
        numeric = [other.name for other in table.columns if other.kind is Kind.NUMBER]
        example = column.cells.sample()[:1]
        remedy = (
            message("choose the {use} from {names}", use=use, names=listed(numeric))
            if numeric
            else message("add numbers to fit")
        )
        if not example:
            raise InputError(
                "The {use} {name} is empty; {remedy}.", use=use, name=name, remedy=remedy
            )
        if column.kind is Kind.DATE:
            raise InputError(
                "The {use} {name} holds dates such as {example}; {remedy}.",
                use=use,
                name=name,
                example=listed(example),
                remedy=remedy,
            )
        raise InputError(
            "The {use} {name} holds text such as {example}; {remedy}.",
            use=use,
            name=name,
            example=listed(example),
            remedy=remedy,
        )
    if column.problem:
        raise InputError(column.problem)
    if column.left_out.startswith(MIXED):
        raise InputError(
            "The {use} {name} {fault}; correct those cells.",
            use=use,
            name=name,
            fault=column.left_out,
        )


def _check_features(
    chosen: list[Column], target: Column, others: list[Column], by_default: bool
) -> None:
    if not chosen:
        reasons = [
            message("{name} is left out as {reason}", name=quoted(c.name), reason=c.left_out)
            for c in others
            if by_default
        ]
        if not reasons:
            raise InputError("There are no features; choose at least one.")
        why = joined(reasons[:_REASONS_LISTED], message("; "))
        raise InputError("There are no features ({why}); choose at least one.", why=why)
    for column in chosen:
        if column is target:
            raise InputError(
                "{name} is the target; take it out of the features.", name=quoted(column.name)
            )
        if column.values is None:
            raise InputError(
                "Column {name} cannot be a feature: {reason}; leave it out, or change its kind.",
                name=quoted(column.name),
                reason=column.left_out or KIND_NAMES[column.kind],
            )
        if column.problem:
            raise InputError(column.problem)


def _values(column: Column) -> Floats:
    assert column.values is not None
    return column.values


def usable_rows(
    table: Table, used: list[Column], flaws: Mapping[str, Bools], least: int = 1
) -> tuple[Ints, tuple[Dropped, ...]]:
    """The rows, from 0, with a value in each column `used` and none of the `flaws`.

    Each of the others counts once, under the first reason that applies.
    """
    kept = np.ones(table.rows, bool)
    dropped = []

    def drop(reason: str, rows: Bools | list[int]) -> None:
        before = kept.copy()
        kept[rows] = False
        if len(lost := np.flatnonzero(before != kept)):
            dropped.append(Dropped(reason, lost + table.first_row))

    for reason, rows in table.unusable.items():
        drop(reason, rows)
    flawed = [column for column in used if not np.isfinite(_values(column)).all()]
    if flawed and len(flawed) == len(used):
        drop(message("no values"), ~np.logical_or.reduce([c.cells.filled for c in table.columns]))
    for column in flawed:
        if column.unreadable is not None and (strays := column.unreadable & kept).any():
            example = listed(column.cells.written(np.flatnonzero(strays)[:1]))
            drop(_not_of_kind(column.kind, quoted(column.name), example), strays)
    for column in flawed:
        drop(message("{name} is missing", name=quoted(column.name)), np.isnan(_values(column)))
        drop(message("{name} is infinite", name=quoted(column.name)), np.isinf(_values(column)))
    for reason, marked in flaws.items():
        drop(reason, marked)
    if (count := int(kept.sum())) < least:
        needed = plural_message("{count:,} complete row", "{count:,} complete rows", least)
        too_few = plural_message(
            "Only {count:,} row can be used; it takes at least {needed}.",
            "Only {count:,} rows can be used; it takes at least {needed}.",
            count,
            needed=needed,
        )
        worst = [max(dropped, key=lambda d: d.count).sentence] if dropped else []
        raise InputError(joined([too_few, *worst]))
    return np.flatnonzero(kept), tuple(dropped)


def _not_of_kind(kind: Kind, name: str, example: str) -> str:
    if kind is Kind.DATE:
        return message("{name} is not a date, such as {example}", name=name, example=example)
    if kind is Kind.CATEGORY:
        return message(
            "{name} is not a fitted level, such as {example}", name=name, example=example
        )
    return message("{name} is not a number, such as {example}", name=name, example=example)


def _input(column: Column, rows: Ints) -> Input:
    """A category keeps the levels that occur in `rows`."""
    codes = (
        np.flatnonzero(np.bincount(_values(column)[rows].astype(np.intp))) if column.levels else ()
    )
    levels = tuple(column.levels[code] for code in codes)
    return Input(column.name, levels, column.timeline, column.format, column.missing)


def _encode(chosen: list[Column], inputs: Sequence[Input], rows: Ints) -> Floats:
    """A category becomes one 0/1 column for each level but the first, its baseline."""
    count, width = len(rows), sum(len(each.columns) for each in inputs)
    if width > limits.MAX_COLUMNS or count * width > limits.MAX_CELLS:
        raise InputError(
            "With a column for each category the table would have {rows:,} rows of "
            "{width:,}, past the limit of {columns:,} columns or {cells:,} cells; choose "
            "fewer features.",
            rows=count,
            width=width,
            columns=limits.MAX_COLUMNS,
            cells=limits.MAX_CELLS,
        )
    X = np.empty((count, width), order="F")
    places = iter(X.T)
    for column, each in zip(chosen, inputs, strict=True):
        values = _values(column) if count == len(column.cells) else _values(column)[rows]
        for level in each.levels[1:]:
            next(places)[:] = values == column.levels.index(level)
        if not each.levels:
            next(places)[:] = values
    return X
