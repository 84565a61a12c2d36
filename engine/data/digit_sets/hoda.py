"""Readers for the two forms of the Hoda digits: run-length coded .cdb, and MATLAB's .mat."""

import io
import struct
from pathlib import Path

import numpy as np

from engine.arrays import Bytes, Ints
from engine.data.digit_sets.bitmaps import Bitmaps, LabelledDigits
from engine.data.digit_sets.validation import FormatError, check_size, checked_labels, reading
from engine.messages import message

_HEADER_BYTES = 1024
_IMAGE_TYPE_OFFSET = 522
_RECORD_MARK = 0xFF
# Decoding needs several integers a run, so it goes a bounded stretch of the file at a time.
_BLOCK_BYTES = 200_000


def read_cdb(path: Path) -> LabelledDigits:
    """Read Hoda's run-length coded format.

    Parameters
    ----------
    path
        A .cdb file of binary pictures.

    Returns
    -------
    All the digits in the file's order, with pixels of 0 and 255.

    Raises
    ------
    InputError
        If a file cannot be opened, is damaged, or is over a limit of bytes, digits or pixels.
    """
    with reading(path, "Hoda .cdb") as content:
        labels, widths, heights, lengths, starts = _records(content).T
        check_size(len(labels), int(widths @ heights))
        if not (widths.all() and heights.all()):
            raise FormatError(message("a digit has no pixels"))
        data = np.frombuffer(content, np.uint8)
        cuts = np.flatnonzero(np.diff(starts // _BLOCK_BYTES)) + 1
        pixels = [
            _decode(data, starts[block], lengths[block], heights[block], widths[block])
            for block in np.split(np.arange(len(labels)), cuts)
        ]
        bitmaps = Bitmaps.packed(np.concatenate(pixels), heights, widths)
        return LabelledDigits(bitmaps, checked_labels(labels))


def _records(content: bytes) -> Ints:
    """A row a record: label, width, height, and the length and offset of its payload."""
    if len(content) < _HEADER_BYTES:
        raise FormatError(message("it is shorter than its header"))
    height, width, count = struct.unpack_from("<BBI", content, 4)
    if content[_IMAGE_TYPE_OFFSET]:
        raise FormatError(message("its header does not declare binary pictures"))
    check_size(count)
    shared_size = (width, height) if width and height else ()
    head = struct.Struct("<BBH" if shared_size else "<BBBBH")
    records: list[tuple[int, ...]] = []
    offset = _HEADER_BYTES
    while len(records) < count and offset + head.size <= len(content):
        mark, label, *own_size, length = head.unpack_from(content, offset)
        if mark != _RECORD_MARK:
            raise FormatError(
                message("digit {number:,} does not start where it should", number=len(records) + 1)
            )
        records.append((label, *(shared_size or own_size), length, offset + head.size))
        offset += head.size + length
    if len(records) < count or offset > len(content):
        raise FormatError(message("it ends before its {count:,} digits do", count=count))
    return np.array(records, np.int64)


def _decode(data: Bytes, starts: Ints, lengths: Ints, heights: Ints, widths: Ints) -> Bytes:
    """Expand runs that alternate paper and ink, and begin anew with paper in each row."""
    record = np.repeat(np.arange(len(starts)), lengths)
    index = np.arange(len(record))
    runs = data[index + (starts - (lengths.cumsum() - lengths))[record]].astype(np.int64)
    sizes = heights * widths
    position = runs.cumsum() - runs - (sizes.cumsum() - sizes)[record]
    row, column = np.divmod(position, widths[record])
    fills_picture = np.bincount(record, runs, len(starts)) == sizes
    if not fills_picture.all() or (column + runs > widths[record]).any():
        raise FormatError(message("a digit's pixels do not match its size"))
    opens_row = (np.diff(row, prepend=-1) != 0) | (np.diff(record, prepend=-1) != 0)
    place_in_row = index - np.maximum.accumulate(index * opens_row)
    return np.repeat((place_in_row % 2 * 255).astype(np.uint8), runs)


def read_mat(path: Path) -> LabelledDigits:
    """Read Hoda's MATLAB format.

    Parameters
    ----------
    path
        A .mat file with a cell array `Data` of 8-bit pictures and a vector `labels`.

    Returns
    -------
    All the digits in the file's order.

    Raises
    ------
    InputError
        If a file cannot be opened, is damaged, or is over a limit of bytes, digits or pixels.
    """
    from scipy.io import loadmat

    names = ["Data", "labels"]
    with reading(path, "Hoda .mat") as content:
        try:
            stored = loadmat(io.BytesIO(content), variable_names=names)  # type: ignore[arg-type]
            pictures, labels = list(stored["Data"].ravel()), stored["labels"].ravel()
        except Exception as error:  # SciPy's parser has no one type for a damaged file
            raise FormatError(message("its arrays Data and labels cannot be read")) from error
        if len(pictures) != len(labels) or not all(map(_is_picture, pictures)):
            raise FormatError(message("it does not hold one 8-bit picture for each label"))
        check_size(len(pictures), sum(picture.size for picture in pictures))
        return LabelledDigits(Bitmaps.of(pictures), checked_labels(labels))


def _is_picture(cell: object) -> bool:
    return isinstance(cell, np.ndarray) and cell.dtype == np.uint8 and cell.ndim == 2
