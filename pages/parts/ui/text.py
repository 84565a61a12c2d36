"""Words on the page. Users' own text passes through here, so that it stays text."""

import html
from collections.abc import Callable

import streamlit as st


def heading(title: str, what_to_look_at: str) -> Callable[[str], None]:
    """Returns the function that names, beside the title, where the screen's result comes from."""
    st.set_page_config(page_title=f"{title} · Least Squares Lab")
    row = st.container(key="heading", horizontal=True, vertical_alignment="center")
    row.title(title, anchor=False, width="content")
    st.caption(what_to_look_at)

    def name_source(source: str) -> None:
        row.html(f'<bdi class="source">{html.escape(source)}</bdi>')

    return name_source


def literal(words: object) -> str:
    """For Markdown (labels, captions, metrics). Only a code span also disarms bare addresses."""
    line = " ".join(str(words).split()).replace("`", "'")
    return f"`{line}`" if line else ""


def chart_label(words: object) -> str:
    """For Plotly, which renders some HTML, and `%{...}` in hover templates."""
    return html.escape(str(words), quote=False).replace("%{", "%\u200b{")


def notice(words: str) -> None:
    """What the screen needs before it can show anything."""
    st.html(f'<div class="notice" role="status">{html.escape(words)}</div>')


def problem(error: object) -> None:
    """An error message, which may quote the user's file."""
    st.html(f'<div class="problem" role="alert">{html.escape(str(error))}</div>')
