"""What text files and workbooks have in common."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice

from engine.data.tables import limits
from engine.data.tables.description import Layout
from engine.data.tables.values.cells import Cells
from engine.errors import InputError
from engine.progress import Progress

Row = list[str]

HEAD_ROWS = 200
_HEAD_CELLS = 40_000


@dataclass(frozen=True)
class Grid:
    """The cells of a layout's columns, from its first row of data on."""

    columns: list[Cells]
    mark: str = ""  # the decimal mark of the cells that came as numbers
    misshapen: list[int] = field(default_factory=list)  # rows left empty, as they did not fit


@dataclass(frozen=True)
class Source:
    """What is known of a file once it is open."""

    head: list[Row]
    encoding: str = ""
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    uncomputed: frozenset[int] = frozenset()  # columns of formulas whose values were not saved


# A file's first rows tell its layout, and the layout tells how to cut the rest, up to a last row.
Cut = Callable[[Layout, int | None, Progress], Grid]


def head_of(rows: Iterable[Row]) -> list[Row]:
    head: list[Row] = []
    cells = 0
    for row in islice(rows, HEAD_ROWS):
        limits.check_shape(1, len(row))
        head.append(row)
        cells += len(row)
        if cells > _HEAD_CELLS:
            break
    if not any(cell.strip() for row in head for cell in row):
        raise InputError("The file is empty at its start; choose one with a table at the top.")
    return head
