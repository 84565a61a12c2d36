"""An uploaded or pasted table and what was chosen for it. Both stay with the visitor."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from engine import InputError
from engine.data.observations import RegressionData
from engine.data.tables import (
    Kind,
    Overrides,
    Table,
    default_features,
    default_sigma,
    default_target,
    read_table,
    select,
    sheet_names,
    table_megabytes,
)
from engine.digest import digest
from engine.messages import message
from engine.progress import Progress
from pages.parts.inputs import import_step
from pages.parts.language import say, translate
from pages.parts.runtime import jobs
from pages.parts.ui import controls, text, typing_in, workspace
from pages.parts.ui.settings import Choice, Choices
from pages.parts.ui.store import Store
from pages.parts.ui.workspace import Upload

_FILE_TYPES = ["csv", "tsv", "tab", "txt", "dat", "data", "xlsx", "xlsm", "xlsb", "xls", "ods"]
_EXPLAINED_TYPES = ["sav", "dta"]  # taken only to say what to do with them
_KIND = "table"
_PASTED = message("Pasted table")
_PREVIEW_COLUMNS = 100
_SHEET = Choice(
    "sheet",
    message("Sheet"),
    "",
    message("One sheet is read at a time."),
    {"": message("The first with a table")},
)
_TARGET = Choice("target", message("Target"), "", message("The column to predict."), {})
_FEATURES = Choices(
    "features",
    message("Features"),
    [],
    message(
        "The columns to predict from. Identifiers, uncertainties, dates and free text start "
        "left out."
    ),
    {},
)
_UNCERTAINTY = Choice(
    "uncertainty",
    message("Uncertainty"),
    "",
    message(
        "A column with each target's standard uncertainty σ, or with weights w, taken as σ = 1/√w."
    ),
    {"": message("None")},
)


@dataclass(frozen=True)
class Uploaded:
    data: RegressionData
    source: str
    store: Store
    preview: dict[str, list[str]]


def choose() -> Uploaded:
    """Stops the page at the import step, if the visitor opened it or the table cannot be fitted."""
    if not (files := workspace.uploads(_KIND)):
        text.notice(
            say(
                "There is no table yet. If you had one open, upload it again. {lost}",
                lost=workspace.LOST,
            )
        )
        _uploader(say("A CSV, text, Excel or OpenDocument file"))
        _paste_box(say("Or paste cells from a spreadsheet, with their names"), "")
        st.stop()
    (file,) = files
    with st.sidebar:
        workspace.held(translate(file.name), partial(workspace.current().replace, _KIND, []))
        columns = st.container()
        import_step.offer(file)
        if file.name == _PASTED:
            _paste_box(say("Pasted text"), file.content.decode())
        _uploader(say("Another table"))
    sheet = table = data = None
    megabytes = table_megabytes(file.content)
    try:
        with columns:
            sheet = _choose_sheet(file)
        table = jobs.compute(_read, file, import_step.overrides(file, sheet), megabytes=megabytes)
        with columns:
            chosen = _choose_columns(table, file)
        data = jobs.compute(select, table, *chosen, megabytes=megabytes)
    except InputError as error:
        text.problem(say("{file}: {error}", file=file.name, error=error))
    if table is None or data is None or import_step.is_open(file):
        import_step.show(file, sheet, table, data)
        st.stop()
    source = (
        message("{file}, sheet {sheet}", file=file.name, sheet=table.sheet)
        if len(table.sheets) > 1
        else file.name
    )
    return Uploaded(data, source, file.choices(table.sheet), table.preview)


def paste(typed: str) -> None:
    """Make `typed` the visitor's table."""
    content = typed.encode(errors="replace")
    files = [Upload(_PASTED, content, digest(content), "")] if typed.strip() else []
    workspace.current().replace(_KIND, files)


def show_preview(preview: dict[str, list[str]]) -> None:
    st.caption(say("The first rows, as the file has them."))
    st.dataframe(dict(list(preview.items())[:_PREVIEW_COLUMNS]), height=300, hide_index=True)


def _uploader(label: str) -> None:
    workspace.uploader(
        _KIND,
        label,
        partial(workspace.current().replace, _KIND),
        type=_FILE_TYPES + _EXPLAINED_TYPES,
        help=say(
            "A row for each observation. The file stays in memory and is shown to nobody else."
        ),
    )


def _paste_box(label: str, held: str) -> None:
    example = "t, counts, σ\n0, 412, 20\n10, 247, 16"
    name = "pasted" if held else "paste"
    typing_in.box(name, label, held, paste, height=150, placeholder=example)


def _choose_sheet(file: Upload) -> str | None:
    """Drawn before any sheet is read, so that one without a table can be left again."""
    names = jobs.compute(_sheet_names, file, megabytes=table_megabytes(file.content))
    if len(names) < 2:
        return None
    options = {**_SHEET.options, **_as_options(names)}
    return controls.menu(replace(_SHEET, options=options), file.choices()) or None


def _sheet_names(file: Upload) -> list[str]:
    return sheet_names(file.content)


def _read(file: Upload, given: Overrides, progress: Progress) -> Table:
    jobs.make_room(len(file.content))
    return read_table(file.content, progress=progress, given=given)


def _choose_columns(
    table: Table, file: Upload
) -> tuple[str | None, list[str] | None, str | None, str | None]:
    """The arguments of `select`. None where there is nothing to offer, so that it says why."""
    numeric = [column.name for column in table.columns if column.kind is Kind.NUMBER]
    if not numeric:
        return None, None, None, None
    store, usual = file.choices(table.sheet), default_target(table)
    options = _as_options(numeric if usual in numeric else [*numeric, usual])
    target = controls.menu(replace(_TARGET, default=usual, options=options), store)
    features_place = st.container()
    others = [name for name in numeric if name != target]
    use, spread = _choose_uncertainty(table, target, others, file.choices(table.sheet, target))
    default = [column.name for column in default_features(table, target, spread)]
    offered = [c.name for c in table.columns if c.values is not None and c.name != target]
    # The features that were chosen stay, but for any that can no longer be one.
    if any(chosen := store.texts.get(_FEATURES.key, [])):
        store.texts[_FEATURES.key] = [name for name in chosen if name in offered] or default
    with features_place:
        setting = replace(_FEATURES, default=default, options=_as_options(offered))
        features = controls.multiselect(setting, store)
    sigma, weights = (spread if use == each else None for each in ("sigma", "weights"))
    return target, None if features == default else features, sigma, weights


def _choose_uncertainty(
    table: Table, target: str, names: list[str], store: Store
) -> tuple[str, str | None]:
    """Whether the column holds "sigma" or "weights", and its name."""
    options = dict(_UNCERTAINTY.options)
    options |= {f"sigma:{name}": message("{name}, as σ", name=name) for name in names}
    options |= {f"weights:{name}": message("{name}, as weights", name=name) for name in names}
    usual = default_sigma(table, target)
    default = f"sigma:{usual}" if usual in names else ""
    chosen = controls.menu(replace(_UNCERTAINTY, default=default, options=options), store)
    use, _, name = chosen.partition(":")
    return use, name or None


def _as_options(names: list[str]) -> dict[str, str]:
    return {name: name for name in names}
