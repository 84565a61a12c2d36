"""The factors as files. Each is made only when it is asked for."""

import streamlit as st

from engine.nmf.analysis.study import Study

_FILES = {
    "W.csv": ("W", "It has a row for each row of the matrix, and a column for each part."),
    "H.csv": ("H", "It has a row for each part, and a column for each column of the matrix."),
    "groups.csv": ("Groups", "It gives each sample's largest part, and that part's share."),
    "filled.csv": ("Filled matrix", "It is the matrix with WH in its blank cells."),
}


def show(study: Study) -> None:
    files = study.files()
    for column, (name, make) in zip(st.columns(len(files)), files.items(), strict=True):
        label, about = _FILES[name]
        column.download_button(
            label, make, name, on_click="ignore", icon=":material/download:", width="stretch"
        )
        column.caption(about)
