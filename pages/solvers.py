"""NMF solvers raced from one start."""

import streamlit as st

from engine.digits.paper import Recipe
from engine.digits.paper.solver_race import RACE_MEGABYTES, race_solvers
from engine.messages import joined
from engine.nmf import METHODS
from pages.parts.inputs import digit_settings, picture_source
from pages.parts.language import say, translate
from pages.parts.runtime import jobs
from pages.parts.solvers import curves, settings, snapshots, verdicts
from pages.parts.ui import controls, tex, text
from pages.parts.ui.heading import Heading

heading = Heading(say("Solvers"))
source = picture_source.choose()
with st.sidebar:
    names = controls.pills(settings.SOLVERS)
    for_k = st.container()
    with st.expander(say("More settings")):
        label = picture_source.choose_class(source, range(len(source.names)), or_all=True)
        start = controls.segments(settings.START)
        extrapolate = controls.switch(settings.EXTRAPOLATE)
        seed = controls.number(digit_settings.SEED)
    with for_k:
        most = source.own.most_k_together(label) if source.own else None
        k = picture_source.choose_k(digit_settings.K, most)
    fresh = controls.repeat(say("Race again"))
if not names:
    text.notice(say("Choose at least one solver in the sidebar."))
    st.stop()

recipe = Recipe(source.data, seed=seed)
arguments = recipe, label, [name for name in METHODS if name in names], start, extrapolate, k
race, busy = jobs.timed(race_solvers, *arguments, fresh=fresh, megabytes=RACE_MEGABYTES)
heading.source(source.title if label is None else joined([source.title, source.names[label]], ": "))
m, n = map(tex.count, race.shape)
heading.method(
    rf"\min_{{W, H \ge 0}} \; \lVert \underset{{{m} \times {n}}}{{A}} - "
    rf"\underset{{{m} \times {k}}}{{W}} \;\; \underset{{{k} \times {n}}}{{H}} \rVert",
    say(
        "**Non-negative matrix factorisation (NMF)** seeks *A* ≈ *WH*: the pictures *A* "
        "as basis images *W* times weights *H*. From one start, every solver updates *H* "
        "and then *W*, in turn. Exact steps need the fewest iterations; cheap steps often "
        "need the least time."
    ),
)
verdicts.show(race, busy)

tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "error":
        curves.show(race)
        if busy:
            st.warning(translate(jobs.BUSY_NOTE))
        verdicts.table(race)
    else:
        snapshots.show(race, controls.steps(settings.ITERATION), recipe.data.shape)
