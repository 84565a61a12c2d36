"""Choosing what the classifier's screens work on: built-in digits, or the visitor's pictures."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from engine import InputError
from engine.data.picture_sets import LIMITS
from engine.digits.own_pictures import (
    KINDS,
    MAX_CLASSES,
    READING_MEGABYTES,
    OwnPictures,
    own_pictures,
)
from engine.digits.paper import PAPER_ACCURACY, PAPER_K, PAPER_TEST_SIZE, PAPER_TRAIN_SIZE, Data
from engine.progress import Progress
from pages.parts.inputs import digit_source
from pages.parts.inputs.digit_settings import DIGIT, NORMALISATION, SOURCE
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls, listing, text, workspace
from pages.parts.ui.settings import Choice, Number
from pages.parts.ui.store import Store
from pages.parts.ui.workspace import Upload

REPORTED = (
    f"The {PAPER_ACCURACY:.0%} comes from the study of Persian digits that this classifier "
    f"follows, for which we know no citation. It trained on {PAPER_TRAIN_SIZE:,} Hoda digits and "
    f"tested on {PAPER_TEST_SIZE}, at k = {PAPER_K}."
)
_UPLOAD = "labelled-pictures"
_NAMED_FILES = 20
_KIND = Choice(
    "kind",
    "Treat them as",
    "",
    "Handwriting is found on its paper, and centred in 16 × 16 pixels. "
    "Photographs keep their grey values and proportions.",
    {"": "Work it out", **KINDS},
)


@dataclass(frozen=True)
class Source:
    """`title` and the class `names` may be users' text. Only digits have the address as `store`."""

    data: Data
    title: str
    names: list[str]
    store: Store

    @property
    def own(self) -> OwnPictures | None:
        return self.data if isinstance(self.data, OwnPictures) else None

    @property
    def thing(self) -> str:
        """What one picture is called."""
        return "picture" if self.own else "digit"

    @property
    def group(self) -> str:
        """What one class is called."""
        return "class" if self.own else "digit"

    @property
    def is_handwriting(self) -> bool:
        return not self.own or self.own.kind == "handwriting"


def choose() -> Source:
    """Draw the choice in the sidebar. Stops the page, with the reason, if there are no pictures."""
    with st.sidebar:
        is_own = controls.segments(SOURCE, label_visibility="collapsed", width="stretch") == "own"
    if is_own:
        return _uploaded()
    dataset = digit_source.choose()
    names = digit_source.labels(dataset)
    return Source(dataset.name, f"{dataset.title} digits", names, address.current())


def choose_k(setting: Number[int], most: int | None) -> int:
    """The slider, as far as the visitor's pictures allow. That limit stays out of the address."""
    if most is None:
        return controls.slider(setting)
    high = min(setting.high, max(most, 2))
    return controls.slider(replace(setting, default=min(setting.default, most), high=high), most)


def choose_normalisation(source: Source, disabled: bool = False) -> str:
    if not source.is_handwriting:
        return NORMALISATION.default
    return controls.segments(NORMALISATION, disabled=disabled)


def choose_class(source: Source, among: Iterable[int], or_all: bool = False) -> int | None:
    """With `or_all`, the visitor's pictures may also be taken together, which gives None."""
    if not source.own:
        return int(controls.menu(DIGIT))
    options = {"all": "All classes together"} if or_all else {}
    options |= {str(label): source.names[label] for label in among}
    key = "class-or-all" if or_all else "class"
    chosen = controls.menu(
        Choice(key, "Class", next(iter(options)), DIGIT.help, options), source.store
    )
    return None if chosen == "all" else int(chosen)


def _uploaded() -> Source:
    if not (files := workspace.uploads(_UPLOAD)):
        text.notice(
            f"There are no pictures yet. If you had some open, upload them again. {workspace.LOST}"
        )
        _uploader("A ZIP with one folder of pictures for each class")
        st.caption(
            f"The folders' names become the names of the classes, of which there may be 2 to "
            f"{MAX_CLASSES}. A fifth of each class is held out for testing. The limits are "
            f"{LIMITS}. Nothing is extracted to disk, and no other visitor sees your pictures."
        )
        st.stop()
    (file,) = files
    store = file.choices()
    with st.sidebar:
        workspace.held(file.name, partial(workspace.current().replace, _UPLOAD, []))
        kinds, details = st.container(), st.container()
    try:
        own = jobs.compute(_read, file, store.get(_KIND) or None, megabytes=READING_MEGABYTES)
    except InputError as error:
        text.problem(f"{file.name}: {error}")
        _uploader("Another ZIP")
        with kinds:
            controls.menu(_KIND, store)
        st.stop()
    with kinds:
        worked_out = "Work it out" if store.get(_KIND) else f"{KINDS[own.kind]} (worked out)"
        controls.menu(replace(_KIND, options={"": worked_out, **KINDS}), store)
    with details:
        _describe(own)
    return Source(own, file.name, list(own.classes), store)


def _read(file: Upload, kind: str | None, progress: Progress) -> OwnPictures:
    return own_pictures(file.content, kind, progress)


def _describe(own: OwnPictures) -> None:
    st.caption(
        f"There are {len(own.labels):,} pictures in {len(own.classes)} classes. "
        f"Stray files skipped: {len(own.skipped):,}."
        + f" Pictures without ink: {len(own.blank):,}."
        * bool(own.blank)
    )
    with st.expander("Files"):
        if left_out := (*own.blank, *own.skipped):
            st.caption(f"These were left out ({min(len(left_out), _NAMED_FILES)} are named):")
            listing.remarks(left_out[:_NAMED_FILES])
        _uploader("Another ZIP")


def _uploader(label: str) -> None:
    workspace.uploader(_UPLOAD, label, partial(workspace.current().replace, _UPLOAD))
