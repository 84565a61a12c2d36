"""What the readers of digit files share: limits, opening, and the wording of a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from engine.arrays import Ints
from engine.data.files import SizeLimit
from engine.errors import InputError
from engine.messages import message

# Four times MNIST's training set. A few bytes can declare far more, so sizes are checked first.
MAX_DIGITS = 250_000
MAX_PIXELS = 200_000_000
FILE_LIMIT = SizeLimit(250, message("The digit file"), message("use one with fewer digits"))


class FormatError(Exception):
    """Why a file's content cannot be used; `reading` adds the file's name and the remedy."""


@contextmanager
def reading(path: Path, kind: str) -> Iterator[bytes]:
    """The bytes of `path`. Any failure to open or parse it leaves as an InputError."""
    try:
        yield FILE_LIMIT.read(path)
    except FormatError as cause:
        raise InputError(
            "{path} is not a usable {kind} file: {cause}. Replace it with an intact copy.",
            path=path,
            kind=kind,
            cause=cause.args[0],
        ) from cause


def check_size(digits: int, pixels: int = 0) -> None:
    """Raise `FormatError` unless a file's count of `digits` and `pixels` is within the limits."""
    if digits == 0:
        raise FormatError(message("it holds no digits"))
    if digits > MAX_DIGITS or pixels > MAX_PIXELS:
        raise FormatError(
            message(
                "it declares more than {digits:,} digits or {pixels:,} pixels",
                digits=MAX_DIGITS,
                pixels=MAX_PIXELS,
            )
        )


def checked_labels(labels: Ints) -> Ints:
    """Return `labels` as int64, or raise `FormatError` if any is not from 0 to 9."""
    if not np.isin(labels, range(10)).all():
        raise FormatError(message("it has labels other than the digits 0 to 9"))
    return labels.astype(np.int64)
