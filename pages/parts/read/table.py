"""A page of numbers as a table to correct, download or fit."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st

from engine import InputError
from engine.digest import digest
from engine.digits.reading import column_names, grid, table_csv
from pages.parts.inputs.regression_data import SOURCE
from pages.parts.language import say, translate
from pages.parts.read import notes
from pages.parts.read.source import Read
from pages.parts.ui import address, component, text, workspace
from pages.parts.ui.workspace import Upload

_FILE = "handwritten.csv"
_LONGEST_CELL = 40


def show(read: Read) -> None:
    numbers, edited = grid(read.reading), notes.current().tables
    first = [[number.text if number else "" for number in row] for row in numbers]
    doubts = [
        [translate(number.doubt) if number else say("nothing was read here") for number in row]
        for row in numbers
    ]
    key = digest(read.picture, len(first), len(first[0]))

    def take(action: dict[str, Any]) -> None:
        cells = [[str(cell)[:_LONGEST_CELL] for cell in row] for row in action["cells"]]
        if list(map(len, cells)) != list(map(len, first)):  # typed into the picture before
            return
        edited[key] = {
            (row, column): cell
            for row, line in enumerate(cells)
            for column, cell in enumerate(line)
            if cell != first[row][column]
        }
        if action["fit"]:
            with suppress(InputError):  # shown below
                content = table_csv(cells)
                workspace.current().replace("table", [Upload(_FILE, content, digest(content), "")])

    changed = edited.get(key, {})
    cells = [
        [changed.get((r, c), cell) for c, cell in enumerate(row)] for r, row in enumerate(first)
    ]
    content, problem = b"", None
    try:
        content = table_csv(cells)
    except InputError as error:
        problem = error
    data = {
        "key": digest(key, first),
        "names": column_names(len(first[0])),
        "cells": cells,
        "first": first,
        "doubts": doubts,
    }
    data["link"] = "" if problem else address.link("fit", address.query_for({SOURCE: "upload"}))
    component.show(Path(__file__), "page-table", data, take, isolated=False)
    if problem:
        text.problem(problem)
    else:
        st.download_button(
            say("Download the numbers"),
            content,
            _FILE,
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
