"""A picture put together from its parts, one at a time."""

from collections import Counter
from dataclasses import replace

import streamlit as st

from engine.digits.paper import as_ink, example_pixels
from pages.parts.basis import settings
from pages.parts.basis.experiment import Experiment
from pages.parts.inputs import picture_source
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
            f"The latest part, the sum so far and the {source.thing}",
            170,
            columns=[
                f"part {count} of {len(steps)}\nweight {now.weights[-1]:.2f}",
                f"the sum so far\nresidual {now.residual:.2f}",
                f"the {source.thing}",
            ],
        )
        first = max(count - _STRIP, 0)
        strip = steps[first : first + _STRIP]
        pictures.show(
            pictures.sheet(
                [[s.parts[-1] for s in strip], [s.picture for s in strip]], shape=chosen.shape
            ),
            "Each weighted part, and the running sum",
            120,
            rows=["part", "sum"],
            columns=[f"{step.weights[-1]:.2f}" for step in strip],
        )
