"""From files to grey pictures, their names and their classes."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from engine.arrays import Bytes, Ints
from engine.data import images
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.data.picture_sets.listing import (
    MAX_FILES,
    MAX_UNPACKED_MEGABYTES,
    File,
    list_files,
    natural_order,
)
from engine.digest import digest
from engine.errors import InputError
from engine.messages import message
from engine.progress import Progress, silent

MAX_GIGAPIXELS = 4
LIMITS = message(
    "{files:,} files, {megabytes:,} MB unpacked and {gigapixels} gigapixels in all",
    files=MAX_FILES,
    megabytes=MAX_UNPACKED_MEGABYTES,
    gigapixels=MAX_GIGAPIXELS,
)
NO_CLASS = -1
# Pictures are scaled down as they are read, to this many pixels each and this many in all.
_KEPT_EACH = 400 * 400
_KEPT_IN_ALL = 80_000_000
_SPLIT_FOLDERS = {"train", "training", "test", "testing", "val", "valid", "validation"}


@dataclass(frozen=True, eq=False)
class PictureSet:
    """n grey pictures of any sizes, in the order of their names.

    Attributes
    ----------
    pictures
        0 is black and 255 is white, as in the files. Large ones are scaled down.
    names
        Each one's path within the ZIP or folder. Like `classes`, these are users' text.
    classes
        The names of the class folders; empty unless there are at least two.
    labels
        Each picture's place in `classes`, or `NO_CLASS` if it is in none of those folders.
    skipped
        The names of the files that are hidden, damaged or not pictures.
    """

    pictures: Bitmaps
    names: tuple[str, ...]
    classes: tuple[str, ...]
    labels: Ints
    skipped: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def digest(self) -> str:
        return digest(self.pictures, self.names, self.skipped)


def read_pictures(source: bytes | str | Path, progress: Progress = silent) -> PictureSet:
    """Read every picture of a ZIP or a folder, in memory.

    Parameters
    ----------
    source
        A ZIP's bytes, or the path of a ZIP or a folder. The content decides what is a picture.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The pictures, with their classes if they lie in folders.

    Raises
    ------
    InputError
        If the source cannot be read, holds no picture or is over `LIMITS`. Files and bytes are
        counted before anything is unpacked, and pixels before anything is decoded.
    """
    files = list_files(source)
    candidates, pixels = [], 0
    for done, file in enumerate(files):
        progress(0.2 * done / len(files), message("Checking the files"))
        if not file.hidden and (declared := _declared_pixels(file)):
            candidates.append(file)
            pixels += declared
        if pixels > MAX_GIGAPIXELS * 10**9:
            raise InputError(
                "The pictures are over the limit of {limit} gigapixels in all; scale them down.",
                limit=MAX_GIGAPIXELS,
            )
    read: dict[File, Bytes] = {}
    for done, file in enumerate(candidates):
        progress(0.2 + 0.8 * done / len(candidates), message("Reading the pictures"))
        try:
            picture = images.decode_picture(file.read())
        except InputError:
            continue
        read[file] = as_grey(picture, min(_KEPT_EACH, _KEPT_IN_ALL // len(candidates)))
    if not read:
        raise InputError(
            "No file is a picture; save them as {formats}.", formats=images.FORMAT_NAMES
        )
    folders = _class_folders([file.parts[:-1] for file in read])
    classes = sorted(set(filter(None, folders)), key=natural_order)
    places = {name: place for place, name in enumerate(classes)}
    return PictureSet(
        Bitmaps.of(read.values()),
        tuple(file.name for file in read),
        tuple(classes),
        np.array([places.get(folder, NO_CLASS) for folder in folders]),
        tuple(file.name for file in files if file not in read),
    )


def as_grey(picture: images.Picture, most_pixels: int = _KEPT_EACH) -> Bytes:
    """Return the grey values of `picture`, scaled down to about `most_pixels` if it has more."""
    grey = picture.image.convert("L")
    scale = math.sqrt(most_pixels / (grey.width * grey.height))
    if scale < 1:
        size = math.ceil(grey.width * scale), math.ceil(grey.height * scale)
        grey = grey.resize(size, Image.Resampling.BOX)
    return np.asarray(grey)


def _declared_pixels(file: File) -> int:
    """From the header alone; 0 for what is not a picture."""
    try:
        with images.open_image(file.read()) as image:
            return image.width * image.height
    except MemoryError:
        raise
    except Exception:  # each decoder, and zipfile, reports damage in its own way
        return 0


def _class_folders(paths: list[tuple[str, ...]]) -> list[str]:
    """Each path's folder at the first depth where they part, splits such as train/ aside."""
    for depth in range(max(map(len, paths))):
        folders = [path[depth] if depth < len(path) else "" for path in paths]
        names = set(folders) - {""}
        if len(names) > 1 and not {name.lower() for name in names} <= _SPLIT_FOLDERS:
            return folders
    return [""] * len(paths)
