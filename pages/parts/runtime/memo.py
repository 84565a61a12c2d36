"""A store of finished results, bounded in bytes."""

import dataclasses
import sys
from collections import OrderedDict
from collections.abc import Mapping
from typing import Generic, TypeVar

import numpy as np

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Forgets the least recently used. Callers do the locking.

    It stretches to hold two of its largest entry, or a large table and the columns chosen from it
    would push each other out on every rerun.
    """

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.held_bytes = 0
        self._entries: OrderedDict[str, tuple[Value, int]] = OrderedDict()

    def get(self, key: str) -> Value | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: str, value: Value, size: int) -> None:
        self.held_bytes += size - self._entries.pop(key, (value, 0))[1]
        self._entries[key] = value, size
        while self.held_bytes > self.max_bytes and self.held_bytes > self._stretched():
            self.held_bytes -= self._entries.popitem(last=False)[1][1]

    def forget_larger(self, size: int) -> None:
        for key in [key for key, (_, held) in self._entries.items() if held > size]:
            self.held_bytes -= self._entries.pop(key)[1]

    def _stretched(self) -> float:
        return 2.2 * max(size for _, size in self._entries.values())


def size_of(value: object, seen: set[int] | None = None) -> int:
    """Roughly the bytes that `value` keeps alive."""
    seen = set() if seen is None else seen
    if isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
        value = value.base
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(size := getattr(value, "nbytes", None), int):
        return size
    parts: list[object] = []
    if isinstance(value, Mapping):
        parts = list(value.values())
    elif isinstance(value, list | tuple):
        parts = list(value)
    elif dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
    return sys.getsizeof(value) + sum(size_of(part, seen) for part in parts)
