"""Each solver's basis images, part of the way through the race."""

from engine.digits.paper.solver_race import Race
from engine.nmf import METHODS
from pages.parts.language import say
from pages.parts.ui import pictures

_LONGEST_LINE = 20
_LINE_HEIGHT = 50


def show(race: Race, iteration: int, shape: tuple[int, int]) -> None:
    bases = [run.snapshots[iteration].T for run in race.runs.values()]
    lines = -(-len(bases[0]) // _LONGEST_LINE)
    pictures.show(
        pictures.sheet(bases, own_peaks=True, lines=lines, shape=shape),
        say(
            "Each solver's {k} basis images after {iteration} iterations",
            k=len(bases[0]),
            iteration=iteration,
        ),
        _LINE_HEIGHT * lines * len(bases),
        rows=[METHODS[name].label for name in race.runs],
    )
