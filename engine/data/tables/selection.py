"""From a table and a choice of columns to the finite arrays that a regression takes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.observations import Dropped, Encoded, Input, RegressionData
from engine.data.tables import limits
from engine.data.tables.columns import Column, Kind
from engine.data.tables.spelling import counted, folded, quoted
from engine.data.tables.table import Table
from engine.digest import digest
from engine.errors import InputError

_NAMES_LISTED = 12
_ROWS_LISTED = 3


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
        The name of a column of numbers. By default the last column that is not empty.
    features
        The names of the columns to predict from. By default the `default_features`.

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
            f"The table has only the column {quoted(table.columns[0].name)}; it needs a feature "
            "and a target, separated by commas, semicolons, tabs or spaces."
        )
    outcome = _find(table, default_target(table) if target is None else target)
    spread = [_find(table, name) for name in (sigma or weights,) if name]
    _check_target(outcome, table)
    others = [column for column in table.columns if column is not outcome]
    if features is None:
        chosen = [
            c for c in default_features(table, outcome.name) if all(c is not s for s in spread)
        ]
    elif isinstance(features, str):  # its letters could pass for names
        raise InputError(f"The features are one text, {quoted(features)}; give a list of names.")
    else:
        chosen = list({(c := _find(table, name)).name: c for name in features}.values())
    _check_features(chosen, outcome, others, by_default=features is None)
    for column in spread:
        _check_target(column, table)
    spread = [replace(c, values=np.where(_values(c) > 0, _values(c), np.nan)) for c in spread]
    rows, dropped = _usable_rows(table, [outcome, *chosen, *spread])
    chosen_names = {column.name for column in chosen + spread}
    left_out = {c.name: c.left_out for c in others if c.left_out and c.name not in chosen_names}
    notes = [*table.notes]
    notes += [f"Column {quoted(c.name)} {c.note}." for c in [outcome, *chosen] if c.note]
    X, inputs = _encode(chosen, rows)
    if not X.shape[1]:
        raise InputError("The chosen features have one category only; choose one that varies.")
    identity = digest(table, outcome.name, [column.name for column in chosen], sigma, weights)
    y = _values(outcome)[rows]
    data = RegressionData(X, y, inputs, outcome.name, identity, dropped, left_out, tuple(notes))
    data = replace(data, row_numbers=np.arange(table.rows)[rows] + table.first_row)
    for column in spread:
        given = _values(column)[rows] ** (1 if sigma else -0.5)
        data = replace(data, sigma=given, sigma_name=column.name, sigma_is_weights=not sigma)
    return data


def encode_table(table: Table, inputs: Sequence[Input]) -> Encoded:
    """As `RegressionData.encode_table`."""
    columns = []
    for each in inputs:
        column = _find(table, each.name)
        if column.values is None or bool(column.levels) != bool(each.levels):
            raise InputError(f"Column {quoted(each.name)} does not hold what the fitted one does.")
        values = column.values
        if each.levels:
            codes = [each.levels.index(v) if v in each.levels else np.nan for v in column.levels]
            values = np.array([*codes, np.nan])[np.nan_to_num(values, nan=-1).astype(int)]
        elif each.timeline and column.timeline:
            values = values + each.timeline.number(column.timeline.origin)
        columns.append(replace(column, values=values))
    rows, dropped = _usable_rows(table, columns, 1)
    parts = [
        _values(c)[rows, None] == np.arange(1, len(e.levels)) if e.levels else _values(c)[rows]
        for c, e in zip(columns, inputs, strict=True)
    ]
    numbers = np.arange(table.rows)[rows] + table.first_row
    return Encoded(np.column_stack(parts).astype(float), numbers, dropped)


def default_target(table: Table) -> str:
    """The name of the last column of numbers that is not left out."""
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
    return ([c for c in numeric if not c.left_out] or numeric or [_last_column(table)])[-1].name


def default_sigma(table: Table, target: str) -> str | None:
    """The name of the column that is clearly the target's uncertainty, if there is one."""
    names = [c.name for c in table.columns if c.left_out == "an uncertainty" and c.name != target]
    return names[0] if len(names) == 1 else None


def default_features(table: Table, target: str) -> list[Column]:
    """Choose the features that `select` uses when given none.

    Parameters
    ----------
    table
        From `read_table` or `load_table`.
    target
        The name of the column to predict.

    Returns
    -------
    The other columns that are not left out, or else the first column of dates.

    Raises
    ------
    InputError
        If there is no such target.
    """
    outcome = _find(table, target)
    others = [column for column in table.columns if column is not outcome]
    dates = [c for c in others if c.kind is Kind.DATE and c.values is not None]
    return [column for column in others if not column.left_out] or dates[:1]


def _last_column(table: Table) -> Column:
    return [table.columns[0], *(c for c in table.columns if c.kind is not Kind.EMPTY)][-1]


def _find(table: Table, name: str) -> Column:
    for same in str, folded:
        found = [column for column in table.columns if same(column.name) == same(name)]
        if len(found) == 1:
            return found[0]
    raise InputError(f"There is no column {quoted(name)}; choose from {_listed(table.columns)}.")


def _listed(columns: Sequence[Column]) -> str:
    names = ", ".join(quoted(column.name) for column in columns[:_NAMES_LISTED])
    return names + (", …" if len(columns) > _NAMES_LISTED else "")


def _check_target(target: Column, table: Table) -> None:
    if target.kind is not Kind.NUMBER:
        numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
        example = next(filter(None, table.preview[target.name]), "")
        holds = f"holds text such as {quoted(example)}" if example else "is empty"
        remedy = f"choose the target from {_listed(numeric)}" if numeric else "add numbers to fit"
        raise InputError(f"The target {quoted(target.name)} {holds}; {remedy}.")
    if target.problem:
        raise InputError(target.problem)
    if target.unreadable is not None and target.left_out:
        raise InputError(
            f"The target {quoted(target.name)} {target.left_out}; correct those cells."
        )


def _check_features(
    chosen: list[Column], target: Column, others: list[Column], by_default: bool
) -> None:
    if not chosen:
        reasons = [f"{quoted(c.name)} is left out as {c.left_out}" for c in others if by_default]
        why = f" ({'; '.join(reasons[:_ROWS_LISTED])})" if reasons else ""
        raise InputError(f"There are no features{why}; choose at least one.")
    for column in chosen:
        if column is target:
            raise InputError(f"{quoted(column.name)} is the target; take it out of the features.")
        if column.values is None:
            raise InputError(
                f"Column {quoted(column.name)} cannot be a feature: {column.left_out}; "
                "leave it out."
            )
        if column.problem:
            raise InputError(column.problem)


def _values(column: Column) -> Floats:
    assert column.values is not None
    return column.values


def _usable_rows(
    table: Table, used: list[Column], least: int = 2
) -> tuple[Ints | slice, tuple[Dropped, ...]]:
    """Each dropped row counts once, under the first reason that applies."""
    kept = np.ones(table.rows, bool)
    dropped = []

    def drop(reason: str, rows: Bools | list[int]) -> None:
        before = kept.copy()
        kept[rows] = False
        lost = np.flatnonzero(before != kept) + table.first_row
        if len(lost):
            dropped.append(Dropped(reason, lost))

    for reason, rows in table.unusable.items():
        drop(reason, rows)
    flawed = [column for column in used if not np.isfinite(_values(column)).all()]
    if len(flawed) == len(used):
        empty = kept.copy()
        for column in table.columns:
            if column.values is not None:
                empty &= np.isnan(column.values)
            if column.unreadable is not None:
                empty &= ~column.unreadable
        drop("no values", empty)
    for column in flawed:
        name = quoted(column.name)
        if column.unreadable is not None:
            drop(f"{name} is not a number, such as {quoted(column.example)}", column.unreadable)
        drop(f"{name} is missing", np.isnan(_values(column)))
        drop(f"{name} is infinite", np.isinf(_values(column)))
    if np.count_nonzero(kept) < least:
        worst = f" {max(dropped, key=lambda d: d.count)}" if dropped else ""
        raise InputError(
            f"Only {counted(int(kept.sum()), 'row')} can be used; a fit needs at least two "
            f"complete rows.{worst}"
        )
    return np.flatnonzero(kept) if dropped else slice(None), tuple(dropped)


def _encode(chosen: list[Column], rows: Ints | slice) -> tuple[Floats, tuple[Input, ...]]:
    """A category becomes one 0/1 column for each level but the first, its baseline."""
    codes = {
        column.name: np.flatnonzero(np.bincount(_values(column)[rows].astype(np.intp)))
        for column in chosen
        if column.levels
    }
    inputs = tuple(
        Input(
            column.name,
            tuple(column.levels[code] for code in codes.get(column.name, ())),
            column.timeline,
        )
        for column in chosen
    )
    count = len(_values(chosen[0])[rows])
    width = sum(len(each.columns) for each in inputs)
    if width > limits.MAX_COLUMNS or count * width > limits.MAX_CELLS:
        raise InputError(
            f"With a column for each category the table would have {count:,} rows of {width:,}, "
            f"past the limit of {limits.MAX_COLUMNS:,} columns or {limits.MAX_CELLS:,} cells; "
            "choose fewer features."
        )
    X = np.empty((count, width), order="F")
    places = iter(X.T)
    for column in chosen:
        values = _values(column)[rows]
        if column.levels:
            for code in codes[column.name][1:]:
                next(places)[:] = values == code
        else:
            next(places)[:] = values
    return X, inputs
