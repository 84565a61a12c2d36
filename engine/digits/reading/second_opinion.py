"""The simpler classifier's view of the same digits: one NMF basis each, and the least residual."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits.normalise import normalise
from engine.digits.paper import Recipe, Subspaces, as_ink
from engine.digits.reading.result import Number, Reading, Symbol
from engine.messages import message

_DOT = 0.5  # of the tallest digit's height


@dataclass(frozen=True)
class Opinion:
    """Pictures run from 0 to 1, and differences from -1 to 1."""

    model_input: Floats
    reconstructions: Floats  # of `model_input`, by each digit's basis
    differences: Floats
    residuals: Floats  # the sums of their squares

    @property
    def ranking(self) -> Ints:
        """The ten digits by residual, the least first."""
        return np.argsort(self.residuals, kind="stable")


def paper_recipe(dataset: str) -> Recipe:
    """Return the recipe of the bases to read with: the usual k, on enough of `dataset`."""
    return Recipe(dataset, train_size=10_000, method="hals")


def ask_bases(glyph: Bytes, bases: Subspaces) -> Opinion:
    """Rebuild a `Symbol.glyph` from each of the `bases`, which come from `paper_recipe`."""
    pixels = normalise(Bitmaps.of([glyph]))[0]
    fits = [bases.reconstruct(pixels, digit) for digit in range(10)]
    rebuilt = np.array([fit.picture for fit in fits])
    residuals = np.array([fit.residual for fit in fits])
    return Opinion(as_ink(pixels), rebuilt, as_ink(pixels) - rebuilt, residuals)


def named_by_bases(reading: Reading, bases: Subspaces) -> Reading:
    """Return `reading` with its digits named by `bases`. It is sure only if both models are."""
    if not reading.digits:
        return reading
    values = bases.predict(normalise(Bitmaps.of(digit.glyph for digit in reading.digits)))
    tallest = max(digit.box[3] - digit.box[1] for digit in reading.digits)
    renamed = {
        digit: replace(digit, value=int(value))
        for digit, value in zip(reading.digits, values, strict=True)
        # A Persian zero is known by its size, which the bases do not see.
        if value != digit.value and digit.box[3] - digit.box[1] > _DOT * tallest
    }

    def named(symbols: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        return tuple(renamed.get(symbol, symbol) for symbol in symbols)

    doubts = [
        message("the best model reads {best} for {other}", best=old.value, other=new.value)
        for old, new in renamed.items()
    ]
    return replace(
        reading,
        numbers=tuple(tuple(Number(named(n.symbols)) for n in row) for row in reading.numbers),
        symbols=named(reading.symbols),
        doubt=next(iter(doubts), reading.doubt),
    )
