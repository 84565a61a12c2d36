"""NumPy and Matrix Market files. Declared sizes are checked first, and nothing is unpickled."""

import gzip
import io
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from engine.data.files import SizeLimit
from engine.errors import InputError
from engine.messages import message

NPY_MARK, GZIP_MARK, MARKET_MARK = npy.MAGIC_PREFIX, b"\x1f\x8b", b"%%matrixmarket"
MAX_SIDE = 500_000
MAX_ENTRIES = 32_000_000
UNPACKED = SizeLimit(600, message("The unpacked matrix"), message("use a smaller one"))
_SPARSE_ARRAYS = {"format", "shape", "data"}
_MAX_ARRAYS = 1000
_ENTRY_SIGNATURE = b"PK\x01\x02"


def read_npy(content: bytes) -> Any:
    """The array of a `.npy` file."""
    with _damage("NumPy"):
        return _numbers(_array(io.BytesIO(content)))


def is_npz(content: bytes) -> bool:
    """Whether this is a ZIP whose first file is a NumPy array."""
    length = int.from_bytes(content[26:28], "little")
    return content.startswith(b"PK\x03\x04") and content[30 : 30 + length].endswith(b".npy")


def npz_names(content: bytes) -> list[str]:
    """The arrays of a `.npz` file that could be the matrix; none if it holds a sparse one."""
    with _damage("NumPy"), _archive(content) as archive:
        shapes = {name: _header(archive.open(f"{name}.npy"))[0] for name in _names(archive)}
    if shapes.keys() >= _SPARSE_ARRAYS:
        return []
    if names := [name for name, shape in shapes.items() if len(shape) in (2, 3)]:
        return names
    raise InputError("No array in the file has two dimensions; save a matrix in it.")


def read_npz(content: bytes, name: str | None) -> Any:
    """The array of that name, or with None what `scipy.sparse.save_npz` wrote."""
    from scipy import sparse

    with _damage("NumPy"), _archive(content) as archive:
        if name is not None:
            return _numbers(_array(archive.open(f"{name}.npy")))
        for each in _names(archive):
            _checked_shape(archive.open(f"{each}.npy"))
        check_sides(_array(archive.open("shape.npy")).ravel()[:4].tolist())
        matrix = sparse.load_npz(io.BytesIO(content))
        if hasattr(matrix, "check_format"):
            matrix.check_format()  # before any conversion follows its indices
        return _canonical(matrix)


def read_market(content: bytes) -> Any:
    """The matrix of a Matrix Market file."""
    from scipy.io import mminfo, mmread

    content += b"\n"  # without it, SciPy can read past the end
    with _damage("Matrix Market"):
        if b"\0" in content:
            raise ValueError
        rows, columns, entries, layout, _, symmetry = mminfo(io.BytesIO(content))
        check_sides((rows, columns))
        _check_entries(entries * (2 if layout == "coordinate" and symmetry != "general" else 1))
        if symmetry != "general" and rows != columns:
            raise ValueError
        matrix = mmread(io.BytesIO(content), spmatrix=False)
        return _numbers(matrix) if isinstance(matrix, np.ndarray) else _canonical(matrix)


def gunzip(content: bytes) -> bytes:
    with _damage("gzip"), gzip.open(io.BytesIO(content)) as file:
        unpacked = io.BytesIO()
        while piece := file.read(1 << 24):
            UNPACKED.check(unpacked.tell() + unpacked.write(piece))
        return unpacked.getvalue()


@contextmanager
def _damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception:  # each reader reports damage in its own way
        raise InputError(
            "The {kind} file is damaged or cut short; save it again.", kind=kind
        ) from None


def _archive(content: bytes) -> zipfile.ZipFile:
    if content.count(_ENTRY_SIGNATURE) > _MAX_ARRAYS:
        raise InputError(
            "The file has over {limit:,} arrays; save the matrix by itself.", limit=_MAX_ARRAYS
        )
    archive = zipfile.ZipFile(io.BytesIO(content))
    UNPACKED.check(sum(entry.file_size for entry in archive.infolist()))
    # Python unpacks the other methods whole, whatever size they declare.
    if {e.compress_type for e in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InputError("The file uses a rare compression; save it with numpy.savez.")
    return archive


def _names(archive: zipfile.ZipFile) -> list[str]:
    return [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    start = io.BytesIO(file.read(1 << 14))  # a header may declare any length
    read = npy.read_array_header_1_0 if npy.read_magic(start)[0] == 1 else npy.read_array_header_2_0
    shape, _, dtype = read(start)
    return shape, dtype


def _checked_shape(file: IO[bytes]) -> tuple[int, ...]:
    shape, dtype = _header(file)
    if dtype.hasobject:
        raise InputError("The array holds Python objects, which are never loaded; save numbers.")
    _check_entries(math.prod(shape), dtype.itemsize)
    return shape


def _array(file: IO[bytes]) -> Any:
    check_sides(_checked_shape(file))
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)


def _numbers(array: Any) -> Any:
    if array.dtype.kind not in "biuf":
        raise InputError(
            "The matrix holds values of type {dtype}; save real numbers.", dtype=array.dtype
        )
    return array if array.dtype == np.float32 else array.astype(np.float64, copy=False)


def _canonical(matrix: Any) -> Any:
    from scipy.sparse import csr_array

    matrix = csr_array(_numbers(matrix))
    matrix.sum_duplicates()
    return matrix


def check_sides(shape: Any) -> None:
    if (side := max(shape, default=0)) > MAX_SIDE:
        raise InputError(
            "The matrix has a side of {side:,} and the limit is {limit:,}; use a part of it.",
            side=side,
            limit=MAX_SIDE,
        )


def _check_entries(count: int, size: int = 8) -> None:
    if count > MAX_ENTRIES:
        raise InputError(
            "The matrix has {count:,} entries and the limit is {limit:,}; use a part of it.",
            count=count,
            limit=MAX_ENTRIES,
        )
    UNPACKED.check(count * size)
