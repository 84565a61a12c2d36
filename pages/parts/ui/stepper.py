"""A figure whose steps are all sent at once, so that stepping never waits for the server."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pages.parts.language import translate
from pages.parts.ui import address, component
from pages.parts.ui.settings import Setting


@dataclass(frozen=True)
class Figure:
    """Markup with no user's text unescaped, and what its slots hold at each step.

    A frame maps the `data-slot` of an element in `html` to its content. Pointing along an element
    with `data-scrub` picks a step, and pressing one with `data-replay` repeats the CSS animations.
    The steps are numbered from `first`.
    """

    html: str
    frames: Sequence[dict[str, str]]
    first: int = 0


def show(figure: Figure, setting: Setting[Any], step: int) -> None:
    """Draw `step`, or the last one if there are fewer. The visitor's steps go to `setting`."""
    store = address.current()

    def take(chosen: int) -> None:
        store.set(setting, int(chosen))

    data = vars(figure) | {"step": step, "label": translate(setting.label)}
    key = f"{store.widget_key(setting)}-stepper"
    component.show(Path(__file__), key, data, take, isolated=False)


def still(figure: Figure, key: str) -> None:
    """Draw a figure of one frame, with no controls. `st.html` would strip its SVG."""
    component.show(Path(__file__), key, vars(figure) | {"step": figure.first}, isolated=False)
