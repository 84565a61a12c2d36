"""The classes' basis images as one picture."""

from engine.arrays import Bytes, Floats
from pages.parts.basis.experiment import Experiment
from pages.parts.inputs.picture_source import Source
from pages.parts.language import say
from pages.parts.ui import controls, pictures
from pages.parts.ui.settings import Choice

HEIGHT = 385
_LONGEST_LINE = 24
_PAGE = 20  # classes
_ROW_HEIGHTS = 44, 90  # the least and the most


def choose_classes(source: Source) -> slice:
    """All of them, or a menu of pages where they are many."""
    names = source.names
    if len(names) <= _PAGE:
        return slice(None)
    pages = {
        str(first): say("{low} to {high}", low=names[first], high=names[first : first + _PAGE][-1])
        for first in range(0, len(names), _PAGE)
    }
    label = say("Showing {shown} of {classes} classes at a time", shown=_PAGE, classes=len(names))
    first = int(controls.menu(Choice("classes", label, "0", "", pages), source.store))
    return slice(first, first + _PAGE)


def canvas(bases: Floats, shape: tuple[int, int]) -> Bytes:
    lines = 1 if bases.shape[1] <= _LONGEST_LINE else 2
    return pictures.sheet(list(bases), own_peaks=True, lines=lines, shape=shape)


def show(
    bases: Floats, chosen: Experiment, classes: slice, kind: str, height: int = HEIGHT
) -> None:
    names, (least, most) = chosen.source.names[classes], _ROW_HEIGHTS
    pictures.show(
        canvas(bases[classes], chosen.shape),
        say("{kind}, {k} for each {group}", kind=kind, k=bases.shape[1], group=chosen.source.group),
        min(max(height, least * len(names)), most * len(names)) if chosen.source.own else height,
        rows=names,
    )
