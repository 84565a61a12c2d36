"""The import step: a table's description over the file's own cells, and a control for each part."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

import streamlit as st

from engine import InputError
from engine.data.observations import RegressionData
from engine.data.tables import Column, Kind, Overrides, Role, Table, first_rows, table_megabytes
from engine.data.tables.description import (
    ENCODINGS,
    FORMATS,
    SEPARATORS,
    column_letters,
    parse_codes,
    parse_rows,
    parse_span,
)
from engine.messages import message
from engine.progress import Progress
from pages.parts.inputs import import_grid
from pages.parts.language import say, translate
from pages.parts.runtime import jobs
from pages.parts.ui import controls, listing, typing_in
from pages.parts.ui.settings import Choice, Switch, Text
from pages.parts.ui.store import Store
from pages.parts.ui.workspace import Upload

Value = TypeVar("Value")

_LONGEST = 1_000
_WIDTH, _NARROW = 135, 112
_AUTOMATIC = message("Automatic")
_OPEN = Switch(
    "import",
    message("Check the import"),
    False,
    message("See how the file is read, and change any guess."),
)

_HEADER = Text(
    "header", message("Header rows"), "", message("Such as 5, or 1-2, or none."), _LONGEST
)
_ROWS = Text(
    "rows",
    message("Rows of data"),
    "",
    message("Such as 6-120, or 6- for all from there."),
    _LONGEST,
)
_COLUMNS = Text("columns", message("Columns"), "", message("Such as B-D."), _LONGEST)
_SKIP = Text(
    "skip",
    message("Rows to skip"),
    "",
    message("Totals and the like, such as 2, 14, or none."),
    _LONGEST,
)
_DECIMAL = Choice(
    "decimal",
    message("Decimal mark"),
    "",
    message("Only for values that read two ways, such as 1,234."),
    {".": message("Point"), ",": message("Comma")},
)
_SEPARATOR = Choice(
    "separator",
    message("Separator"),
    "",
    "",
    {
        "semicolon": message("Semicolon"),
        "tab": message("Tabs"),
        "arabic-semicolon": message("Arabic semicolon"),
        "arabic-comma": message("Arabic comma"),
        "comma": message("Comma"),
        "bar": message("Bar"),
        "blanks": message("Blanks"),
    },
)
_ENCODING = Choice(
    "encoding", message("Encoding"), "", message("Change it if the names look garbled."), ENCODINGS
)

_COLUMN = Choice("column", message("Column"), "", "", {})
_KIND = Choice("kind", message("Kind"), "", "", import_grid.KINDS)
_ROLE = Choice(
    "role",
    message("Role"),
    "",
    message("Only a variable is the target or a feature without being chosen."),
    {
        Role.VARIABLE: message("Variable"),
        Role.IDENTIFIER: message("Identifier"),
        Role.UNCERTAINTY: message("Uncertainty"),
        Role.IGNORED: message("If chosen"),
    },
)
_FORMAT = Choice("format", message("Format"), "", "", {})
_MISSING = Text("missing", message("Missing codes"), "", message("Such as -99; 9999."), _LONGEST)
_FILL_DOWN = Switch(
    "fill", message("Fill down"), False, message("An empty cell repeats the one above.")
)


def offer(file: Upload) -> None:
    """The button that opens the step, or closes it again."""
    toggle = partial(file.choices().set, _OPEN, not is_open(file))
    st.button(
        translate(_OPEN.label),
        help=translate(_OPEN.help),
        on_click=toggle,
        icon=":material/table:",
        width="stretch",
    )


def is_open(file: Upload) -> bool:
    return file.choices().get(_OPEN)


def overrides(file: Upload, sheet: str | None) -> Overrides:
    """What the visitor has changed. Raises `InputError` for a range that cannot be read."""
    store, columns = _stores(file, sheet)

    def typed(setting: Text, parse: Callable[[str], Value]) -> Value | None:
        return parse(store.get(setting)) if store.get(setting).strip() else None

    def by_column(key: str, parse: Callable[[str], Value]) -> dict[str, Value]:
        parts = ((held.partition(":"), texts[-1]) for held, texts in columns.texts.items())
        return {name: parse(text) for (part, _, name), text in parts if part == key}

    kinds = by_column(_KIND.key, Kind)
    # A format belongs to the kind that it was chosen for.
    formats = {
        name: format
        for name, format in by_column(_FORMAT.key, str).items()
        if name not in kinds or format in FORMATS.get(kinds[name], ())
    }
    return replace(
        _file_overrides(store, sheet),
        header_rows=typed(_HEADER, parse_rows),
        rows=typed(_ROWS, parse_span),
        columns=typed(_COLUMNS, parse_span),
        skipped_rows=typed(_SKIP, parse_rows),
        kinds=kinds,
        formats=formats,
        missing=by_column(_MISSING.key, parse_codes),
        fill_down=by_column(_FILL_DOWN.key, "true".__eq__),
        roles=by_column(_ROLE.key, Role),
    )


def show(file: Upload, sheet: str | None, table: Table | None, data: RegressionData | None) -> None:
    """`table` is None if the file could not be read, and `data` if it could not be fitted."""
    store, columns = _stores(file, sheet)
    rows = table.head if table else None
    if rows is None:
        with suppress(InputError):
            megabytes = table_megabytes(file.content)
            rows = jobs.compute(_rows, file, _file_overrides(store, sheet), megabytes=megabytes)
    if rows is None and not store.texts:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(say("How the file is read"), anchor=False, width="content")
        st.caption(_summary(table, data) if table else "")
        if store.texts or columns.texts:
            st.button(say("Undo changes"), on_click=_clear, args=(store, columns), type="tertiary")
        if data:
            st.button(
                say("Show the fit"),
                on_click=file.choices().set,
                args=(_OPEN, False),
                type="primary",
            )
    setting = column = None
    if table and table.columns:
        usual = next((c for c in table.columns if c.problem), table.columns[0])
        options = {
            str(c.position): f"{column_letters(c.position)}: {c.name}" for c in table.columns
        }
        setting = replace(_COLUMN, default=str(usual.position), options=options)
        position = file.choices().get(setting)
        column = next(c for c in table.columns if str(c.position) == position)
    if rows:
        on_column = partial(file.choices().set, setting) if setting else lambda _: None
        import_grid.show(rows, table, data, column, on_column)
    if setting and column:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            controls.menu(setting, file.choices(), width=_WIDTH)
            # It stays the chosen one even when its problem is settled.
            file.choices().texts[setting.key] = [str(column.position)]
            _column_controls(column, columns)
    with st.container(horizontal=True, gap="xsmall"):
        _file_controls(store, table, is_text=not (table.sheet if table else sheet))
    if data:
        listing.remarks(data.account())


def _stores(file: Upload, sheet: str | None) -> tuple[Store, Store]:
    """The choices for the file, and those for its columns, which last as long as their names."""
    store = file.choices("import", sheet or "", "")
    naming = (
        "".join(store.texts.get(s.key, [])) for s in (_HEADER, _COLUMNS, _SEPARATOR, _ENCODING)
    )
    return store, file.choices("import", sheet or "", *naming)


def _file_overrides(store: Store, sheet: str | None) -> Overrides:
    separators = {name: sign for sign, name in SEPARATORS.items()}
    return Overrides(
        sheet=sheet,
        encoding=store.get(_ENCODING) or None,
        separator=separators.get(store.get(_SEPARATOR)),
        decimal=store.get(_DECIMAL) or None,
    )


def _rows(file: Upload, given: Overrides, progress: Progress) -> list[list[str]]:
    return first_rows(file.content, given, progress)


def _clear(*stores: Store) -> None:
    for store in stores:
        store.texts.clear()


def _column_controls(column: Column, store: Store) -> None:
    """Each control starts at what the column has now."""

    def menu(setting: Choice, now: str, options: Mapping[str, str], width: int) -> None:
        key = f"{setting.key}:{column.name}"
        controls.menu(replace(setting, key=key, default=now, options=options), store, width=width)

    menu(_KIND, column.kind.value, _KIND.options, 115)
    spoken = {value: translate(words) for value, words in FORMATS.get(column.kind, {}).items()}
    if formats := {value: words[0].upper() + words[1:] for value, words in spoken.items()}:
        now = "" if column.problem else column.format
        unset = {} if now else {"": say("Choose one") if column.problem else say("As written")}
        menu(_FORMAT, now, unset | formats, 200)
    menu(_ROLE, column.role.value, {str(role): label for role, label in _ROLE.options.items()}, 125)
    missing = replace(
        _MISSING, key=f"{_MISSING.key}:{column.name}", default="; ".join(column.missing)
    )
    typing_in.line(missing, store, width=125, placeholder="none")
    key = f"{_FILL_DOWN.key}:{column.name}"
    controls.switch(replace(_FILL_DOWN, key=key, default=column.fill_down), store)


def _file_controls(store: Store, table: Table | None, is_text: bool) -> None:
    """Each box is empty until it is changed, and shows the guess in its place."""
    guesses = _guesses(table) if table else {}
    for setting in _HEADER, _ROWS, _COLUMNS, _SKIP:
        typing_in.line(
            setting,
            store,
            width=_NARROW,
            placeholder=guesses.get(setting.key, translate(_AUTOMATIC)),
        )
    for menu in (_DECIMAL, _SEPARATOR, _ENCODING) if is_text else (_DECIMAL,):
        options = {"": _AUTOMATIC, **menu.options}
        controls.menu(replace(menu, options=options), store, width=_WIDTH)


def _guesses(table: Table) -> dict[str, str]:
    described, layout = table.description, table.description.layout
    return {
        _HEADER.key: ", ".join(map(str, layout.header_rows)) or "none",
        _ROWS.key: f"{layout.first_row}-{described.last_row}",
        _COLUMNS.key: "-".join(map(column_letters, (layout.columns[0], layout.columns[-1]))),
        _SKIP.key: ", ".join(map(str, described.skipped_rows[:20])) or "none",
    }


def _summary(table: Table, data: RegressionData | None) -> str:
    described = table.description
    used = (
        say("{used:,} of {rows:,} rows are used.", used=len(data.y), rows=table.rows)
        if data
        else ""
    )
    if not described.separator:
        return used
    encodings = (name for code, name in ENCODINGS.items() if described.encoding.startswith(code))
    encoding = next(encodings, described.encoding)
    separator = (
        translate(_SEPARATOR.options[SEPARATORS[described.separator]]).lower().removesuffix("s")
    )
    dialect = say(
        "The encoding is {encoding}, and the separator is the {separator}.",
        encoding=encoding,
        separator=separator,
    )
    return f"{used} {dialect}".strip()
