"""Reading uploaded files, and the table of their answers."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from engine import InputError
from engine.data.export import csv_bytes
from engine.digest import digest
from engine.digits.reading import Answer, Reading, Setup, answer_table, picture_megabytes, read_file
from pages.parts.read import models
from pages.parts.ui import changes, text, workspace
from pages.parts.ui.settings import Text
from pages.parts.ui.workspace import Upload

MAX_FILES = 500
_PROBLEMS_SHOWN = 3
_TICKED = Text("ticked", "", "", "", longest=100)  # a file's id, so that it dies with the file


def show(files: list[Upload], setup: Setup) -> tuple[Upload, Reading] | None:
    """Answer every file, and return the ticked one, or else the newest that could be read."""
    if len(files) > MAX_FILES:
        text.problem(f"That is over the limit of {MAX_FILES} files; remove them and upload fewer.")
        return None
    answers = []
    slot = st.empty()
    for done, file in enumerate(files):
        with slot.container():
            if done:
                st.progress(done / len(files), f"Reading picture {done + 1} of {len(files)}")
            answers.append(_answer(file, setup))
    slot.empty()
    bad = [answer for answer in answers if answer.problem]
    for answer in bad[:_PROBLEMS_SHOWN]:
        text.problem(f"{answer.file}: {answer.problem}")
    if bad and len(files) > 1:
        st.caption(f"{len(bad):,} of the {len(files):,} files could not be read.")
    rows = [*range(len(files)), *(_ticked_rows(files, answers) if len(files) > 1 else ())]
    good = [(files[row], reading) for row in rows if (reading := answers[row].reading)]
    return good[-1] if good else None


def _answer(file: Upload, setup: Setup) -> Answer:
    megabytes = picture_megabytes(file.content)
    try:
        reading = models.answer(file.digest, setup, _read, file, megabytes=megabytes)
        return Answer(file.name, reading)
    except InputError as error:
        return Answer(file.name, None, str(error))


def _read(file: Upload, setup: Setup) -> Reading:
    return read_file(file.content, setup)


def _ticked_rows(files: list[Upload], answers: list[Answer]) -> list[int]:
    store, ids, columns = (
        workspace.current().choices,
        [f.file_id for f in files],
        answer_table(answers),
    )
    ticked = [row for row, file_id in enumerate(ids) if file_id == store.get(_TICKED)]

    def tick(state: Mapping[str, Any]) -> None:
        store.set(_TICKED, "".join(ids[row] for row in state["selection"]["rows"]))

    key = f"answers-{digest(ids)}"
    st.dataframe(
        columns,
        column_order=("file", "numbers", "script", "verdict", "note"),
        key=key,
        height=35 * (min(len(answers), 5) + 1) + 3,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row",
        selection_default={"selection": {"rows": ticked}},
    )
    changes.watch(key, tick)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the table",
            partial(csv_bytes, columns),
            "readings.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )
        st.caption("The last picture is shown below. Tick a row to see another.")
    return ticked
