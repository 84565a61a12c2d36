"""ANLS, step by step: the matrix, the half-steps, one column's active set, and the groups."""

from pathlib import Path

import streamlit as st

from engine.digits.anls_steps import column_moves, digit_matrix, half_steps, opening_column
from engine.nnls.sharing import measure_sharing
from pages.parts.anls import figures, groups, method, settings
from pages.parts.inputs import digit_source
from pages.parts.inputs.digit_settings import DIGIT
from pages.parts.language import say, translate
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls, stepper
from pages.parts.ui.heading import Heading

st.html(Path(settings.__file__).with_name("anls.css"))
heading = Heading(say("ANLS, step by step"))
dataset = digit_source.choose()
with st.sidebar:
    digit = int(controls.menu(DIGIT))
    k = controls.slider(settings.K)

steps = jobs.compute(half_steps, dataset.name, digit, k)
opening = jobs.compute(opening_column, steps) + 1
W = steps.W[-1]
heading.source(
    say(
        "{title} pictures of {digit}",
        title=dataset.title,
        digit=digit_source.labels(dataset)[digit],
    )
)

tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "matrix":
        heading.method(*method.matrix(steps))
        column = address.get(settings.COLUMN) or opening
        stepper.show(figures.of_tab(tab, steps), settings.COLUMN, column)
    elif tab == "half-steps":
        heading.method(*method.half_steps(steps))
        figure = figures.of_tab(tab, steps)
        stepper.show(figure, settings.HALF, address.get(settings.HALF))
    elif tab == "active-set":
        with st.sidebar:
            column = controls.steps(settings.COLUMN) or opening
            from_zero = controls.segments(settings.BEGIN) == "zero"
            one_at_a_time = controls.segments(settings.ENTER) == "one"
        heading.method(*method.active_set(steps, column))
        moves = jobs.compute(column_moves, steps, from_zero, one_at_a_time)[column - 1]
        figure = figures.of_tab(tab, W, moves, column)
        stepper.show(figure, settings.MOVE, address.get(settings.MOVE))
    else:
        with st.sidebar:
            columns = controls.steps(settings.GROUPED)
            fresh = controls.repeat(say("Time again"))
        heading.method(*method.groups(k, columns))
        pictures = jobs.compute(digit_matrix, dataset.name, digit, columns)
        sharing, busy = jobs.timed(measure_sharing, W, pictures, fresh=fresh)
        stepper.still(groups.figure(W, pictures, sharing), "groups")
        st.markdown(groups.verdict(sharing) + f" :orange[{translate(jobs.BUSY_NOTE)}]" * busy)
st.sidebar.caption(
    say("This screen needs a digit set. Your own pictures work on Basis and Solvers.")
)
