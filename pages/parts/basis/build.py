"""A digit put together from its parts, one at a time."""

import streamlit as st

from engine.digits.paper import PaperModel, as_ink, example_pixels
from pages.parts.basis import settings
from pages.parts.basis.experiment import Experiment
from pages.parts.inputs.digit_settings import DIGIT
from pages.parts.ui import controls, pictures

_STRIP = 12


def show(model: PaperModel, chosen: Experiment) -> None:
    left, right = st.columns([1, 3], gap="large")
    with left:
        digit = int(controls.menu(DIGIT))
        example = controls.number(settings.EXAMPLE)
        wanted = controls.slider(settings.PARTS, most=chosen.recipe.k)
    picture = example_pixels(chosen.recipe, digit, example)
    steps = model.build_up(picture, digit)
    count = min(wanted, len(steps))
    now = steps[count - 1]
    with right:
        pictures.show(
            pictures.sheet([[now.parts[-1], now.picture, as_ink(picture)]]),
            "The latest part, the sum so far and the digit",
            170,
            columns=[
                f"part {count} of {len(steps)}\nweight {now.weights[-1]:.2f}",
                f"the sum so far\nresidual {now.residual:.2f}",
                "the digit",
            ],
        )
        first = max(count - _STRIP, 0)
        strip = steps[first : first + _STRIP]
        pictures.show(
            pictures.sheet([[s.parts[-1] for s in strip], [s.picture for s in strip]]),
            "Each weighted part, and the running sum",
            120,
            rows=["part", "sum"],
            columns=[f"{step.weights[-1]:.2f}" for step in strip],
        )
