"""The answer, and the other script's where that is as good."""

import streamlit as st

from engine.digits.datasets import GLYPHS
from engine.digits.reading import Reading
from engine.messages import message
from pages.parts.language import say, say_plural, translate
from pages.parts.read import labels, notes

_NO_INK = message(
    "Nothing here stands out from the paper. Draw a digit, or try a closer or darker picture."
)
_PERSIAN = str.maketrans(GLYPHS["western"] + ".", GLYPHS["persian"] + "٫")


def show(reading: Reading, picture: str) -> None:
    doubt = translate(reading.doubt)
    note = doubt[:1].upper() + doubt[1:] + "." if doubt else translate(_NO_INK)
    if reading.sure:
        note = say("It was read as {script} writing.", script=labels.SCRIPTS[str(reading.script)])
    verdict = translate(labels.VERDICTS[reading.verdict])
    written, plain = _headline(reading)
    western = f'<span class="western">= {plain}</span>' if plain != written else ""
    with st.container(key="answer"):
        st.html(
            f'<div class="answer {reading.verdict.replace(" ", "-")}" role="status">'
            f'<div class="number{" long" * (len(written) > 7)}">'
            f'<span class="written">{written}</span> {western}</div>'
            f'<div class="why"><b class="verdict">{verdict}</b>'
            f"{note}</div></div>"
        )
        if reading.alternative:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption(say("Which is it?"), width="content")
                for each in reading, reading.alternative:
                    label = say(
                        "{script} {number}",
                        script=labels.SCRIPTS[str(each.script)],
                        number=" = ".join(dict.fromkeys(_headline(each))),
                    )
                    st.button(
                        label,
                        on_click=notes.current().scripts.update,
                        args=({picture: each.script},),
                    )


def _headline(reading: Reading) -> tuple[str, str]:
    """As it was written, and in Western digits."""
    if len(reading.rows) > 1:
        count = say_plural("{count} row", "{count} rows", len(reading.rows))
        return count, count
    plain = "\u2002".join(reading.rows[0]) if reading.rows else "?" if reading.doubt else "–"
    return plain.translate(_PERSIAN) if reading.script == "persian" else plain, plain
