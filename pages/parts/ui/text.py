"""Words on the page. Users' own text passes through here, so that it stays text."""

import html

import streamlit as st

from pages.parts.language import translate


def literal(words: object) -> str:
    """For Markdown (labels, captions, metrics). Only a code span also disarms bare addresses."""
    line = " ".join(translate(words).split()).replace("`", "'")
    return f"`{line}`" if line else ""


def chart_label(words: object) -> str:
    """For Plotly, which renders some HTML, and `%{...}` in hover templates."""
    return html.escape(translate(words), quote=False).replace("%{", "%\u200b{")


def isolated(words: object) -> str:
    """For HTML. Words in another language than the page's keep their own direction."""
    translated = translate(words)
    # A translation runs the page's way, even if it starts with a Latin symbol.
    return (
        html.escape(translated) if translated != words else f"<bdi>{html.escape(translated)}</bdi>"
    )


def notice(words: str) -> None:
    """What the screen needs before it can show anything."""
    st.html(f'<div class="notice" role="status">{html.escape(translate(words))}</div>')


def problem(error: object) -> None:
    """An error message, which may quote the user's file."""
    st.html(f'<div class="problem" role="alert">{html.escape(translate(error))}</div>')
