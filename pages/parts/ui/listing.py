"""Numbers and users' names set as plain HTML, which draws at once and stays text."""

import html
import math
from collections.abc import Iterable, Mapping, Sequence

import streamlit as st

MAX_ROWS = 300


def figure(value: float | None, digits: int = 6) -> str:
    if value is None or math.isnan(value):
        return "–"
    return f"{value + 0.0:.{digits}g}".replace("inf", "∞")


def table(
    names: Sequence[str],
    columns: Mapping[str, Iterable[object]],
    corner: str = "",
    height: int = 420,
) -> None:
    """A row for each name."""

    def line(tag: str, name: str, cells: Iterable[object]) -> str:
        rest = "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells)
        return f"<tr><th><bdi>{html.escape(name)}</bdi></th>{rest}</tr>"

    rows = zip(names[:MAX_ROWS], *columns.values(), strict=False)
    body = "".join(line("td", name, cells) for name, *cells in rows)
    st.html(
        f'<div class="listing" style="max-height:{height}px" tabindex="0"><table>'
        f"<thead>{line('th', corner, columns)}</thead><tbody>{body}</tbody></table></div>"
    )
    if len(names) > MAX_ROWS:
        st.caption(f"The first {MAX_ROWS} of {len(names):,}. The Data tab has all to download.")


def remarks(sentences: Iterable[str]) -> None:
    if items := "".join(f"<li>{html.escape(sentence)}</li>" for sentence in sentences):
        st.html(f'<ul class="remarks">{items}</ul>')


def metrics(shown: Mapping[str, tuple[str, str]]) -> None:
    """A row of figures, each with its help, that wraps on a phone."""
    row = st.container(horizontal=True)
    for label, (value, about) in shown.items():
        row.metric(label, value, help=about)
