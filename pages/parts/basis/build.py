"""A picture put together from its parts, one at a time."""

from collections import Counter
from dataclasses import replace

import streamlit as st

from engine.digits.paper import as_ink, example_pixels
from pages.parts.basis import settings
from pages.parts.basis.experiment import Experiment
from pages.parts.inputs import picture_source
from pages.parts.language import say
from pages.parts.ui import controls, pictures

_STRIP = 12


def show(chosen: Experiment) -> None:
    source, model = chosen.source, chosen.model()
    tested = Counter(chosen.recipe.load("test")[1].tolist())
    left, right = st.columns([1, 3], gap="large")
    with left:
        label = picture_source.choose_class(source, sorted(tested)) or 0
        examples = replace(settings.EXAMPLE, high=min(settings.EXAMPLE.high, tested[label]))
        example = controls.number(examples, source.store)
        wanted = controls.slider(settings.PARTS, most=chosen.recipe.k)
    picture = example_pixels(chosen.recipe, label, example)
    steps = model.build_up(picture, label)
    count = min(wanted, len(steps))
    now = steps[count - 1]
    with right:
        pictures.show(
            pictures.sheet([[now.parts[-1], now.picture, as_ink(picture)]], shape=chosen.shape),
            say("The latest part, the sum so far and the {thing}", thing=source.thing),
            170,
            columns=[
                say(
                    "part {part} of {parts}\nweight {weight:.2f}",
                    part=count,
                    parts=len(steps),
                    weight=now.weights[-1],
                ),
                say("the sum so far\nresidual {residual:.2f}", residual=now.residual),
                say("the {thing}", thing=source.thing),
            ],
        )
        first = max(count - _STRIP, 0)
        strip = steps[first : first + _STRIP]
        pictures.show(
            pictures.sheet(
                [[s.parts[-1] for s in strip], [s.picture for s in strip]], shape=chosen.shape
            ),
            say("Each weighted part, and the running sum"),
            120,
            rows=[say("part"), say("sum")],
            columns=[f"{step.weights[-1]:.2f}" for step in strip],
        )
