"""Draw, photograph or upload digits, and see how they are read."""

from pathlib import Path

import streamlit as st

from engine.digits.reading import PREPARING_MEGABYTES, explain, prepare_models
from pages.parts.inputs import digit_source
from pages.parts.read import answer, guide, inputs, reasons, settings, source
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls
from pages.parts.ui.heading import Heading

address.bind(settings.ALL)
st.html(Path(settings.__file__).with_name("screen.css"))
heading = Heading("Read my digit")
st.caption(
    "Draw or upload a digit or a whole number. Follow it from the picture to the model's input, "
    "and see which digit's parts rebuild it best."
)
dataset = digit_source.choose()
with st.sidebar:
    model = controls.segments(settings.MODEL)
left, right = st.columns([2, 3], gap="medium")
guide.show(dataset.script)

with left, st.container(key="inputs"):
    inputs.show(dataset)

with right, st.container(key="result"):
    chosen = inputs.choose()
    paper = jobs.compute(prepare_models, dataset.name, megabytes=PREPARING_MEGABYTES)
    with st.container():
        read = source.read(chosen, dataset.name, paper if model == "paper" else None)
    if read:
        heading.source(read.source)
        answer.show(read.reading, dataset)
    if read and read.reading.digits:
        digit = reasons.choose_digit(read.reading, dataset, read.store)
        why = jobs.compute(explain, digit.glyph, dataset.name, paper)
        answer.steps(read.reading, digit, why, model)
        reasons.show(digit, why, dataset, model)
