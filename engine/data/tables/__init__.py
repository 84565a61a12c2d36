"""Tables as people save them: bytes, then a `Table`, then checked arrays for a regression.

workbook or dialect  ->  grid (with layout)  ->  columns (with numbers)  ->  selection
"""

from engine.data.tables.columns import Column, Kind
from engine.data.tables.matrix import Matrix, as_matrix
from engine.data.tables.selection import default_features, default_sigma, default_target, select
from engine.data.tables.table import Table, load_table, read_table, table_megabytes
from engine.data.tables.workbook import sheet_names

__all__ = [
    "Column",
    "Kind",
    "Matrix",
    "Table",
    "as_matrix",
    "default_features",
    "default_sigma",
    "default_target",
    "load_table",
    "read_table",
    "select",
    "sheet_names",
    "table_megabytes",
]
