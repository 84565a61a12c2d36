"""Between Arrow and NumPy by way of buffers: Arrow's own conversions import pandas, slowly."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.arrays import Bools, Ints

Cells: TypeAlias = Any  # an Arrow array of strings


def to_numpy(array: Any, dtype: type) -> NDArray[Any]:
    size = np.dtype(dtype).itemsize
    return np.frombuffer(array.buffers()[1] or b"", dtype, len(array), array.offset * size)


def to_mask(array: Any) -> Bools:
    return to_numpy(pc.cast(array, pa.uint8()), np.bool_)


def matches(cells: Cells, pattern: str) -> Bools:
    return to_mask(pc.match_substring_regex(cells, f"(?i)^(?:{pattern})$"))


def take(cells: Cells, rows: Ints) -> Cells:
    indices = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, indices]))


def keep(cells: Cells, wanted: Bools) -> Cells:
    return cells if wanted.all() else take(cells, np.flatnonzero(wanted))


def sample(cells: Cells, count: int) -> list[str]:
    """Up to `count` cells from top to bottom."""
    rows = np.linspace(0, len(cells) - 1, min(count, len(cells)), dtype=np.int64)
    return list(take(cells, rows).to_pylist())


def content(cells: Cells) -> bytes:
    """The text of all cells, end to end."""
    return bytes(cells.buffers()[2] or b"")


def with_content(cells: Cells, text: bytes) -> Cells:
    """The same cells cut from other text of the same length."""
    buffers = [*cells.buffers()[:2], pa.py_buffer(text)]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
