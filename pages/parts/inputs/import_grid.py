"""A file's own cells, marked with what becomes of each row and column."""

from collections.abc import Callable
from pathlib import Path

from engine.data.observations import RegressionData
from engine.data.tables import Column, Kind, Role, Table
from engine.data.tables.description import column_letters
from engine.messages import message
from pages.parts.language import say, translate
from pages.parts.ui import component

KINDS = {
    Kind.NUMBER.value: message("Number"),
    Kind.CATEGORY.value: message("Category"),
    Kind.DATE.value: message("Date"),
    Kind.TEXT.value: message("Text"),
    Kind.EMPTY.value: message("Empty"),
}
_UNUSED = {Role.IDENTIFIER: message("identifier"), Role.UNCERTAINTY: message("uncertainty")}
_FIRST_ROWS = 60
_LAST_ROWS = 3
_DROPPED_ROWS = 40  # of each reason
_COLUMNS = 60


def show(
    head: list[list[str]],
    table: Table | None,
    data: RegressionData | None,
    chosen: Column | None,
    on_column: Callable[[str], None],
) -> None:
    """`on_column` gets the position of a column whose heading is pressed."""
    marks = _marks(table, data) if table else {}
    numbers = {*range(1, min(len(head), _FIRST_ROWS) + 1), *marks}
    if table:
        last = table.description.last_row
        numbers.update(range(max(last - _LAST_ROWS + 1, table.first_row), last + 1))
    shown = sorted(numbers)
    rows = table.written(shown) if table else head[: len(shown)]
    start = max(chosen.position - _COLUMNS // 2, 0) if chosen and chosen.position > _COLUMNS else 0
    positions = range(start + 1, min(max(map(len, rows)), start + _COLUMNS) + 1)
    fields = {column.position: column for column in table.columns} if table else {}
    drawn = {
        "columns": [_heading(position, fields.get(position), data) for position in positions],
        "rows": [
            [number, *marks.get(number, ("", "")), row[start : start + _COLUMNS]]
            for number, row in zip(shown, rows, strict=True)
        ],
        "chosen": chosen.position if chosen else 0,
    }
    component.show(Path(__file__), "import-grid", drawn, on_column)


def _marks(table: Table, data: RegressionData | None) -> dict[int, tuple[str, str]]:
    """The style and the words of each row that is not used."""
    described = table.description
    outside = (*range(1, table.first_row), *range(described.last_row + 1, described.last_row + 10))
    marks = {row: ("outside", say("Skipped")) for row in outside[-500:] if row <= len(table.head)}
    marks |= dict.fromkeys(described.layout.header_rows, ("header", say("Header")))
    dropped = {why: [table.first_row + row for row in rows] for why, rows in table.unusable.items()}
    if data:
        dropped = {each.reason: each.rows[:_DROPPED_ROWS].tolist() for each in data.dropped}
    for reason, rows in list(dropped.items())[:10]:
        marks |= dict.fromkeys(
            rows[:_DROPPED_ROWS], ("dropped", say("Dropped: {reason}", reason=reason))
        )
    return marks


def _heading(
    position: int, column: Column | None, data: RegressionData | None
) -> dict[str, object]:
    heading: dict[str, object] = {"position": position, "letter": column_letters(position)}
    if column is None:
        return heading | {"style": "outside"}
    use: str = _UNUSED.get(column.role, message("left out"))
    uses = {each.name: message("feature") for each in data.inputs} if data else {}
    uses |= (
        {data.target: message("target"), data.sigma_name: message("uncertainty")} if data else {}
    )
    is_used = column.name in uses or (data is None and not column.left_out)
    use = (
        message("needs a choice")
        if column.problem
        else uses.get(column.name, "" if is_used else use)
    )
    return heading | {
        "name": column.name,
        "about": " · ".join(map(translate, filter(None, (KINDS[column.kind], use)))),
        "why": translate(column.problem or column.left_out),
        "style": "doubtful" if column.problem else "used" if is_used else "unused",
    }
