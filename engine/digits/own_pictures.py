"""The user's own labelled pictures as a data set. They are held in memory, and never cached."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from engine.arrays import Bytes, Ints
from engine.checks import one_of
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.data.digit_sets.sources import SPLITS, Split
from engine.data.images import Picture, decode_picture
from engine.data.picture_sets import (
    NO_CLASS,
    PictureSet,
    Shape,
    as_grey,
    common_shape,
    read_pictures,
    to_shape,
)
from engine.digest import digest
from engine.digits.handwriting import is_handwriting
from engine.digits.normalise import NORMALISATIONS, SIDE, normalise
from engine.digits.paper import LabelledSet, Recipe
from engine.digits.reading import find_ink
from engine.digits.sampling import held_back, hold_out
from engine.errors import InputError
from engine.kernels.threads import parallel_map
from engine.messages import message
from engine.progress import Progress, silent, stage

KINDS: dict[str, str] = {
    "handwriting": message("Handwriting"),
    "photographs": message("Photographs"),
}
MAX_CLASSES = 500
READING_MEGABYTES = 300  # the working memory of `own_pictures`, at the limits


@dataclass(frozen=True, eq=False, repr=False)
class OwnPictures(LabelledSet):
    """n pictures that `Recipe`, `Study` and `evaluate` take in place of a data set's name.

    Attributes
    ----------
    classes, names
        The names of the classes, and of the n files. Both are users' text.
    shape
        The rows and columns of every picture.
    kind
        A key of `KINDS`.
    pixels
        n rows of bytes, for each normalisation.
    labels
        Each picture's place in `classes`.
    skipped
        The files that are not pictures or are in no class folder.
    blank
        The pictures of handwriting in which no ink was found. They are left out too.
    """

    classes: tuple[str, ...]
    shape: Shape
    kind: str
    pixels: dict[str, Bytes] = field(repr=False)
    labels: Ints
    names: tuple[str, ...]
    skipped: tuple[str, ...]
    blank: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<{len(self.labels):,} pictures ({self.kind}) in {len(self.classes)} classes>"

    @cached_property
    def digest(self) -> str:
        return digest(self.classes, self.shape, self.pixels, self.labels)

    @property
    def training_sizes(self) -> Ints:
        """How many pictures of each class are not held out."""
        sizes = np.bincount(self.labels)
        return sizes - held_back(sizes)

    @property
    def most_k(self) -> int:
        return min(super().most_k, int(self.training_sizes.max()))

    def most_k_together(self, label: int | None = None) -> int:
        """The largest k that leaves something to solve in one class, or in all as one matrix."""
        pictures = self.training_sizes.sum() if label is None else self.training_sizes[label]
        return max(min(super().most_k, int(pictures)) - 1, 1)

    def positions(self, split: Split, seed: int) -> Ints:
        """Return which of the n pictures are in `split`, when `seed` draws the held-out ones."""
        train, test = hold_out(self.labels, seed)
        groups = train if one_of(split, "The split", SPLITS) == "train" else test
        return np.sort(np.concatenate(groups))

    def load(
        self, split: Split, normalisation: str, seed: int, progress: Progress
    ) -> tuple[Bytes, Ints]:
        chosen = self.positions(split, seed)
        return self.pixels[normalisation][chosen], self.labels[chosen]


def own_pictures(
    source: bytes | str | Path, kind: str | None = None, progress: Progress = silent
) -> OwnPictures:
    """Make a data set of a ZIP or a folder that has a folder of pictures for each class.

    Parameters
    ----------
    source
        A ZIP's bytes, or the path of a ZIP or a folder.
    kind
        "handwriting" finds the ink and brings it to 16 × 16. "photographs" keeps grey values and
        proportions. By default the pictures decide.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The data set.

    Raises
    ------
    InputError
        If `read_pictures` refuses the source, there are not 2 to `MAX_CLASSES` classes, or no class
        has a picture to spare for testing.
    """
    if kind is not None:
        one_of(kind, "The kind", KINDS)
    found = read_pictures(source, stage(progress, 0, 0.4))
    if not 2 <= len(found.classes) <= MAX_CLASSES:
        raise InputError(
            "There are {count} class folders; put the pictures in "
            "one folder for each class, with 2 to {most} classes.",
            count=len(found.classes) or message("fewer than 2"),
            most=MAX_CLASSES,
        )
    filed = np.flatnonzero(found.labels != NO_CLASS)
    greys = found.pictures.take(filed)
    kind = kind or ("handwriting" if is_handwriting(greys) else "photographs")
    shape = (SIDE, SIDE) if kind == "handwriting" else common_shape(greys)
    pixels = _prepare(greys, kind, shape, stage(progress, 0.4, 1))
    usable = pixels["moments"].any(axis=1) | (kind == "photographs")
    _check_sizes(found, filed[usable])
    names = np.array(found.names, object)
    return OwnPictures(
        found.classes,
        shape,
        kind,
        {name: rows[usable] for name, rows in pixels.items()},
        found.labels[filed[usable]],
        tuple(names[filed[usable]]),
        (*found.skipped, *names[found.labels == NO_CLASS]),
        tuple(names[filed[~usable]]),
    )


def prepare_picture(content: bytes, recipe: Recipe) -> Bytes:
    """Prepare a new picture as a recipe's training pictures were.

    Parameters
    ----------
    content
        A picture file's bytes.
    recipe
        Gives the data set, which may be built in, and the normalisation.

    Returns
    -------
    One row of bytes, for the `residuals` or `reconstruct` of that recipe's model.

    Raises
    ------
    InputError
        If `decode_picture` refuses the file, or the picture is blank.
    """
    data = recipe.data
    kind = data.kind if isinstance(data, OwnPictures) else "handwriting"
    grey = Bitmaps.of([as_grey(decode_picture(content))])
    row: Bytes = _prepare(grey, kind, data.shape, silent)[recipe.normalisation][0]
    if not np.ptp(row):
        raise InputError("The picture is blank, so there is nothing to classify; try another.")
    return row


def _prepare(greys: Bitmaps, kind: str, shape: Shape, progress: Progress) -> dict[str, Bytes]:
    if kind == "photographs":
        return dict.fromkeys(NORMALISATIONS, to_shape(greys, shape))

    def ink(index: int) -> Bytes:
        found = find_ink(Picture(Image.fromarray(greys[index]).convert("RGB")))
        return np.zeros((1, 1), np.uint8) if found is None else found

    inks = Bitmaps.of(parallel_map(ink, range(len(greys)), progress, message("Finding the ink")))
    return {name: _at_full_strength(normalise(inks, name)) for name in NORMALISATIONS}


def _at_full_strength(rows: Bytes) -> Bytes:
    """A fine pen is faint at 16 × 16, and would count for little in training."""
    return np.asarray(np.rint(rows * (255 / rows.max(axis=1, keepdims=True).clip(1))), np.uint8)


def _check_sizes(found: PictureSet, usable: Ints) -> None:
    sizes = np.bincount(found.labels[usable], minlength=len(found.classes))
    if not sizes.all():
        raise InputError(
            "No ink was found in any picture of the class {name}; "
            "remove that folder, or treat the pictures as photographs.",
            name=repr(found.classes[sizes.argmin()]),
        )
    if not held_back(sizes).any():
        raise InputError("Each class has one picture, which leaves none to test on; add more.")
