"""Tables as people save them: bytes, then a `Table`, then checked arrays for a regression.

`files` cuts the bytes into cells, `inference` guesses a `Description` of them, `columns` reads
them as it says, and `selection` or `matrix` makes the arrays.
"""

from engine.data.tables.columns import Column
from engine.data.tables.description import Description, Kind, Overrides, Role
from engine.data.tables.files.workbook import sheet_names
from engine.data.tables.matrix import Matrix, as_matrix
from engine.data.tables.selection import default_features, default_sigma, default_target, select
from engine.data.tables.table import Table, first_rows, load_table, read_table, table_megabytes

__all__ = [
    "Column",
    "Description",
    "Kind",
    "Matrix",
    "Overrides",
    "Role",
    "Table",
    "as_matrix",
    "default_features",
    "default_sigma",
    "default_target",
    "first_rows",
    "load_table",
    "read_table",
    "select",
    "sheet_names",
    "table_megabytes",
]
