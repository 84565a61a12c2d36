"""The one way that hot loops are compiled.

Kernels are serial and release the GIL; `threads` spreads them over the cores. Numba's own
`parallel=True` aborts the process when two visitors call it at once under the workqueue layer.
Numba's cache notices edits to a kernel's own file only, so a kernel calls no kernel elsewhere.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TypeVar, cast

import numba

from engine.errors import InputError
from engine.kernels.disk_cache import DisposableCache

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with strict IEEE arithmetic."""
    return _compile(function)


def vector_kernel(function: Function) -> Function:
    """Compile with leave to reorder sums and fuse products. NaN and infinity keep their meaning."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def inner_kernel(function: Function) -> Function:
    """For a step that allocates nothing and that a kernel calls very often: inlined, and without
    the reference counting of its array arguments, which can cost more than its arithmetic."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile(function: Function, **options: object) -> Function:
    if numba.config.DISABLE_JIT:  # the vectors of `simd` exist only in compiled code
        return cast(Function, _refuse)
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # nowhere writable: compile anew in each process
        compiled._cache = DisposableCache(function)
    return cast(Function, compiled)


def _refuse(*arguments: object, **keywords: object) -> NoReturn:
    raise InputError("This needs Numba's compiler; unset NUMBA_DISABLE_JIT and start again.")
