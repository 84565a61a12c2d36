"""The ways to give a picture. The one used last is read, and the others stay a click away."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine.data.images import FORMAT_NAMES, MAX_FILE_MEGABYTES, MAX_MEGAPIXELS
from engine.digits.reading import Strokes
from pages.parts.language import say, say_plural, translate
from pages.parts.read import pad, settings
from pages.parts.ui import address, changes, controls, workspace
from pages.parts.ui.workspace import Upload


def show() -> None:
    work = workspace.current()
    controls.segments(settings.SCRIPT, label_visibility="collapsed", width="stretch")
    # The camera takes the pad's place, so that the answer is beside it.
    with st.container():
        if work.choices.get(settings.CAMERA):
            st.camera_input(say("Hold the writing up"), key="photo", label_visibility="collapsed")
            changes.watch("photo", _take_photo)
        else:
            pad.show(work.drawing, _take_drawing)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(say("Try"), width="content")
        # Buttons, since an example that is already chosen must answer a second click too.
        for name, label in settings.EXAMPLE.options.items():
            st.button(translate(label), on_click=_take_example, args=(name,))
    workspace.uploader(
        "upload",
        say("Or upload pictures"),
        _take_uploads,
        accept_multiple_files=True,
        help=say(
            "{formats}, up to {most} megapixels. "
            "They are held in memory only, and shown to nobody else.",
            formats=FORMAT_NAMES,
            most=MAX_MEGAPIXELS,
        ),
        max_upload_size=MAX_FILE_MEGABYTES,
    )
    if count := len(workspace.uploads("upload")):
        held = say_plural("{count:,} picture", "{count:,} pictures", count)
        workspace.held(held, partial(work.replace, "upload", []), say("Remove all"))
    controls.switch(settings.CAMERA, work.choices)


def choose() -> str:
    """Which of the inputs to read. The choice is drawn once there is more than the example."""
    work, chosen = workspace.current(), address.get(settings.INPUT)
    present = {"example": True, "drawing": work.drawing, **work.uploads, chosen: True}
    options = {name: label for name, label in settings.INPUT.options.items() if present.get(name)}
    with st.container():
        if len(options) > 1:
            controls.segments(
                replace(settings.INPUT, options=options), label_visibility="collapsed"
            )
    return address.get(settings.INPUT)


def _take_example(name: str) -> None:
    address.current().set(settings.EXAMPLE, name)
    _use("example")


def _take_drawing(strokes: Strokes) -> None:
    workspace.current().drawing = strokes
    _use("drawing")


def _take_uploads(files: list[Upload]) -> None:
    workspace.current().replace("upload", workspace.uploads("upload") + files)
    _use("upload")


def _take_photo(photo: Any) -> None:
    if files := workspace.received(photo):
        workspace.current().replace("camera", files)
        _use("camera")


def _use(source: str) -> None:
    address.current().set(settings.INPUT, source)
    for store in address.current(), workspace.current().choices:
        store.set(settings.EXPLAINED, "")
