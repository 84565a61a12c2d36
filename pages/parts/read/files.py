"""Reading uploaded files, and the table of their answers."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from engine import InputError
from engine.data.export import csv_bytes
from engine.digest import digest
from engine.digits.reading import Answer, Reading, Setup, answer_table, picture_megabytes, read_file
from engine.messages import message
from pages.parts.language import say, translate
from pages.parts.read import labels, models
from pages.parts.ui import changes, text, workspace
from pages.parts.ui.settings import Text
from pages.parts.ui.workspace import Upload

MAX_FILES = 500
_PROBLEMS_SHOWN = 3
_HEADS = {
    "file": message("file"),
    "numbers": message("numbers"),
    "script": message("script"),
    "verdict": message("verdict"),
    "note": message("note"),
}
_TICKED = Text("ticked", "", "", "", longest=100)  # a file's id, so that it dies with the file


def show(files: list[Upload], setup: Setup) -> tuple[Upload, Reading] | None:
    """Answer every file, and return the ticked one, or else the newest that could be read."""
    if len(files) > MAX_FILES:
        text.problem(
            say(
                "That is over the limit of {most} files; remove them and upload fewer.",
                most=MAX_FILES,
            )
        )
        return None
    answers = []
    slot = st.empty()
    for done, file in enumerate(files):
        with slot.container():
            if done:
                st.progress(
                    done / len(files),
                    say("Reading picture {number} of {count}", number=done + 1, count=len(files)),
                )
            answers.append(_answer(file, setup))
    slot.empty()
    bad = [answer for answer in answers if answer.problem]
    for answer in bad[:_PROBLEMS_SHOWN]:
        text.problem(say("{name}: {error}", name=answer.file, error=answer.problem))
    if bad and len(files) > 1:
        st.caption(
            say("{bad:,} of the {count:,} files could not be read.", bad=len(bad), count=len(files))
        )
    rows = [*range(len(files)), *(_ticked_rows(files, answers) if len(files) > 1 else ())]
    good = [(files[row], reading) for row in rows if (reading := answers[row].reading)]
    return good[-1] if good else None


def _answer(file: Upload, setup: Setup) -> Answer:
    megabytes = picture_megabytes(file.content)
    try:
        reading = models.answer(file.digest, setup, _read, file, megabytes=megabytes)
        return Answer(file.name, reading)
    except InputError as error:
        # English in the downloaded table, and the visitor's language on the page.
        return Answer(file.name, None, message("{error}", error=error))


def _read(file: Upload, setup: Setup) -> Reading:
    return read_file(file.content, setup)


def _in_words(answers: list[Answer]) -> dict[str, list[str]]:
    return {
        "script": [translate(labels.SCRIPTS.get(each.script, "")).lower() for each in answers],
        "verdict": [translate(labels.VERDICTS[each.verdict]).lower() for each in answers],
        "note": [translate(each.note) for each in answers],
    }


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
        columns | _in_words(answers),
        column_order=list(_HEADS),
        column_config={column: translate(head) for column, head in _HEADS.items()},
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
            say("Download the table"),
            partial(csv_bytes, columns),
            "readings.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )
        st.caption(say("The last picture is shown below. Tick a row to see another."))
    return ticked
