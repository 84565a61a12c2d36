"""How the screen is presented: its size on a projector, and where a lesson's controls go."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.ui import address, component
from pages.parts.ui.session import per_visitor

_DESIGNED_HEIGHT = 720  # every screen's main picture fits a window this high
_HIDDEN_HEIGHT = 55  # the navigation bar's


@dataclass
class Display:
    window_height: int = _DESIGNED_HEIGHT
    is_narrow: bool = False
    featured: Collection[str] = ()  # the keys of the settings whose controls go in `panel`
    panel: DeltaGenerator | None = None
    drawn: dict[str, str] = field(default_factory=dict)  # each control's label and value

    def place_of(self, key: str) -> AbstractContextManager[Any]:
        return self.panel if self.panel and key in self.featured else nullcontext()


current = per_visitor(Display)


def text_scale() -> float:
    """How many times its usual size the type is."""
    shown = current()
    if shown.is_narrow or not address.get(address.PROJECTOR):
        return 1.0
    return min(max(shown.window_height / 750, 1.15), 2.8)


def picture_height(usual: int) -> int:
    """On a projector, a picture takes what the larger type leaves of the window."""
    if (scale := text_scale()) == 1:
        return usual
    rest = _DESIGNED_HEIGHT - _HIDDEN_HEIGHT - usual
    return max(round(current().window_height - scale * rest), round(0.9 * usual))


def apply_projector() -> None:
    """In projector mode, add its style, and ask the browser for the size of its window."""
    if address.get(address.PROJECTOR):
        data = {"scale": text_scale(), "height": current().window_height}
        with st.container(key="projector"):
            source = Path(__file__).with_name("projector")
            component.show(source, "window", data, _take_window, isolated=False)


def _take_window(size: dict[str, Any]) -> None:
    shown = current()
    shown.window_height, shown.is_narrow = min(int(size["height"]), 5000), bool(size["narrow"])
