"""A file read into named, typed columns: first described, then read as described."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.data.files import explaining_os_errors
from engine.data.tables import limits
from engine.data.tables.columns import Column, read_column
from engine.data.tables.description import Description, Overrides, column_letters
from engine.data.tables.files.source import Cut, Row, Source
from engine.data.tables.files.text import open_text
from engine.data.tables.files.workbook import is_workbook, open_workbook
from engine.data.tables.inference.describe import describe
from engine.data.tables.inference.layout import find_layout
from engine.data.tables.values.spelling import quoted
from engine.digest import digest
from engine.messages import message, plural_message
from engine.progress import Progress, silent, stage

_PREVIEW_CHARACTERS = 200
_WORKING_COPIES = 4
_WORKBOOK_EXPANSION = 5
_OPENED, _CUT = 0.2, 0.7  # shares of the progress bar


@dataclass(frozen=True, eq=False)
class Table:
    description: Description
    columns: tuple[Column, ...]
    unusable: dict[str, list[int]]  # rows that are no observations, from 0, by reason
    head: list[Row]  # the first rows of the file, as they are written
    sheets: tuple[str, ...]
    digest: str

    @property
    def first_row(self) -> int:
        """The number that the first row of data has in the file, from 1."""
        return self.description.layout.first_row

    @property
    def rows(self) -> int:
        return self.description.last_row - self.first_row + 1

    @property
    def sheet(self) -> str:
        return self.description.sheet

    @property
    def preview(self) -> dict[str, list[str]]:
        """The first rows of data as they are written."""
        rows = self.head[self.first_row - 1 : self.description.last_row]
        return {
            c.name: ["".join(row[c.position - 1 : c.position]) for row in rows]
            for c in self.columns
        }

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on the parts of the file that are not data."""
        return tuple(_notes(self))

    def written(self, numbers: list[int]) -> list[Row]:
        """Rows of the file by their numbers. Past the `head`, only rows of data are known."""
        later = np.array([n - self.first_row for n in numbers if n > len(self.head)], np.int64)
        cells = {column.position: column.cells.written(later) for column in self.columns}
        places = range(1, max(cells, default=0) + 1)
        rows = zip(*(cells.get(place, [""] * len(later)) for place in places), strict=True)
        return [
            self.head[n - 1] if n <= len(self.head) else _cropped(list(next(rows))) for n in numbers
        ]


def load_table(
    path: str | Path,
    sheet: str | None = None,
    decimal: str | None = None,
    progress: Progress = silent,
    given: Overrides | None = None,
) -> Table:
    """Read a table from disk, as `read_table` does.

    Parameters
    ----------
    path
        A file or a pipe.
    sheet
        One of the workbook's `sheet_names`. By default the first that holds a table.
    decimal
        "." or ",", to settle values that read two ways, such as 1,234.
    progress
        Called with the share done and a few words. Raising from it stops the work.
    given
        Any parts of the description that are not to be inferred.

    Returns
    -------
    The named, typed columns, with the description that they were read by.

    Raises
    ------
    InputError
        If the file cannot be opened, and wherever `read_table` would.
    """
    given = _with(given, sheet, decimal)
    with explaining_os_errors(path):
        identity = digest(Path(path).absolute(), Path(path).stat().st_mtime_ns, given)
    with limits.explaining_memory():
        return _read(
            _open(limits.FILE_LIMIT.read(path), given, progress), given, identity, progress
        )


def read_table(
    content: bytes,
    sheet: str | None = None,
    decimal: str | None = None,
    progress: Progress = silent,
    given: Overrides | None = None,
) -> Table:
    """Read CSV, TSV, blank-separated text, XLSX, XLS or ODS. The content decides the format.

    Parameters
    ----------
    content
        The file's bytes.
    sheet
        One of the workbook's `sheet_names`. By default the first that holds a table.
    decimal
        "." or ",", to settle values that read two ways, such as 1,234.
    progress
        Called with the share done and a few words. Raising from it stops the work.
    given
        Any parts of the description that are not to be inferred.

    Returns
    -------
    The named, typed columns, with the description that they were read by.

    Raises
    ------
    InputError
        If there is no table, the file is damaged or over a limit, or something given does
        not fit it.
    """
    given = _with(given, sheet, decimal)
    with limits.explaining_memory():
        return _read(_open(content, given, progress), given, digest(content, given), progress)


def first_rows(content: bytes, given: Overrides, progress: Progress = silent) -> list[Row]:
    """The `head` of a file, which can be had even where no table can be read from it."""
    with limits.explaining_memory():
        return [*map(_cropped, _open(content, given, progress)[0].head)]


def table_megabytes(content: bytes) -> int:
    """Estimate the working memory of `read_table`, or of `select`, for a file's `content`."""
    if is_workbook(content):  # any of them may swell to the limit, so they take turns
        return max(_WORKING_COPIES * _WORKBOOK_EXPANSION * len(content) // 10**6, 200)
    return _WORKING_COPIES * len(content) // 10**6


def _with(given: Overrides | None, sheet: str | None, decimal: str | None) -> Overrides:
    given = given or Overrides()
    return replace(
        given,
        sheet=given.sheet if sheet is None else sheet,
        decimal=given.decimal if decimal is None else decimal,
    )


def _open(content: bytes, given: Overrides, progress: Progress) -> tuple[Source, Cut]:
    limits.FILE_LIMIT.check(len(content))
    if is_workbook(content):
        return open_workbook(content, given.sheet, stage(progress, 0, _OPENED))
    return open_text(content, given)


def _read(opened: tuple[Source, Cut], given: Overrides, identity: str, progress: Progress) -> Table:
    source, cut = opened
    layout = find_layout(source.head, source.separator == " ", given)
    grid = cut(layout, given.rows[1] if given.rows else None, stage(progress, _OPENED, _CUT))
    del opened, cut  # they hold the whole file
    with np.errstate(all="ignore"):  # a sum or a distance that overflows is no evidence
        description = describe(source, layout, grid, given, stage(progress, _CUT, 1))
    columns = tuple(map(read_column, description.fields, grid.columns))
    totals = [row - description.layout.first_row for row in description.skipped_rows]
    reason = (
        message("totals or other summary")
        if given.skipped_rows is None
        else message("skipped as asked")
    )
    unusable: dict[str, list[int]] = {
        message("wrong number of cells"): grid.misshapen,
        reason: totals,
    }
    return Table(
        description, columns, unusable, [*map(_cropped, source.head)], source.sheets, identity
    )


def _cropped(row: Row) -> Row:
    return [cell[:_PREVIEW_CHARACTERS] for cell in row]


def _notes(table: Table) -> Iterator[str]:
    layout = table.description.layout
    header = layout.header_rows
    if len(table.sheets) > 1:
        yield message(
            "Read sheet {sheet}, one of {count}.",
            sheet=quoted(table.sheet),
            count=len(table.sheets),
        )
    if above := (*header, layout.first_row)[0] - 1:
        yield plural_message(
            "Skipped {count:,} row above the table.",
            "Skipped {count:,} rows above the table.",
            above,
        )
    if not header:
        yield message("The table has no header, so its columns are numbered.")
    elif (between := layout.first_row - header[-1] - 1) > 0:
        yield plural_message(
            "Skipped {count:,} row between the header and the data.",
            "Skipped {count:,} rows between the header and the data.",
            between,
        )
    if table.description.ends_early:
        yield message(
            "The table ends at row {row:,}; what follows was skipped.",
            row=table.description.last_row,
        )
    if len(layout.columns) < layout.width:
        first, last = map(column_letters, (layout.columns[0], layout.columns[-1]))
        yield message(
            "Read columns {first} to {last}, and skipped what stands beside them.",
            first=first,
            last=last,
        )
