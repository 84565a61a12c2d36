"""Adding, moving and removing points on the chart. Each change rewrites the sidebar's list."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from engine.arrays import Floats
from engine.regression import grid
from pages.parts.inputs.by_hand import MAX_POINTS, POINTS
from pages.parts.language import say
from pages.parts.ui import address, component
from pages.parts.ui.session import per_visitor

Frame = tuple[Floats, Floats]

_MARGIN = 0.2
_MOST_UNDONE = 100


@dataclass
class _View:
    frames: dict[tuple[bool, bool], Frame] = field(default_factory=dict)  # by which axes are log
    points: str | None = None  # the list that those were made for, or that was edited inside them
    earlier: list[str] = field(default_factory=list)  # the list before each gesture
    gesture: float | None = None


_view = per_visitor(_View)


def frame(x: Floats, y: Floats, log_x: bool, log_y: bool) -> Frame:
    """The axes' ranges. Edits on the chart leave them still, or a drag would chase them."""
    view, points = _view(), address.get(POINTS)
    if view.points != points:
        view.frames, view.points, view.earlier = {}, points, []
    around = grid(x, 2, _MARGIN, log_x), grid(y, 2, _MARGIN, log_y)
    return view.frames.setdefault((log_x, log_y), around)


def attach(container_key: str, x: Floats, y: Floats) -> None:
    """Make the chart in that container editable."""
    points = np.column_stack([x, y]).tolist()
    data = {"container": container_key, "points": points, "most": MAX_POINTS}
    st.caption(say("**Click to add a point, drag one to move it, and click one to remove it.**"))
    component.show(Path(__file__), "point-editor", data, _take_edit, isolated=False)


def offer_undo() -> None:
    """In the sidebar, where it stays even if the last edit left nothing to draw."""
    view = _view()
    is_possible = bool(view.earlier) and view.points == address.get(POINTS)
    about = say("Take back the last change on the chart.")
    st.sidebar.button(
        say("Undo"), icon=":material/undo:", help=about, on_click=_undo, disabled=not is_possible
    )


def _take_edit(edit: dict[str, Any]) -> None:
    view = _view()
    if edit["gesture"] != view.gesture:  # a drag sends many edits, and is undone as one
        view.earlier = [*view.earlier[-_MOST_UNDONE:], address.get(POINTS)]
    view.gesture = edit["gesture"]
    view.points = "\n".join(f"{x},{y}" for x, y in edit["points"][:MAX_POINTS])
    address.current().set(POINTS, view.points)


def _undo() -> None:
    if (view := _view()).earlier:
        view.points, view.gesture = view.earlier.pop(), None
        address.current().set(POINTS, view.points)
