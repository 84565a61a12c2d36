"""Derived arrays cached in memory and on disk: no pickle, atomic writes, rebuilt if damaged."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.data.folders import cache_folder
from engine.progress import Progress
from engine.single_flight import SingleFlight

Arrays = dict[str, NDArray[Any]]
Value = TypeVar("Value")

MAX_CACHE_BYTES = 1_500_000_000
ABANDONED_SECONDS = 3600
# The folder may be one that the user keeps other things in; only these are ours to delete.
_PREFIX = "lsqlab-"


class ArrayCache(Generic[Value]):
    """Values made from arrays: held in memory for this process, and on disk for the next.

    Memory holds one value a name, replaced when its key changes, so it stays bounded.

    Parameters
    ----------
    restore
        Makes a value from its arrays.
    """

    def __init__(self, restore: Callable[[Arrays], Value]) -> None:
        self._restore = restore
        self._held: dict[str, dict[str, Value]] = {}
        self._loading = SingleFlight()

    def get(
        self, name: str, key: str, build: Callable[[Progress], Arrays], progress: Progress
    ) -> Value:
        """Return a value from memory, else from disk, else by building it.

        Callers that ask meanwhile share the work and see its progress.

        Parameters
        ----------
        name
            What the value is. It becomes part of a file's name.
        key
            A digest of everything that the value depends on.
        build
            Makes the arrays, and reports to the callback that it is given.
        progress
            Called with the share done and a few words. Raising from it stops the work.

        Returns
        -------
        One object for every caller, so leave it unchanged.
        """

        def load(report: Progress) -> Value:
            held = self._held.get(name, {})
            if key not in held:  # another caller's load may have ended just now
                arrays = cached_arrays(name, key, lambda: build(report))
                held = self._held[name] = {key: self._restore(arrays)}
            return held[key]

        held = self._held.get(name, {})
        return held[key] if key in held else self._loading.run((name, key), load, progress)


def cached_arrays(name: str, key: str, build: Callable[[], Arrays]) -> Arrays:
    """Load arrays from the cache folder, or build and store them.

    A damaged file is rebuilt, and a folder that cannot be written only costs time.

    Parameters
    ----------
    name
        What the arrays are. It becomes part of the file's name.
    key
        A digest of everything that they depend on.
    build
        Makes them. They must not hold Python objects.

    Returns
    -------
    The arrays, by name.
    """
    path = cache_folder() / f"{_PREFIX}{name}-{key}.npz"
    # Damage surfaces as many kinds of error, from zipfile's CRC check to NumPy's header parser.
    with suppress(Exception):
        return _load(path)
    arrays = build()
    with suppress(OSError):  # a read-only or full folder only costs time
        _store(path, arrays)
        _prune(path.parent)
    return arrays


def _load(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        # A damaged zip directory can hide members silently, so the file lists its own.
        return {str(name): stored[name] for name in stored["_names"]}


def _store(path: Path, arrays: Arrays) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            np.savez(file, allow_pickle=False, _names=list(arrays), **arrays)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _prune(folder: Path) -> None:
    """Drop what killed writers left behind, and the oldest files past the size limit."""
    for partial in folder.glob(f"{_PREFIX}*.partial"):
        if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
            partial.unlink(missing_ok=True)
    total = 0
    for path in sorted(folder.glob(f"{_PREFIX}*.npz"), key=lambda p: -p.stat().st_mtime):
        total += path.stat().st_size
        if total > MAX_CACHE_BYTES:
            path.unlink(missing_ok=True)
