"""The drawing pad."""

from collections.abc import Callable
from pathlib import Path

from engine.digits.reading.ink.pad import DOT_WIDTH, PAD_HEIGHT, PAD_WIDTH, PEN_WIDTH, Strokes
from pages.parts.ui import component


def show(strokes: Strokes, on_change: Callable[[Strokes], None]) -> None:
    sizes = {"width": PAD_WIDTH, "height": PAD_HEIGHT, "pen": PEN_WIDTH, "dot": DOT_WIDTH}
    component.show(Path(__file__), "pad", sizes | {"strokes": strokes}, on_change)
