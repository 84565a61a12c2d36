"""Reading whichever input was chosen, or saying that it is not there."""

from dataclasses import dataclass

from engine.digits.examples import read_example
from engine.digits.paper import Subspaces
from engine.digits.reading import Reading, read_strokes
from pages.parts.read import files, settings
from pages.parts.runtime import jobs
from pages.parts.ui import address, text, workspace
from pages.parts.ui.store import Store

_MISSING = {
    "drawing": "The pad is empty. Draw a digit or a number.",
    "upload": "There is no picture yet. If you had one open, upload it again.",
    "camera": "There is no photo yet. If you had one open, take it again.",
}


@dataclass(frozen=True)
class Read:
    reading: Reading
    source: str  # in words
    store: Store  # only an example's choices may be in the address


def read(source: str, dataset: str, paper: Subspaces | None) -> Read | None:
    """`source` is a value of `settings.INPUT`."""
    work = workspace.current()
    if source == "example":
        name = address.get(settings.EXAMPLE)
        reading = jobs.compute(read_example, name, dataset, paper)
        return Read(
            reading, f"Built-in example: {settings.EXAMPLE.options[name]}", address.current()
        )
    if source == "drawing" and work.drawing:
        reading = jobs.compute(read_strokes, work.drawing, dataset, paper)
        return Read(reading, "Your drawing", work.choices)
    if not (pictures := workspace.uploads(source)):
        text.notice(f"{_MISSING[source]} {workspace.LOST}")
    elif (answer := files.show(pictures, dataset, paper)) and answer.reading:
        name = "Your photo" if source == "camera" else answer.file
        return Read(answer.reading, name, work.choices)
    return None
