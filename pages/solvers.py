"""NMF solvers raced from one start."""

import streamlit as st

from engine.digits.paper import Recipe
from engine.digits.paper.solver_race import RACE_MEGABYTES, race_solvers
from engine.nmf import METHODS
from pages.parts.inputs import digit_settings, digit_source
from pages.parts.runtime import jobs
from pages.parts.solvers import curves, settings, snapshots
from pages.parts.ui import address, controls, text
from pages.parts.ui.heading import Heading

address.bind(settings.ALL)
heading = Heading("Solvers")
st.caption(
    "Every solver factorises the same digit's pictures from the same start. "
    "Exact steps need the fewest iterations; cheap steps often need the least time."
)
dataset = digit_source.choose()
with st.sidebar:
    names = controls.pills(settings.SOLVERS)
    k = controls.slider(digit_settings.K)
    with st.expander("More settings"):
        digit = int(controls.menu(digit_settings.DIGIT))
        start = controls.segments(settings.START)
        extrapolate = controls.switch(settings.EXTRAPOLATE)
        seed = controls.number(digit_settings.SEED)
    fresh = controls.repeat("Race again")
if not names:
    text.notice("Choose at least one solver in the sidebar.")
    st.stop()

entrants = [name for name in METHODS if name in names]
arguments = Recipe(dataset.name, k, seed=seed), digit, entrants, start, extrapolate
race, busy = jobs.timed(race_solvers, *arguments, fresh=fresh, megabytes=RACE_MEGABYTES)
heading.source(f"{dataset.title} digits")

figures = st.columns(3)
figures[0].metric(
    "First to the finish",
    METHODS[race.winner].label,
    delta_description=f"in {race.seconds_to_finish(race.winner) * 1000:,.0f} ms"
    + " (server busy)" * busy,
)
figures[1].metric(
    "The finish",
    f"{race.finish:.2%} error",
    delta_description="half a percent above the lowest reached",
)
figures[2].metric(
    "Matrix",
    f"256 × {race.examples:,}",
    delta_description=f"{dataset.title} pictures of {digit_source.labels(dataset)[digit]}",
)

tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "error":
        curves.show(race)
        if busy:
            st.warning(jobs.BUSY_NOTE)
        curves.table(race)
    else:
        snapshots.show(race, controls.steps(settings.ITERATION))
