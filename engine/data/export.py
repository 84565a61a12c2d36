"""The one CSV writer. Numbers keep every digit; text never becomes a spreadsheet formula."""

import codecs
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A spreadsheet set to another separator starts a new cell after a semicolon, tab or line break.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def csv_bytes(columns: Mapping[str, Sequence[Any] | NDArray[Any]]) -> bytes:
    """Write a table as CSV that a spreadsheet opens safely.

    Parameters
    ----------
    columns
        Columns of equal length, by heading. None and NaN become empty cells.

    Returns
    -------
    UTF-8, with a byte order mark unless it is all ASCII. Text that would run as a formula has a
    leading apostrophe.
    """
    import pyarrow as pa
    from pyarrow import csv

    arrays = [pa.array(values, from_pandas=True) for values in columns.values()]
    for index, array in enumerate(arrays):
        if pa.types.is_string(array.type) or pa.types.is_large_string(array.type):
            arrays[index] = pa.array([text and _inert(text) for text in array.to_pylist()])
    sink = io.BytesIO()
    csv.write_csv(pa.table(arrays, names=[_inert(name) for name in columns]), sink)
    content = sink.getvalue()
    # Without the mark, Excel reads UTF-8 as the local Windows encoding.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _inert(text: str) -> str:
    return text if _NEGATIVE_NUMBER.fullmatch(text) else _FORMULA_START.sub("'", text)


def npz_bytes(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """Return `arrays`, by name, as a compressed file that `numpy.load` reads without pickle."""
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()
