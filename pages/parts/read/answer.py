"""The answer, and the other script's where that is as good."""

import streamlit as st

from engine.digits.datasets import GLYPHS
from engine.digits.reading import Reading
from pages.parts.read import notes

_NO_INK = "Nothing here stands out from the paper. Draw a digit, or try a closer or darker picture."
_PERSIAN = str.maketrans(GLYPHS["western"] + ".", GLYPHS["persian"] + "٫")


def show(reading: Reading, picture: str) -> None:
    note = reading.doubt[:1].upper() + reading.doubt[1:] + "." if reading.doubt else _NO_INK
    if reading.sure:
        note = f"It was read as {str(reading.script).title()} writing."
    written, plain = _headline(reading)
    western = f'<span class="western">= {plain}</span>' if plain != written else ""
    with st.container(key="answer"):
        st.html(
            f'<div class="answer {reading.verdict.replace(" ", "-")}" role="status">'
            f'<div class="number{" long" * (len(written) > 7)}">'
            f'<span class="written">{written}</span> {western}</div>'
            f'<div class="why"><b class="verdict">{reading.verdict.capitalize()}</b>'
            f"{note}</div></div>"
        )
        if reading.alternative:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption("Which is it?", width="content")
                for each in reading, reading.alternative:
                    label = (
                        f"{str(each.script).title()} {' = '.join(dict.fromkeys(_headline(each)))}"
                    )
                    st.button(
                        label,
                        on_click=notes.current().scripts.update,
                        args=({picture: each.script},),
                    )


def _headline(reading: Reading) -> tuple[str, str]:
    """As it was written, and in Western digits."""
    if len(reading.rows) > 1:
        count = f"{len(reading.rows)} rows"
        return count, count
    plain = "\u2002".join(reading.rows[0]) if reading.rows else "?" if reading.doubt else "–"
    return plain.translate(_PERSIAN) if reading.script == "persian" else plain, plain
