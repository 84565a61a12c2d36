"""Numbers and users' names set as plain HTML, which draws at once and stays text."""

import html
import math
from collections.abc import Iterable, Mapping, Sequence

import streamlit as st

from pages.parts.language import say, translate

MAX_ROWS = 300
_ROW_HEIGHT = 34
_COLUMNS_ON_A_PHONE = 2  # a wider table is set there as one block a row


def figure(value: float | None, digits: int = 6) -> str:
    if value is None or math.isnan(value):
        return "–"
    short = f"{value + 0.0:.{digits}g}"
    return f"{value:,.0f}" if "e+" in short and abs(value) < 1e12 else short.replace("inf", "∞")


def table(
    names: Sequence[str],
    columns: Mapping[str, Iterable[object]],
    corner: str = "",
    height: int = 420,
) -> None:
    """A row for each name."""

    heads = [_words(head) for head in columns]

    def line(name: str, cells: Iterable[object]) -> str:
        rest = "".join(
            f'<td data-head="{head}">{_words(cell)}</td>'
            for head, cell in zip(heads, cells, strict=True)
        )
        return f"<tr><th><bdi>{_words(name)}</bdi></th>{rest}</tr>"

    rows = zip(names[:MAX_ROWS], *columns.values(), strict=False)
    top = "".join(f"<th>{head}</th>" for head in (_words(corner), *heads))
    kind = "listing wide" if len(heads) > _COLUMNS_ON_A_PHONE else "listing"
    st.html(
        f'<div class="{kind}" style="--height:{height / 15:.1f}rem" tabindex="0"><table>'
        f"<thead><tr>{top}</tr></thead>"
        f"<tbody>{''.join(line(name, cells) for name, *cells in rows)}</tbody></table></div>"
    )
    if len(names) > MAX_ROWS:
        st.caption(
            say(
                "The first {shown} of {rows:,}. The Data tab has all to download.",
                shown=MAX_ROWS,
                rows=len(names),
            )
        )
    elif (len(names) + 1) * _ROW_HEIGHT > height:
        hint = say("The table has {rows} rows. Scroll it for more.", rows=len(names))
        st.html(f'<div class="scroll-hint">{hint}</div>')


def remarks(sentences: Iterable[str]) -> None:
    if items := "".join(f"<li>{_words(sentence)}</li>" for sentence in sentences):
        st.html(f'<ul class="remarks">{items}</ul>')


def metrics(shown: Mapping[str, tuple[str, str]]) -> None:
    """A row of figures, each with its help, that wraps on a phone."""
    row = st.container(horizontal=True)
    for label, (value, about) in shown.items():
        row.metric(translate(label), translate(value), help=translate(about))


def _words(text: object) -> str:
    return html.escape(translate(text))
