"""Points that the visitor types, or places on Fit's chart. They are in the address."""

import re
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from engine import InputError
from engine.data.observations import Input, RegressionData
from engine.data.tables import Kind, Overrides, Role, read_table, select
from engine.data.tables.description import EVERY_COLUMN
from engine.messages import message
from pages.parts.language import translate
from pages.parts.ui import address, display, typing_in
from pages.parts.ui.settings import Text

MAX_POINTS = 200
POINTS = Text(
    "points",
    message("Points"),
    "1,2\n2,2.5\n3,4.5\n4,4\n5,5.5\n6,5\n7,7.5\n8,7\n9,8.5",
    message("One x,y a line. You can also edit on Fit's chart, or paste a table with its names."),
    longest=50 * MAX_POINTS,
)
# Every point counts: none is a total, a date or a code for a missing value.
_AS_TYPED = Overrides(
    skipped_rows=(),
    kinds={EVERY_COLUMN: Kind.NUMBER},
    missing={EVERY_COLUMN: ()},
    roles={EVERY_COLUMN: Role.VARIABLE},
)


def choose(on_table: Callable[[str], None] | None = None) -> RegressionData:
    """`on_table` gets any text that is a pasted table rather than a list of points."""

    def take(typed: str) -> None:
        if on_table and _is_table(typed):
            on_table(typed)
        else:
            address.current().set(POINTS, typed)

    points = address.get(POINTS)
    more = {
        "help": translate(POINTS.help),
        "height": 150,
        "max_chars": None if on_table else POINTS.longest,
    }
    with st.sidebar, display.current().place_of(POINTS.key):
        typing_in.box(POINTS.key, translate(POINTS.label), points, take, st.text_area, **more)
    remedy = message(
        "Under Points, give 2 to {limit} lines of two numbers, such as 3,4.5.", limit=MAX_POINTS
    )
    try:
        data = select(read_table(points.encode(errors="replace"), given=_AS_TYPED))
    except InputError as error:
        raise InputError(
            "The points cannot be used. {error} {remedy}", error=error, remedy=remedy
        ) from error
    if data.X.shape[1] != 1 or len(data.y) > MAX_POINTS:
        raise InputError("The points cannot be used. {remedy}", remedy=remedy)
    return replace(data, inputs=(Input("x"),), target="y", notes=())


def _is_table(typed: str) -> bool:
    """Whether it has names, a spreadsheet's tabs, more than two columns, or too many rows."""
    lines = typed.strip().splitlines()
    if len(lines) > MAX_POINTS or len(typed) > POINTS.longest:
        return True
    if len(lines) < 3:
        return False
    try:
        table = read_table(typed.encode(errors="replace"))
    except InputError:
        return "\t" in typed or not re.search(r"\d", lines[0])
    kinds = [column.kind for column in table.columns]
    return (
        "\t" in typed
        or bool(table.description.layout.header_rows)
        or len(kinds) > 2
        or Kind.DATE in kinds
    )
