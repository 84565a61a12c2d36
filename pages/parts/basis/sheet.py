"""All ten digits' basis images as one picture."""

from engine.arrays import Bytes
from engine.digits.datasets import Dataset
from engine.digits.paper import Subspaces
from pages.parts.inputs import digit_source
from pages.parts.ui import pictures

HEIGHT = 390
_LONGEST_LINE = 24


def canvas(model: Subspaces) -> Bytes:
    lines = 1 if model.bases.shape[1] <= _LONGEST_LINE else 2
    return pictures.sheet(list(model.bases), own_peaks=True, lines=lines)


def show(model: Subspaces, dataset: Dataset, kind: str, height: int = HEIGHT) -> None:
    description = f"{kind}, {model.bases.shape[1]} for each digit"
    pictures.show(canvas(model), description, height, rows=digit_source.labels(dataset))
