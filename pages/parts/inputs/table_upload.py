"""An uploaded table and what was chosen for it. Both stay with the visitor across screens."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from engine import InputError
from engine.data.observations import RegressionData
from engine.data.tables import (
    Kind,
    Table,
    default_features,
    default_sigma,
    default_target,
    read_table,
    select,
    sheet_names,
    table_megabytes,
)
from engine.progress import Progress
from pages.parts.runtime import jobs
from pages.parts.ui import controls, text, workspace
from pages.parts.ui.settings import Choice, Choices
from pages.parts.ui.store import Store
from pages.parts.ui.workspace import Upload

_KIND = "table"
_PREVIEW_COLUMNS = 100
_DECIMAL = Choice(
    "decimal",
    "Decimal mark",
    "",
    "Only for values that read two ways, such as 1,234.",
    {"": "Work it out", ".": "Point", ",": "Comma"},
)
_SHEET = Choice(
    "sheet", "Sheet", "", "One sheet is read at a time.", {"": "The first with a table"}
)
_TARGET = Choice("target", "Target", "", "The column to predict.", {})
_FEATURES = Choices(
    "features",
    "Features",
    [],
    "The columns to predict from. Indices, dates and free text start left out.",
    {},
)
_UNCERTAINTY = Choice(
    "uncertainty",
    "Uncertainty",
    "",
    "A column with each target's standard uncertainty σ, or with weights w, taken as σ = 1/√w.",
    {"": "None"},
)


@dataclass(frozen=True)
class Uploaded:
    data: RegressionData
    source: str
    store: Store
    preview: dict[str, list[str]]


def choose() -> Uploaded:
    """Stops the page, with the reason in the main panel, unless there is a table to fit."""
    if not (files := workspace.uploads(_KIND)):
        text.notice(
            f"There is no table yet. If you had one open, upload it again. {workspace.LOST}"
        )
        _uploader("A CSV, TSV, text or XLSX file")
        st.stop()
    (file,) = files
    with st.sidebar:
        workspace.held(file.name, partial(workspace.current().replace, _KIND, []))
        columns, reading = st.container(), st.container()
        _uploader("Another table")
    preview = None
    try:
        with reading.expander("Reading the file"):
            decimal = controls.menu(_DECIMAL, file.choices())
        with columns:
            sheet = _choose_sheet(file)
        megabytes = table_megabytes(file.content)
        table = jobs.compute(_read, file, sheet, decimal or None, megabytes=megabytes)
        preview, sheet = table.preview, table.sheet or ""
        with columns:
            target, features = _choose_columns(table, file, sheet)
            spread = _choose_uncertainty(table, target, file.choices(sheet, target or ""))
        data = jobs.compute(select, table, target, features, *spread, megabytes=megabytes)
    except InputError as error:
        text.problem(f"{file.name}: {error}")
        if preview:
            show_preview(preview)
        st.stop()
    source = file.name + f", sheet {sheet}" * (len(table.sheets) > 1)
    return Uploaded(data, source, file.choices(sheet), preview)


def show_preview(preview: dict[str, list[str]]) -> None:
    st.caption("The first rows, as the file has them.")
    st.dataframe(dict(list(preview.items())[:_PREVIEW_COLUMNS]), height=300, hide_index=True)


def _uploader(label: str) -> None:
    workspace.uploader(
        _KIND,
        label,
        partial(workspace.current().replace, _KIND),
        type=["csv", "tsv", "tab", "txt", "dat", "data", "xlsx", "xlsm"],
        help="A row for each observation. The file stays in memory and is shown to nobody else.",
    )


def _choose_sheet(file: Upload) -> str | None:
    """Drawn before any sheet is read, so that one without a table can be left again."""
    names = jobs.compute(_sheet_names, file)
    if len(names) < 2:
        return None
    options = {**_SHEET.options, **_as_options(names)}
    return controls.menu(replace(_SHEET, options=options), file.choices()) or None


def _sheet_names(file: Upload) -> list[str]:
    return sheet_names(file.content)


def _read(file: Upload, sheet: str | None, decimal: str | None, progress: Progress) -> Table:
    return read_table(file.content, sheet, decimal, progress)


def _choose_columns(table: Table, file: Upload, sheet: str) -> tuple[str | None, list[str] | None]:
    """None where there is nothing to offer, so that `select` gives the reason."""
    numeric = [column.name for column in table.columns if column.kind is Kind.NUMBER]
    if not numeric:
        return None, None
    setting = replace(_TARGET, default=default_target(table), options=_as_options(numeric))
    target = controls.menu(setting, file.choices(sheet))
    default = [column.name for column in default_features(table, target)]
    offered = [c.name for c in table.columns if c.values is not None and c.name != target]
    features = controls.multiselect(
        replace(_FEATURES, default=default, options=_as_options(offered)),
        file.choices(sheet, target),
    )
    return target, None if features == default else features


def _choose_uncertainty(
    table: Table, target: str | None, store: Store
) -> tuple[str | None, str | None]:
    """The column of σ and the column of weights. At least one is None."""
    names = [c.name for c in table.columns if c.kind is Kind.NUMBER and c.name != target]
    options = dict(_UNCERTAINTY.options)
    options |= {f"sigma:{name}": f"{name}, as σ" for name in names}
    options |= {f"weights:{name}": f"{name}, as weights" for name in names}
    usual = default_sigma(table, target) if target else None
    setting = replace(_UNCERTAINTY, default=f"sigma:{usual}" if usual else "", options=options)
    use, _, name = controls.menu(setting, store).partition(":")
    return name if use == "sigma" else None, name if use == "weights" else None


def _as_options(names: list[str]) -> dict[str, str]:
    return {name: name for name in names}
