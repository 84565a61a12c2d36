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
from engine.messages import message
from engine.progress import Progress
from pages.parts.inputs import digit_source
from pages.parts.inputs.digit_settings import DIGIT, NORMALISATION, SOURCE
from pages.parts.language import say
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls, listing, text, workspace
from pages.parts.ui.settings import Choice, Number
from pages.parts.ui.store import Store
from pages.parts.ui.workspace import Upload

REPORTED = message(
    "The {accuracy:.0%} comes from the study of Persian digits that this classifier "
    "follows, for which we know no citation. It trained on {train:,} Hoda digits and "
    "tested on {test}, at k = {k}.",
    accuracy=PAPER_ACCURACY,
    train=PAPER_TRAIN_SIZE,
    test=PAPER_TEST_SIZE,
    k=PAPER_K,
)
_UPLOAD = "labelled-pictures"
_NAMED_FILES = 20
_KIND = Choice(
    "kind",
    message("Treat them as"),
    "",
    message(
        "Handwriting is found on its paper, and centred in 16 × 16 pixels. Photographs keep "
        "their grey values and proportions."
    ),
    {"": message("Work it out"), **KINDS},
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
        return message("picture") if self.own else message("digit")

    @property
    def group(self) -> str:
        """What one class is called."""
        return message("class") if self.own else message("digit")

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
    return Source(
        dataset.name, message("{title} digits", title=dataset.title), names, address.current()
    )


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
    options: dict[str, str] = {"all": message("All classes together")} if or_all else {}
    options |= {str(label): source.names[label] for label in among}
    key = "class-or-all" if or_all else "class"
    chosen = controls.menu(
        Choice(key, message("Class"), next(iter(options)), DIGIT.help, options), source.store
    )
    return None if chosen == "all" else int(chosen)


def _uploaded() -> Source:
    if not (files := workspace.uploads(_UPLOAD)):
        text.notice(
            say(
                "There are no pictures yet. If you had some open, upload them again. {lost}",
                lost=workspace.LOST,
            )
        )
        _uploader(say("A ZIP with one folder of pictures for each class"))
        st.caption(
            say(
                "The folders' names become the names of the classes, of which there may be 2 "
                "to {classes}. A fifth of each class is held out for testing. The limits are "
                "{limits}. Nothing is extracted to disk, and no other visitor sees your "
                "pictures.",
                classes=MAX_CLASSES,
                limits=LIMITS,
            )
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
        text.problem(say("{file}: {error}", file=file.name, error=error))
        _uploader(say("Another ZIP"))
        with kinds:
            controls.menu(_KIND, store)
        st.stop()
    with kinds:
        worked_out = (
            message("Work it out")
            if store.get(_KIND)
            else message("{kind} (worked out)", kind=KINDS[own.kind])
        )
        controls.menu(replace(_KIND, options={"": worked_out, **KINDS}), store)
    with details:
        _describe(own)
    return Source(own, file.name, list(own.classes), store)


def _read(file: Upload, kind: str | None, progress: Progress) -> OwnPictures:
    return own_pictures(file.content, kind, progress)


def _describe(own: OwnPictures) -> None:
    counts = [
        say(
            "There are {pictures:,} pictures in {classes} classes. "
            "Stray files skipped: {skipped:,}.",
            pictures=len(own.labels),
            classes=len(own.classes),
            skipped=len(own.skipped),
        )
    ]
    if own.blank:
        counts.append(say("Pictures without ink: {count:,}.", count=len(own.blank)))
    st.caption(" ".join(counts))
    with st.expander(say("Files")):
        if left_out := (*own.blank, *own.skipped):
            st.caption(
                say(
                    "These were left out ({count} are named):",
                    count=min(len(left_out), _NAMED_FILES),
                )
            )
            listing.remarks(left_out[:_NAMED_FILES])
        _uploader(say("Another ZIP"))


def _uploader(label: str) -> None:
    workspace.uploader(_UPLOAD, label, partial(workspace.current().replace, _UPLOAD))
