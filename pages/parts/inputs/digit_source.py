"""Choosing a digit data set."""

import streamlit as st

from engine.digits.datasets import DATASETS, Dataset, default_dataset
from pages.parts.inputs import digit_download
from pages.parts.inputs.digit_settings import DATASET
from pages.parts.language import say
from pages.parts.ui import address, controls, text


def choose() -> Dataset:
    """Draw the picker in the sidebar. An absent set stops the page at its download button."""
    if not address.get(DATASET):
        address.put(DATASET, default_dataset())
    with st.sidebar:
        dataset = DATASETS[controls.menu(DATASET)]
    if not dataset.is_present():
        text.notice(
            say(
                "{title} is not on this computer yet. Download it, or use the built-in digits.",
                title=dataset.title,
            )
        )
        digit_download.offer(dataset)
        fallback = DATASETS[default_dataset(dataset.script)]
        choice = DATASET, fallback.name
        st.button(
            say("Use {title} digits", title=fallback.title),
            on_click=address.current().set,
            args=choice,
        )
        st.stop()
    real = next(d for d in DATASETS.values() if d.script == dataset.script and not d.generated)
    with st.sidebar.container():
        digit_download.offer(real)
    return dataset


def labels(dataset: Dataset) -> list[str]:
    """Each digit in its own script, and in Western form too where that differs."""
    return [g if g == str(digit) else f"{g} ({digit})" for digit, g in enumerate(dataset.glyphs)]
