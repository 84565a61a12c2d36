"""A new picture, and how well each class's basis rebuilds it."""

from functools import partial

import streamlit as st

from engine import InputError
from engine.arrays import Bytes
from engine.data.images import decoding_megabytes
from engine.digits.own_pictures import prepare_picture
from engine.digits.paper import Recipe, as_ink
from pages.parts.basis.experiment import Experiment
from pages.parts.language import say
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
        workspace.uploader(_UPLOAD, say("A new picture to classify"), keep)
    if not files:
        left.caption(
            say("It is prepared as the training pictures were. {lost}", lost=workspace.LOST)
        )
        return
    try:
        megabytes = decoding_megabytes(files[0].content)
        picture = jobs.compute(_prepare, files[0], chosen.recipe, megabytes=megabytes)
    except InputError as error:
        with answer:
            text.problem(say("{file}: {error}", file=files[0].name, error=error))
        return

    model, names = chosen.model(), chosen.source.names
    residuals = model.residuals(picture[None], chosen.non_negative)[0]
    ranking = residuals.argsort(kind="stable").tolist()
    fits = [model.reconstruct(picture, label, chosen.non_negative) for label in ranking[:_REBUILT]]
    with answer:
        st.markdown(
            say("#### The least residual is that of {name}", name=text.literal(names[ranking[0]])),
            anchors=False,
        )
        pictures.show(
            pictures.sheet([[as_ink(picture), *(f.picture for f in fits)]], shape=chosen.shape),
            say("The new picture, and the closest reconstructions of it"),
            130,
            columns=[
                say("your picture"),
                *(say("by {name}", name=names[label]) for label in ranking[:_REBUILT]),
            ],
        )
    with right:
        figures = {say("Residual ‖Wy − d‖²"): [f"{residuals[label]:.2f}" for label in ranking]}
        shown = [names[label] for label in ranking[: listing.MAX_ROWS]]
        listing.table(
            shown, figures, say("Class") if chosen.source.own else say("Digit"), height=340
        )
        words = [say("A picture of something else still goes to the closest class.")]
        if len(shown) < len(names):
            words.insert(
                0,
                say(
                    "These are the closest {shown} of {classes} classes.",
                    shown=len(shown),
                    classes=len(names),
                ),
            )
        st.caption(" ".join(words))


def _prepare(file: Upload, recipe: Recipe) -> Bytes:
    return prepare_picture(file.content, recipe)
