"""The factors as files. Each is made only when it is asked for."""

import streamlit as st

from engine.messages import message
from engine.nmf.analysis.study import Study
from pages.parts.language import translate

_FILES = {
    "W.csv": ("W", message("It has a row for each row of the matrix, and a column for each part.")),
    "H.csv": (
        "H",
        message("It has a row for each part, and a column for each column of the matrix."),
    ),
    "groups.csv": (
        message("Groups"),
        message("It gives each sample's largest part, and that part's share."),
    ),
    "filled.csv": (
        message("Filled matrix"),
        message("It is the matrix with WH in its blank cells."),
    ),
}


def show(study: Study) -> None:
    files = study.files()
    for column, (name, make) in zip(st.columns(len(files)), files.items(), strict=True):
        label, about = (translate(words) for words in _FILES[name])
        column.download_button(
            label, make, name, on_click="ignore", icon=":material/download:", width="stretch"
        )
        column.caption(about)
