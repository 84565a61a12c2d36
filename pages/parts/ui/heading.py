"""The top of a screen: its title, where its result comes from, and its method."""

import html

import streamlit as st


class Heading:
    """Draws the title. The rest is filled in once the result is there."""

    def __init__(self, title: str) -> None:
        st.set_page_config(page_title=f"{title} · Least Squares Lab")
        self._row = st.container(key="heading", horizontal=True, vertical_alignment="center")
        self._row.title(title, anchor=False, width="content")
        self._method = st.container(
            key="heading-method", horizontal=True, vertical_alignment="center"
        )

    def source(self, words: str) -> None:
        """Name what the result was computed from. The words may be a user's."""
        self._row.html(f'<bdi class="source">{html.escape(words)}</bdi>')

    def method(self, formula: str, symbols: str) -> None:
        """One line of LaTeX with the present numbers in it, and Markdown that defines its symbols.

        `tex` makes numbers and users' names fit for the formula, and `text.literal` for the words.
        """
        self._method.latex(formula, width="content")
        self._method.caption(symbols)


def for_handout(markup: str) -> None:
    """HTML that the screen hides and its handout shows. Users' text in it must be escaped."""
    st.html(f'<div class="for-handout">{markup}</div>')
