"""The basis images, as they form and when they are done, beside the confusion matrix."""

import streamlit as st

from engine.arrays import Floats
from pages.parts.basis import confusion, inspection, sheet
from pages.parts.basis.experiment import Experiment
from pages.parts.language import say


def show(chosen: Experiment) -> None:
    source = chosen.source
    left, right = st.columns([3, 2] if chosen.recipe.k > 50 else 2, gap="medium")
    cell = confusion.open_cell(source)
    with left, st.container(key=confusion.BESIDE):
        if cell:
            inspection.show(cell, chosen)
        else:
            classes, slot = sheet.choose_classes(source), st.empty()

            def draw(bases: Floats, kind: str = "") -> None:
                with slot:
                    sheet.show(bases, chosen, classes, kind or say("The basis forming"))

            draw(chosen.model(forming=draw).bases, say("NMF basis images"))
            if source.own and source.own.training_sizes.min() <= chosen.recipe.k:
                st.caption(
                    say(
                        "A class with no more than k training pictures has those pictures as its "
                        "basis. Lower k to see them blend."
                    )
                )
    with right:
        confusion.show(chosen.answers(), source)
