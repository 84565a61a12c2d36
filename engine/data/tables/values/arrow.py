"""Between Arrow and NumPy by way of buffers: Arrow's own conversions import pandas, slowly."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints

Texts: TypeAlias = Any  # an Arrow array of strings
_MANY = 2_000


def to_numpy(array: Any, dtype: type) -> NDArray[Any]:
    size = np.dtype(dtype).itemsize
    return np.frombuffer(array.buffers()[1] or b"", dtype, len(array), array.offset * size)


def to_mask(array: Any) -> Bools:
    return to_numpy(pc.cast(array, pa.uint8()), np.bool_)


def matches(cells: Texts, pattern: str) -> Bools:
    return to_mask(pc.match_substring_regex(cells, f"(?i)^(?:{pattern})$"))


def take(cells: Texts, rows: Ints) -> Texts:
    indices = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, indices]))


def keep(cells: Texts, wanted: Bools) -> Texts:
    return cells if wanted.all() else take(cells, np.flatnonzero(wanted))


def sample(cells: Texts, count: int) -> list[str]:
    """Up to `count` cells from top to bottom."""
    rows = np.linspace(0, len(cells) - 1, min(count, len(cells)), dtype=np.int64)
    return list(take(cells, rows).to_pylist())


def content(cells: Texts) -> bytes:
    """The text of all cells, end to end."""
    return bytes(cells.buffers()[2] or b"")


def with_content(cells: Texts, text: bytes) -> Texts:
    """The same cells cut from other text of the same length."""
    buffers = [*cells.buffers()[:2], pa.py_buffer(text)]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def from_lengths(text: bytes, lengths: NDArray[Any]) -> Texts:
    """Cells cut from UTF-8 text, end to end."""
    offsets = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.string(), len(lengths), buffers)


def from_list(cells: list[str]) -> Texts:
    encoded = [cell.encode() for cell in cells]
    return from_lengths(b"".join(encoded), np.array([*map(len, encoded)], np.int32))


def distinct(cells: Texts) -> tuple[list[str], NDArray[np.int32]]:
    """The different cells, and for each cell its place among them."""
    encoded = cells.dictionary_encode()
    return encoded.dictionary.to_pylist(), to_numpy(encoded.indices, np.int32)


def without_repeats(cells: Texts) -> tuple[Texts, NDArray[np.int32] | slice]:
    """Fewer cells to work on, if many repeat, and the index that restores them all."""
    if len(cells) < _MANY or 2 * len(cells[:_MANY].unique()) > _MANY:
        return cells, slice(None)
    encoded = cells.dictionary_encode()
    return encoded.dictionary, to_numpy(encoded.indices, np.int32)


def from_floats(values: Floats) -> Any:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.float64(), len(values), [None, buffer])


def after(cells: Texts, starts: Texts) -> Texts:
    """What each cell has after its start."""
    whole, cut = (to_numpy(pc.binary_length(texts), np.int32) for texts in (cells, starts))
    pieces = from_lengths(
        content(pa.concat_arrays([cells])), np.column_stack([cut, whole - cut]).ravel()
    )
    return take(pieces, np.arange(1, 2 * len(cells), 2))
