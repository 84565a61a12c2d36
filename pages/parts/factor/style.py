"""How a part is named, coloured and drawn, the same on every tab."""

import numpy as np

from engine.arrays import Floats
from engine.nmf.analysis import Parts
from pages.parts.factor.source import Chosen
from pages.parts.language import say
from pages.parts.ui import charts

COLOURS = (*charts.PALETTE, "#8e6bd1", "#9aa832", "#a9744f", "#2fb5b0")
HEIGHT = 370
# Plotly would list stacked bars last to first.
KEY = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "traceorder": "normal"}
_MOST_POINTS = 2000


def colour(part: int) -> str:
    return COLOURS[part % len(COLOURS)]


def name(part: int) -> str:
    return say("Part {number}", number=part + 1)


def labels(parts: Parts) -> list[str]:
    return [
        say("Part {number} · {share:.0%}", number=number, share=share)
        for number, share in enumerate(parts.shares, start=1)
    ]


def curve(chosen: Chosen, values: Floats, **more: object) -> charts.Trace:
    """A line over the matrix's rows. A long one keeps the highest point of each stretch."""
    axis = chosen.matrix.axis
    axis = np.arange(1.0, len(values) + 1) if axis is None else axis
    firsts = np.arange(0, len(values), -(-len(values) // _MOST_POINTS))
    at = {"x": axis[firsts], "y": np.fmax.reduceat(values, firsts)}
    return {"type": "scatter", "mode": "lines", **at, **more}
