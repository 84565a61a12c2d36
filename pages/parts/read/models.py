"""Which models read, and what they were taught."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from engine.digits.datasets import DATASETS
from engine.digits.paper import Subspaces, train_paper
from engine.digits.reading import (
    PREPARING_MEGABYTES,
    Reading,
    Setup,
    named_by_bases,
    paper_recipe,
    prepare_models,
    training_sets,
)
from engine.digits.strokes import Script
from engine.digits.symbols import SCRIPTS
from engine.messages import joined, message
from pages.parts.inputs import digit_download
from pages.parts.inputs.digit_settings import DATASET
from pages.parts.language import say
from pages.parts.read import notes, settings
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls, text


def choose() -> Setup:
    """Draws the sidebar. A link's data set teaches its script, but does not impose it."""
    asked = DATASETS.get(address.get(DATASET))
    datasets = training_sets(asked.name if asked and asked.is_present() else None)
    absent = [dataset for dataset in DATASETS.values() if not dataset.is_present()]
    with st.sidebar:
        controls.segments(settings.MODEL)
        titles = joined((DATASETS[name].title for name in datasets), message(" and "))
        st.caption(
            say("The reader learned from {titles} digits, set in generated rows.", titles=titles)
        )
        if asked in absent:
            text.notice(
                say(
                    "{title} is not on this computer yet, so the reader does without it.",
                    title=asked.title,
                )
            )
        if absent:
            digit_download.offer(asked if asked in absent else absent[0])
    script = next((each for each in SCRIPTS if each == address.get(settings.SCRIPT)), None)
    return Setup(
        datasets, script, tuple(each.correction for each in notes.current().tries.values())
    )


def usual_script(setup: Setup) -> Script:
    """That of the examples, and of the writing guide until something is read."""
    asked = DATASETS.get(address.get(DATASET))
    return setup.script or (asked.script if asked else "persian")


def answer(
    picture: str, setup: Setup, read: Callable[..., Reading], *what: object, megabytes: float = 0
) -> Reading:
    """`read(*what, setup)`, in the script that the visitor settled on, by the chosen model."""
    jobs.compute(prepare_models, setup.datasets, megabytes=PREPARING_MEGABYTES)
    setup = replace(setup, script=setup.script or notes.current().scripts.get(picture))
    reading = jobs.compute(read, *what, setup, megabytes=megabytes)
    if address.get(settings.MODEL) == "paper" and reading.script:
        return named_by_bases(reading, bases(setup, reading.script))
    return reading


def bases(setup: Setup, script: Script) -> Subspaces:
    return jobs.compute(train_paper, paper_recipe(setup.dataset(script)))
