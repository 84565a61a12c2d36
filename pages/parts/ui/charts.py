"""One palette and one look for every Plotly chart."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from pages.parts.ui import display

# After Okabe and Ito: distinct to colour-blind viewers, and visible on both backgrounds.
BLUE = "#1a80c4"
ORANGE = "#e69f00"
GREEN = "#009e73"
RED = "#d55e00"
PURPLE = "#cc79a7"
SKY = "#56b4e9"
GREY = "#8793a0"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY)

Trace = dict[str, Any]

_LAYOUT: dict[str, Any] = {
    "margin": {"l": 8, "r": 8, "t": 30, "b": 8},
    "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
    "dragmode": False,  # on a phone, a finger on a chart should scroll the page
    "colorway": PALETTE,
}
_CONFIG = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d", "toImage"]}
_FONT_SIZE = 14


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "zeroline": False, "automargin": True, **more}


def show(
    traces: Sequence[Trace], key: str, height: int = 400, enlarge: bool = True, **layout: Any
) -> None:
    """Draw traces given as plain nested dicts. With `enlarge`, a projector makes it taller.

    Plotly's validation would take longer than the fit, so it is off: spell nested keys out
    (`{"line": {"color": ...}}`, not `line_color`).
    """
    height = display.picture_height(height) if enlarge else height
    # Without a height of its own, it is first drawn at Plotly's.
    layout = _LAYOUT | layout | {"height": height}
    if (scale := display.text_scale()) > 1:
        layout = _enlarged(layout, scale)
    figure = go.Figure({"data": list(traces), "layout": layout}, _validate=False)
    st.plotly_chart(figure, key=key, height=height, config=_CONFIG)


def _enlarged(layout: dict[str, Any], scale: float) -> dict[str, Any]:
    """The theme gives each kind of text its own size, so each is set again."""
    font = {"font": {"size": round(_FONT_SIZE * scale)}}
    larger = layout | font | {"legend": layout["legend"] | font}
    larger["margin"] = {side: scale * size for side, size in layout["margin"].items()}
    for name, part in layout.items():
        if name.startswith(("xaxis", "yaxis")):
            larger[name] = part | {"tickfont": font["font"], "title": part.get("title", {}) | font}
        elif name == "title":
            larger[name] = part | font
    return larger
