"""The trained symbol model: NMF parts, a read-out for each script, and one for the script."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.data.cache import Arrays
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits.best.parts import Parts
from engine.digits.best.readout import ReadOut
from engine.digits.strokes import Script
from engine.digits.symbols.settings import SETTINGS

SCRIPTS: tuple[Script, ...] = ("persian", "western")


@dataclass(frozen=True)
class Correction:
    """A visitor's word that the symbol with this description is this digit of this script."""

    point: Floats
    script: Script
    digit: int


@dataclass(frozen=True, eq=False)
class SymbolModel:
    parts: Parts
    read_outs: dict[Script, ReadOut]  # to the indicators of `labels`
    script_read_out: ReadOut  # to those of `SCRIPTS`
    pictures: dict[Script, Bytes]  # of each read-out's anchors, as the model saw them
    labels: dict[Script, Ints]  # of the same

    def persian_odds(self, points: Floats) -> Floats:
        """For each digit, the logarithm of the odds that it is Persian and not Western."""
        persian, western = self.script_read_out.scores(points).T
        odds: Floats = SETTINGS.script_sharpness * (persian - western)
        return odds

    def corrected(self, corrections: tuple[Correction, ...]) -> "SymbolModel":
        """A copy that has also learned these. This model is unchanged."""
        if not corrections:
            return self
        points = np.array([each.point for each in corrections])
        scripts = np.array([SCRIPTS.index(each.script) for each in corrections])
        digits = np.array([each.digit for each in corrections])
        read_outs = dict(self.read_outs)
        for index in np.unique(scripts):
            script, own = SCRIPTS[index], scripts == index
            read_outs[script] = read_outs[script].updated(points[own], digits[own])
        by_script = self.script_read_out.updated(points, scripts)
        return replace(self, read_outs=read_outs, script_read_out=by_script)

    def to_arrays(self) -> Arrays:
        """Return the model as named arrays, for the cache."""
        arrays = {"basis": self.parts.basis, **vars(self.script_read_out)}
        for script in SCRIPTS:
            own = vars(self.read_outs[script]) | {"pictures": self.pictures[script]}
            own["labels"] = self.labels[script]
            arrays |= {f"{script}_{name}": array for name, array in own.items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "SymbolModel":
        """Rebuild a model from the `arrays` of `to_arrays`."""
        return cls(
            Parts.of(arrays["basis"]),
            {s: ReadOut(arrays[f"{s}_anchors"], arrays[f"{s}_weights"]) for s in SCRIPTS},
            ReadOut(arrays["anchors"], arrays["weights"]),
            {script: arrays[f"{script}_pictures"] for script in SCRIPTS},
            {script: arrays[f"{script}_labels"] for script in SCRIPTS},
        )


def describe(parts: Parts, bitmaps: Bitmaps, placements: Floats) -> Floats:
    """A row a candidate: its mix of NMF parts, then its size and place in its row."""
    return np.hstack(
        [parts.describe(bitmaps), placements * np.array(SETTINGS.placement, np.float32)]
    )
