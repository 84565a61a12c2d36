"""Telling the reader what a digit was, and the tally of the visitor's tries."""

import html
from collections import Counter

import streamlit as st

from engine.digest import digest
from engine.digits.datasets import GLYPHS
from engine.digits.reading import Correction, Symbol
from engine.digits.strokes import Script
from engine.digits.symbols import SCRIPTS
from pages.parts.language import say
from pages.parts.read import notes, steps
from pages.parts.read.source import Read

MOST_TRIES = 100  # the oldest is then forgotten


def show(read: Read, symbol: Symbol, script: Script) -> None:
    mine = notes.current()
    digits = {glyph: (each, value) for each in SCRIPTS for value, glyph in enumerate(GLYPHS[each])}
    shown = GLYPHS[script][symbol.value : symbol.value + 1] or symbol.text or "?"

    def take(glyph: str) -> None:
        if glyph in digits:
            earlier = mine.tries.pop(key := digest(symbol.glyph), None)
            correction = Correction(symbol.point, *digits[glyph])
            mine.tries[key] = notes.Try(correction, earlier.read_as if earlier else shown)
            mine.scripts[read.picture] = correction.script
            if len(mine.tries) > MOST_TRIES:
                del mine.tries[next(iter(mine.tries))]

    rows = "".join(
        "<span>"
        + "".join(
            f'<button value="{glyph}" aria-pressed="{str(glyph == shown).lower()}">{glyph}</button>'
            for glyph in GLYPHS[each]
        )
        + "</span>"
        for each in reversed(SCRIPTS)
    )
    hint = say("Press the digit that you meant, and your own copy of the reader learns it.")
    label = say("It was a")
    markup = f'<div class="it-was" title="{html.escape(hint)}"><b>{label}</b>{rows}</div>'
    steps.buttons("correction", markup, take)


def tally() -> None:
    mine = notes.current()
    counts = Counter(
        (GLYPHS[each.correction.script][each.correction.digit], each.read_as)
        for each in mine.tries.values()
    )
    if not counts:
        return

    def forget() -> None:
        mine.tries.clear()
        mine.scripts.clear()

    meant, answers = (sorted(set(side)) for side in zip(*counts, strict=True))
    rows = "".join(
        f"<tr><th>{truth}</th>"
        + "".join(
            f'<td class="{"right" if truth == answer else "wrong"}">'
            f"{counts[truth, answer] or ''}</td>"
            for answer in answers
        )
        + "</tr>"
        for truth in meant
    )
    head = "".join(f"<th>{answer}</th>" for answer in answers)
    right = sum(count for (truth, answer), count in counts.items() if truth == answer)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<table class="tally"><tr><th></th>{head}</tr>{rows}</table>', width="content")
        st.caption(
            say(
                "**It read {right} of your {count} right at first.** "
                "A row is what you meant, and a column what it read. "
                "What it has learned is yours alone, until you reload.",
                right=right,
                count=counts.total(),
            )
        )
        st.button(say("Forget it all"), on_click=forget)
