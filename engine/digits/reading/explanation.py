"""Why a symbol was read as it was, by the model that read it."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits.best import model_inputs
from engine.digits.paper import as_ink
from engine.digits.reading.pipeline import Setup
from engine.digits.strokes import Script
from engine.digits.symbols import load_symbols

NEIGHBOURS = 8


@dataclass(frozen=True)
class Explanation:
    """Pictures run from 0 to 1."""

    model_input: Floats
    anchors: int  # how many learned examples the scores sum over
    neighbours: Floats  # those of them most like the symbol, the nearest first
    neighbour_labels: Ints
    similarities: Floats  # their kernel with it, which is 1 for the same shape in the same place


def explain(glyph: Bytes, point: Floats, script: Script, setup: Setup) -> Explanation:
    """Show what the symbol model makes of one symbol.

    Parameters
    ----------
    glyph
        A `Symbol.glyph`.
    point
        Its `Symbol.point`.
    script
        That of the reading.
    setup
        That of the reader.

    Returns
    -------
    The model's input, and the learned examples that are most like it.
    """
    model = load_symbols(setup.datasets)
    similarities = model.read_outs[script].similarities(point[None])[0]
    nearest = np.argsort(-similarities)[:NEIGHBOURS]
    return Explanation(
        as_ink(model_inputs(Bitmaps.of([glyph]))[0]),
        len(similarities) + sum(each.script == script for each in setup.corrections),
        as_ink(model.pictures[script][nearest]),
        model.labels[script][nearest],
        similarities[nearest],
    )
