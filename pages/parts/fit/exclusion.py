"""Leaving a point out of the fit with a click, and bringing it back with another."""

from functools import partial
from pathlib import Path

import streamlit as st

from pages.parts.inputs import excluded_rows
from pages.parts.inputs.regression_data import Chosen
from pages.parts.language import say_plural
from pages.parts.ui import component


def rows(chosen: Chosen) -> tuple[int, ...]:
    # Where a click removes a point, the numbers of the others shift.
    return () if chosen.by_hand else excluded_rows.get(chosen.store)


def offer_return(chosen: Chosen) -> None:
    count = len(rows(chosen))
    label = say_plural("Bring back the excluded row", "Bring back {count} excluded rows", count)
    restore = partial(excluded_rows.put, chosen.store, ())
    st.sidebar.button(label, "bring-back", icon=":material/undo:", on_click=restore)


def attach(container_key: str, chosen: Chosen) -> None:
    """Listen on the chart in that container, whose points carry their rows as `customdata`."""
    if chosen.by_hand:
        return
    take = partial(excluded_rows.put, chosen.store)
    data = {"container": container_key, "excluded": list(rows(chosen))}
    key = f"{chosen.store.widget_key(excluded_rows.EXCLUDED)}-{container_key}"
    with st.container(key="unseen"):
        component.show(Path(__file__), key, data, take, False)
