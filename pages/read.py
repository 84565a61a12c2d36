"""Draw, photograph or upload numbers, and see how they are read."""

from pathlib import Path

import streamlit as st

from engine.digits.reading import ask_bases, explain
from pages.parts.language import say
from pages.parts.read import (
    answer,
    corrections,
    guide,
    inputs,
    models,
    reasons,
    settings,
    source,
    steps,
    table,
)
from pages.parts.ui import address
from pages.parts.ui.heading import Heading

st.html(Path(settings.__file__).with_name("screen.css"))
heading = Heading(say("Read my digit"))
setup = models.choose()
by_bases = address.get(settings.MODEL) == "paper"
left, right = st.columns([2, 3], gap="medium")

with left, st.container(key="inputs"):
    inputs.show()

with right, st.container(key="result"):
    chosen = inputs.choose()
    with st.container():
        read = source.read(chosen, setup)
    script = (read and read.reading.script) or models.usual_script(setup)
    symbol = steps.chosen(read) if read else None
    if read:
        heading.source(read.source)
        answer.show(read.reading, read.picture)
        with st.container():
            if len(read.reading.rows) > 1:
                picture, numbers = st.columns(2)
                with picture:
                    steps.page(read, symbol)
                with numbers:
                    table.show(read)
    if not (read and symbol):
        reasons.score_formula(heading, None, None)
        if read:
            steps.show(read, None, None)
        corrections.tally()
    elif by_bases:
        opinion = ask_bases(symbol.glyph, models.bases(setup, script))
        reasons.residual_formula(heading, opinion)
        steps.show(read, symbol, opinion.model_input)
        reasons.residuals(opinion, script, is_second=False)
        why = explain(symbol.glyph, symbol.point, script, setup)
        reasons.scores(symbol, why, script, is_second=True)
    else:
        why = explain(symbol.glyph, symbol.point, script, setup)
        reasons.score_formula(heading, symbol, why)
        with st.container():
            steps.show(read, symbol, why.model_input)
        reasons.scores(symbol, why, script, is_second=False)
        with st.container():
            corrections.show(read, symbol, script)
            corrections.tally()
        opinion = ask_bases(symbol.glyph, models.bases(setup, script))
        reasons.residuals(opinion, script, is_second=True)

guide.show(script)
