"""Adding, moving and removing points on the chart. Each change rewrites the sidebar's list."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import streamlit as st

from engine.arrays import Floats
from pages.parts.inputs.by_hand import MAX_POINTS, POINTS
from pages.parts.ui import address, component
from pages.parts.ui.session import per_visitor

Frame = tuple[list[float], list[float]]

_MARGIN = 0.2


@dataclass
class _View:
    frame: Frame = ([], [])
    points: str | None = None  # the list that the frame was made for, or that was edited inside it


_view = per_visitor(_View)


def frame(x: Floats, y: Floats) -> Frame:
    """The axes' ranges. Edits on the chart leave them still, or a drag would chase them."""
    view, points = _view(), address.get(POINTS)
    if view.points != points:
        view.frame, view.points = (_around(x), _around(y)), points
    return view.frame


def _around(values: Floats) -> list[float]:
    low, high = float(values.min()), float(values.max())
    margin = _MARGIN * (high - low or abs(high)) or 1.0
    return [low - margin, high + margin]


def attach(container_key: str, x: Floats, y: Floats) -> None:
    """Make the chart in that container editable."""
    points = np.column_stack([x, y]).tolist()
    data = {"container": container_key, "points": points, "most": MAX_POINTS}
    st.caption("**Click to add a point, drag one to move it, and click one to remove it.**")
    component.show(Path(__file__), "point-editor", data, _take_edit, isolated=False)


def _take_edit(points: list[list[float]]) -> None:
    view = _view()
    view.points = "\n".join(f"{x},{y}" for x, y in points[:MAX_POINTS])
    address.current().set(POINTS, view.points)
