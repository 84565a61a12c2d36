"""Downloading a real data set. It goes on in the background, whatever the visitor does."""

from dataclasses import dataclass, field

import streamlit as st

from engine import InputError
from engine.data.digit_sets.download import download
from engine.digits.datasets import DATASETS, Dataset
from pages.parts.inputs.digit_settings import DATASET
from pages.parts.language import say
from pages.parts.runtime import jobs
from pages.parts.ui import address, locale, text
from pages.parts.ui.session import per_visitor

_POLL_SECONDS = 0.5


@dataclass
class _Downloads:
    running: dict[str, jobs.Background] = field(default_factory=dict)
    failed: dict[str, InputError] = field(default_factory=dict)


_current = per_visitor(_Downloads)


def offer(dataset: Dataset) -> None:
    """The button for `dataset` if it is absent, and how this visitor's downloads stand."""
    downloads = _current()
    for problem in downloads.failed.values():
        text.problem(problem)
    if downloads.running:
        _show_progress()
    if dataset.name not in downloads.running and not dataset.is_present():
        st.button(
            say(
                "Download {title} ({megabytes:.0f} MB)",
                title=dataset.title,
                megabytes=dataset.download_megabytes,
            ),
            type="primary",
            icon=":material/download:",
            width="stretch",
            on_click=_start,
            args=(dataset.name,),
        )
        st.caption(say("Real handwriting. Licence: {licence}.", licence=dataset.licence))


def collect() -> None:
    """Make a finished download the chosen data, or note why it failed. Call before any screen."""
    downloads = _current()
    for name, job in list(downloads.running.items()):
        if job.outcome.done():
            del downloads.running[name]
            try:
                job.outcome.result()
            except InputError as error:
                downloads.failed[name] = error
            else:
                address.current().remember(DATASET, name)
                st.toast(
                    say(
                        "{title} is downloaded, and is now the chosen digits.",
                        title=DATASETS[name].title,
                    )
                )


def _start(name: str) -> None:
    downloads = _current()
    downloads.failed.clear()
    downloads.running[name] = jobs.start(download, name)


@st.fragment(run_every=_POLL_SECONDS)
def _show_progress() -> None:
    locale.resume()
    for name, job in _current().running.items():
        if job.outcome.done():
            st.rerun()
        st.progress(min(job.share, 1.0), say("Downloading {title}…", title=DATASETS[name].title))
