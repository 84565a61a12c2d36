"""A new picture, and how well each class's basis rebuilds it."""

from functools import partial

import streamlit as st

from engine import InputError
from engine.arrays import Bytes
from engine.data.images import decoding_megabytes
from engine.digits.own_pictures import prepare_picture
from engine.digits.paper import Recipe, as_ink
from pages.parts.basis.experiment import Experiment
from pages.parts.runtime import jobs
from pages.parts.ui import listing, pictures, text, workspace
from pages.parts.ui.workspace import Upload

_UPLOAD = "new-picture"
_REBUILT = 3


def show(chosen: Experiment) -> None:
    keep = partial(workspace.current().replace, _UPLOAD)
    left, right = st.columns([3, 2], gap="large")
    with left:
        answer = st.container()
        if files := workspace.uploads(_UPLOAD):
            workspace.held(files[0].name, partial(keep, []))
        workspace.uploader(_UPLOAD, "A new picture to classify", keep)
    if not files:
        left.caption(f"It is prepared as the training pictures were. {workspace.LOST}")
        return
    try:
        megabytes = decoding_megabytes(files[0].content)
        picture = jobs.compute(_prepare, files[0], chosen.recipe, megabytes=megabytes)
    except InputError as error:
        with answer:
            text.problem(f"{files[0].name}: {error}")
        return

    model, names = chosen.model(), chosen.source.names
    residuals = model.residuals(picture[None], chosen.non_negative)[0]
    ranking = residuals.argsort(kind="stable").tolist()
    fits = [model.reconstruct(picture, label, chosen.non_negative) for label in ranking[:_REBUILT]]
    with answer:
        st.markdown(
            f"#### The least residual is that of {text.literal(names[ranking[0]])}", anchors=False
        )
        pictures.show(
            pictures.sheet([[as_ink(picture), *(f.picture for f in fits)]], shape=chosen.shape),
            "The new picture, and the closest reconstructions of it",
            130,
            columns=["your picture", *(f"by {names[label]}" for label in ranking[:_REBUILT])],
        )
    with right:
        figures = {"Residual ‖Wy − d‖²": [f"{residuals[label]:.2f}" for label in ranking]}
        shown = [names[label] for label in ranking[: listing.MAX_ROWS]]
        listing.table(shown, figures, chosen.source.group.capitalize(), height=340)
        st.caption(
            f"These are the closest {len(shown)} of {len(names)} classes. "
            * (len(shown) < len(names))
            + "A picture of something else still goes to the closest class."
        )


def _prepare(file: Upload, recipe: Recipe) -> Bytes:
    return prepare_picture(file.content, recipe)
