"""Seeded draws, class by class."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Ints
from engine.checks import valid_seed, whole_number
from engine.errors import InputError

DIGITS = range(10)
_HELD_OUT = 0.2


def valid_digit(digit: int) -> int:
    """Return `digit` if it is a whole number from 0 to 9, and raise `InputError` if not."""
    return whole_number(digit, "The digit", DIGITS[0], DIGITS[-1])


def size_per_class(size: int, available: Sequence[int], name: str) -> int:
    """Divide a sample equally among the classes.

    Parameters
    ----------
    size
        Of the whole sample.
    available
        The examples of each class.
    name
        What the error calls the size.

    Returns
    -------
    How many to take of each.

    Raises
    ------
    InputError
        If the size is not a multiple of the number of classes, or one has too few examples.
    """
    count, largest = len(available), len(available) * min(available)
    if not isinstance(size, int | np.integer) or size % count or not count <= size <= largest:
        raise InputError(
            f"{name} is {size}, but a sample has the same number of each class; "
            f"choose a multiple of {count} from {count} to {largest:,}, or leave it out for all."
        )
    return int(size) // count


def shuffled_by_class(labels: Ints, seed: int) -> list[Ints]:
    """Each class's positions in a seeded order. Samples are its prefixes, so they nest."""
    rng = np.random.default_rng(valid_seed(seed))
    return [rng.permutation(np.flatnonzero(labels == label)) for label in range(labels.max() + 1)]


def held_back(sizes: Ints, most: int | None = None) -> Ints:
    """How many to hold out of classes of these sizes: a fifth, from 1 to `most`, but never all."""
    share = np.rint(_HELD_OUT * sizes).astype(int).clip(1, most)
    return np.asarray(np.minimum(share, (sizes - 1).clip(0)))


def hold_out(labels: Ints, seed: int, most: int | None = None) -> tuple[list[Ints], list[Ints]]:
    """Each class's positions to train on, and those that `held_back` keeps from training."""
    sizes = np.bincount(labels)
    cuts = list(zip(shuffled_by_class(labels, seed), sizes - held_back(sizes, most), strict=True))
    return [group[:cut] for group, cut in cuts], [group[cut:] for group, cut in cuts]


def balanced_sample(labels: Ints, size: int | None, seed: int, name: str = "The size") -> Ints:
    """Draw the same number of each class that occurs, without replacement.

    Parameters
    ----------
    labels
        n classes, counted from 0.
    size
        Of the whole sample; None or n for all, in their order.
    seed
        Decides the draw.
    name
        What the error calls the size.

    Returns
    -------
    Positions in `labels`. For one seed, a smaller sample is part of a larger one.

    Raises
    ------
    InputError
        If the size is not a multiple of the number of classes, or one has too few examples.
    """
    if size is None or size == len(labels):
        return np.arange(len(labels))
    groups = [group for group in shuffled_by_class(labels, seed) if len(group)]
    each = size_per_class(size, [len(group) for group in groups], name)
    return np.concatenate([group[:each] for group in groups])
