"""What the classifier needs of a data set, be it built in or the user's own."""

import math
from abc import ABC, abstractmethod

from engine.arrays import Bytes, Ints
from engine.checks import whole_number
from engine.data.cache import ArrayCache
from engine.data.digit_sets.sources import Split
from engine.digest import digest
from engine.digits.datasets import load_split, require_dataset, valid_dataset
from engine.digits.normalise import SETTINGS, SIDE, normalise, valid_normalisation
from engine.digits.sampling import DIGITS
from engine.progress import Progress, silent

_pixels: ArrayCache[Bytes] = ArrayCache(lambda arrays: arrays["pixels"])


class LabelledSet(ABC):
    """Pictures of one `shape` (rows, columns) in named `classes`, in two splits."""

    classes: tuple[str, ...]
    shape: tuple[int, int]

    @property
    def most_k(self) -> int:
        """The most basis images that a class can have."""
        return math.prod(self.shape)

    def valid_class(self, label: int) -> int:
        """Return `label` if it is the place of one of `classes`, and raise `InputError` if not."""
        return whole_number(label, "The class", 0, len(self.classes) - 1)

    @abstractmethod
    def load(
        self, split: Split, normalisation: str, seed: int, progress: Progress
    ) -> tuple[Bytes, Ints]:
        """See `load_pixels`."""


Data = str | LabelledSet  # a key of `DATASETS`, or the set itself


class _Digits(LabelledSet):
    classes = tuple(map(str, DIGITS))
    shape = SIDE, SIDE

    def __init__(self, name: str) -> None:
        self.name = valid_dataset(name)

    def load(
        self, split: Split, normalisation: str, seed: int, progress: Progress
    ) -> tuple[Bytes, Ints]:
        digits = load_split(self.name, split, progress)
        pixels = _pixels.get(
            f"{self.name}-{split}-{normalisation}",
            digest(require_dataset(self.name).fingerprint(split), SETTINGS),
            lambda _: {"pixels": normalise(digits.bitmaps, normalisation)},
            progress,
        )
        return pixels, digits.labels


def labelled_set(dataset: Data) -> LabelledSet:
    """Return the set that `dataset` is or names, unloaded. An unknown name raises `InputError`."""
    return dataset if isinstance(dataset, LabelledSet) else _Digits(dataset)


def load_pixels(
    dataset: Data, split: Split, normalisation: str, progress: Progress = silent, seed: int = 0
) -> tuple[Bytes, Ints]:
    """Load a whole split. Only the built-in sets go through the disk cache.

    Parameters
    ----------
    dataset
        A key of `DATASETS`, or pictures from `own_pictures`.
    split
        "train" or "test".
    normalisation
        "moments" or "stretch"; see `normalise`. Photographs have no use for it.
    progress
        Called with the share done and a few words. Raising from it stops the work.
    seed
        Draws the test pictures of a set that has no test split of its own.

    Returns
    -------
    n rows of bytes and n labels. Callers may share these arrays, so leave them unchanged.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or the split or the normalisation is unknown.
    """
    return labelled_set(dataset).load(split, valid_normalisation(normalisation), seed, progress)
