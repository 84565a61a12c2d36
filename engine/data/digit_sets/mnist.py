"""Reader for MNIST's IDX files, compressed with gzip or not."""

import gzip
import io
import math
import struct
import zlib
from pathlib import Path

import numpy as np

from engine.arrays import Bytes
from engine.data.digit_sets.bitmaps import Bitmaps, LabelledDigits
from engine.data.digit_sets.validation import FormatError, check_size, checked_labels, reading
from engine.errors import InputError
from engine.messages import message

_KIND = "MNIST IDX"
_GZIP_MARK = b"\x1f\x8b"
_UNSIGNED_BYTES = 0x08


def read_idx(images_path: Path, labels_path: Path) -> LabelledDigits:
    """Read one split of MNIST. Either file may be compressed with gzip.

    Parameters
    ----------
    images_path
        An IDX file of n × height × width bytes.
    labels_path
        An IDX file of n bytes.

    Returns
    -------
    All the digits in the files' order.

    Raises
    ------
    InputError
        If a file cannot be opened, is damaged, or is over a limit of bytes, digits or pixels, or
        the two counts differ.
    """
    with reading(labels_path, _KIND) as content:
        labels = checked_labels(_array(content, dimensions=1))
    with reading(images_path, _KIND) as content:
        images = _array(content, dimensions=3)
    count, height, width = images.shape
    if count != len(labels):
        raise InputError(
            "{images} has {digits:,} digits but {file} has {labels:,} labels. Use the two "
            "files of one set.",
            images=images_path,
            digits=count,
            file=labels_path,
            labels=len(labels),
        )
    bitmaps = Bitmaps.packed(images, np.full(count, height), np.full(count, width))
    return LabelledDigits(bitmaps, labels)


def _array(content: bytes, dimensions: int) -> Bytes:
    # Browsers unpack a download and keep its name, so the content decides, not the suffix.
    stream = gzip.open(io.BytesIO(content)) if content[:2] == _GZIP_MARK else io.BytesIO(content)  # noqa: SIM115
    header = struct.Struct(f">4s{dimensions}I")
    try:
        mark, *shape = header.unpack(stream.read(header.size))
        if mark != bytes([0, 0, _UNSIGNED_BYTES, dimensions]):
            raise FormatError(
                message(
                    "its header does not declare {dimensions}-dimensional bytes",
                    dimensions=dimensions,
                )
            )
        size = math.prod(shape)
        check_size(shape[0], size)
        values = stream.read(size + 1)  # reading on to the end makes gzip verify its checksum
    except (struct.error, zlib.error, EOFError, gzip.BadGzipFile) as error:
        raise FormatError(message("it is cut short or damaged")) from error
    if size == 0 or len(values) != size:
        raise FormatError(message("its length does not match its header"))
    return np.frombuffer(values, np.uint8).reshape(shape)
