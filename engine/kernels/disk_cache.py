"""Numba's cache of compiled code, where a damaged file or a full disk only costs time."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache


class DisposableCache(FunctionCache):  # type: ignore[misc]
    """Forgets a kernel's stored code on any failure, so that it is compiled and stored anew."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # damage surfaces as many kinds of error, from pickle's to LLVM's
            self._forget()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:  # the index is written first, and may now point at older code
            self._forget()

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()
