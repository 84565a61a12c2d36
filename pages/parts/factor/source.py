"""The sidebar's choice of matrix: the example or an upload, with the choices made for that file."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine import InputError
from engine.arrays import Floats
from engine.data.matrices import NamedMatrix, matrix_names, non_negative, read_matrix
from engine.data.tables import table_megabytes
from engine.nmf.analysis.example import AXIS_TITLE, mixed_spectra
from engine.progress import Progress
from pages.parts.factor import settings
from pages.parts.language import say, translate
from pages.parts.runtime import jobs
from pages.parts.ui import controls, text, workspace
from pages.parts.ui.workspace import Upload

_KIND = "matrix"
_FEWEST_FOR_A_CURVE = 30


@dataclass(frozen=True)
class Chosen:
    matrix: NamedMatrix  # one sample a column
    source: str  # in words
    look: str  # "curves", "names" or "pictures"
    flipped: bool = False
    axis_title: str = ""
    truth: Floats | None = None


def choose() -> tuple[Chosen, DeltaGenerator]:
    """Also returns the place for the model's controls. Stops the page unless there is a matrix."""
    with st.sidebar:
        source = controls.segments(settings.SOURCE, width="stretch")
    if source == "example":
        matrix, truth = mixed_spectra()
        words = say("Generated spectra of {count} mixtures", count=matrix.shape[1])
        return Chosen(matrix, words, "curves", False, AXIS_TITLE, truth), st.sidebar.container()
    if not (files := workspace.uploads(_KIND)):
        wanted = say(
            "Upload a matrix of values that are zero or more: a table with or without names, a "
            "NumPy or Matrix Market file, or pictures, loose or in a ZIP. Blank cells count as "
            "missing."
        )
        text.notice(f"{wanted} {translate(workspace.LOST)}")
        _uploader(say("A table, a .npy, .npz or .mtx file, or pictures"))
        st.stop()
    name = files[0].name if len(files) == 1 else say("{count:,} files", count=len(files))
    with st.sidebar:
        workspace.held(name, partial(workspace.current().replace, _KIND, []))
        needed, model, reading = (
            st.container(),
            st.container(),
            st.expander(say("Reading the file")),
        )
        _uploader(say("Another matrix"))
    try:
        with reading:
            matrix, which = _read(files)
        store = files[0].choices(which)
        with needed:
            remedy = controls.menu(settings.NEGATIVE, store) if matrix.has_negatives else ""
        matrix = jobs.compute(non_negative, matrix, remedy or None)
    except InputError as error:
        text.problem(say("{name}: {error}", name=name, error=error))
        st.stop()
    if matrix.picture:
        return Chosen(matrix, name, "pictures"), model
    with needed:
        guess = "rows" if matrix.samples_in_rows else "columns"
        across = controls.segments(replace(settings.SAMPLES, default=guess), store, width="stretch")
    matrix = matrix.transposed if across == "rows" else matrix
    is_long = len(matrix.rows) >= _FEWEST_FOR_A_CURVE
    is_curve = matrix.axis is not None or (
        is_long and not (matrix.has_row_names or matrix.is_sparse)
    )
    with reading:
        setting = replace(settings.LOOK, default="curves" if is_curve else "names")
        look = controls.segments(setting, files[0].choices(which, across), width="stretch")
    if matrix.axis is None:
        title = say("The column's number") if across == "rows" else say("The row's number")
    elif across == "rows":
        title = say("The value that names the column")
    else:
        title = say("The value that names the row")
    return Chosen(matrix, name, look, across == "rows", title), model


def _uploader(label: str) -> None:
    workspace.uploader(
        _KIND,
        label,
        partial(workspace.current().replace, _KIND),
        accept_multiple_files=True,
        help=say("The file stays in memory and is shown to nobody else."),
    )


def _read(files: list[Upload]) -> tuple[NamedMatrix, str]:
    """The controls come first, so that a sheet with no matrix can be left again."""
    store, which = files[0].choices(), ""
    decimal = controls.menu(settings.DECIMAL, store)
    if len(files) == 1 and len(names := jobs.compute(_names, files[0])) > 1:
        options = {**settings.WHICH.options, **{name: name for name in names}}
        which = controls.menu(replace(settings.WHICH, options=options), store)
    megabytes = sum(table_megabytes(file.content) for file in files)
    labels = [file.name for file in files]
    return jobs.compute(_matrix, files, labels, which, decimal, megabytes=megabytes), which


def _names(file: Upload) -> list[str]:
    return matrix_names(file.content)


def _matrix(
    files: list[Upload], names: list[str], which: str, decimal: str, progress: Progress
) -> NamedMatrix:
    """`names` is an argument because an upload is known to `jobs` by its content alone."""
    contents = [file.content for file in files]
    content = contents[0] if len(files) == 1 else list(zip(names, contents, strict=True))
    return read_matrix(content, which or None, decimal or None, progress)
