"""Reading whichever input was chosen, or saying that it is not there."""

from dataclasses import dataclass

from engine.digest import digest
from engine.digits.examples import read_example
from engine.digits.reading import Reading, Setup, read_strokes
from engine.messages import joined, message
from pages.parts.read import files, models, settings
from pages.parts.ui import address, text, workspace
from pages.parts.ui.store import Store

_MISSING = {
    "drawing": message("The pad is empty. Draw a digit or a number."),
    "upload": message("There is no picture yet. If you had one open, upload it again."),
    "camera": message("There is no photo yet. If you had one open, take it again."),
}


@dataclass(frozen=True)
class Read:
    reading: Reading
    source: str  # in words
    picture: str  # tells it from every other
    store: Store  # only an example's choices may be in the address


def read(source: str, setup: Setup) -> Read | None:
    """`source` is a value of `settings.INPUT`."""
    work = workspace.current()
    if source == "example":
        name, script = address.get(settings.EXAMPLE), models.usual_script(setup)
        picture = digest(name, script)
        reading = models.answer(picture, setup, read_example, name, script)
        words = message("Built-in example: {name}", name=settings.EXAMPLE.options[name])
        return Read(reading, words, picture, address.current())
    if source == "drawing" and work.drawing:
        picture = digest(work.drawing)
        reading = models.answer(picture, setup, read_strokes, work.drawing)
        return Read(reading, message("Your drawing"), picture, work.choices)
    if not (pictures := workspace.uploads(source)):
        text.notice(joined([_MISSING[source], workspace.LOST]))
    elif shown := files.show(pictures, setup):
        file, reading = shown
        name = message("Your photo") if source == "camera" else file.name
        return Read(reading, name, file.digest, work.choices)
    return None
