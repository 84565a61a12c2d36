"""The sidebar's choice of regression data, shared by Fit and Race: random, by hand or uploaded."""

from dataclasses import dataclass, field

import streamlit as st

from engine.data.observations import RegressionData
from engine.messages import message
from engine.regression import Recipe
from pages.parts.inputs import by_hand, random_data, table_upload
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls
from pages.parts.ui.settings import Choice
from pages.parts.ui.store import Store

SOURCE = Choice(
    "source",
    message("Data"),
    "random",
    message("Random data has a known truth. Fit and Race share the data that you choose."),
    {"random": message("Random"), "by-hand": message("By hand"), "upload": message("Upload")},
)
SETTINGS = (SOURCE, by_hand.POINTS, *random_data.SETTINGS)


@dataclass(frozen=True)
class Chosen:
    data: RegressionData
    source: str  # in words
    store: Store = field(default_factory=address.current)  # for choices that depend on the data
    recipe: Recipe | None = None  # of random data
    by_hand: bool = False
    preview: dict[str, list[str]] | None = None  # an uploaded file's first rows


def choose() -> Chosen:
    """Draws into the sidebar, so call it outside any `with st.sidebar`.

    If the visitor's own data is missing or refused, the main panel says so and the page stops.
    """
    with st.sidebar:
        source = controls.segments(SOURCE, width="stretch")
    if source == "by-hand":
        data = by_hand.choose(_take_table)
        return Chosen(
            data, message("{count} points placed by hand", count=len(data.y)), by_hand=True
        )
    if source == "upload":
        table = table_upload.choose()
        return Chosen(table.data, table.source, table.store, preview=table.preview)
    recipe = random_data.choose()
    data = jobs.compute(Recipe.generate, recipe, megabytes=recipe.megabytes)
    return Chosen(data, message("Random data, seed {seed}", seed=recipe.seed), recipe=recipe)


def _take_table(pasted: str) -> None:
    """A pasted table is the visitor's own work, so it stays out of the address."""
    table_upload.paste(pasted)
    address.current().set(SOURCE, "upload")
