"""Fingerprints for cache keys. Every byte counts: Streamlit's own keys only sample large arrays."""

import dataclasses
import hashlib
from collections.abc import Iterator, Mapping
from enum import Enum
from pathlib import PurePath

import numpy as np

_PLAIN = (str, int, float, np.generic, Enum, PurePath, range, type(None))


def digest(*values: object) -> str:
    """Hash values by their types and their whole content.

    Anything that cannot be hashed raises `TypeError`. The values may be numbers, text, bytes,
    paths, arrays, containers and dataclasses. An object with a `digest` string stands for its
    content by that, so it is hashed only once.

    Returns
    -------
    32 hexadecimal digits, the same in every process.
    """
    hasher = hashlib.sha256()
    for piece in _pieces(values):
        hasher.update(b"%d:" % len(piece))
        hasher.update(piece)
    return hasher.hexdigest()[:32]


def _pieces(value: object) -> Iterator[bytes | memoryview]:
    yield type(value).__name__.encode()
    if isinstance(value, bytes):
        yield value
    elif isinstance(value, _PLAIN):
        yield repr(value).encode()
    elif isinstance(known := getattr(value, "digest", None), str):
        yield known.encode()
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield f"{value.dtype}{value.shape}".encode()
        yield value.ravel().view(np.uint8).data
    elif isinstance(value, Mapping):
        yield from _pieces(list(value.items()))
    elif isinstance(value, list | tuple):
        yield b"%d" % len(value)
        for item in value:
            yield from _pieces(item)
    elif dataclasses.is_dataclass(value):
        yield from _pieces([getattr(value, field.name) for field in dataclasses.fields(value)])
    else:
        raise TypeError(f"cannot fingerprint a {type(value).__name__}")
