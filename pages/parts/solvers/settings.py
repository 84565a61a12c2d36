"""The settings of the Solvers screen."""

from engine.digits.paper.solver_race import SNAPSHOTS
from engine.nmf import METHODS, STARTS
from pages.parts.inputs.digit_settings import (
    DATASET,
    DIGIT,
    SEED,
    SOLVER_LABELS,
    SOLVER_NAMES,
    SOURCE,
    K,
)
from pages.parts.ui.settings import Choice, Choices, Steps, Switch

TAB = Choice("watch", "Tab", "error", "", {"error": "Error", "basis-images": "Basis images"})
SOLVERS = Choices("solvers", "Solvers", list(METHODS), SOLVER_NAMES, SOLVER_LABELS)
START = Choice(
    "init",
    "Start",
    "random",
    "Random numbers, or the non-negative halves of the singular vectors.",
    {name: start.label for name, start in STARTS.items()},
)
EXTRAPOLATE = Switch(
    "extrapolate",
    "Extrapolation",
    True,
    "Carry on a little past each step (not for ALS). Off gives the textbook methods.",
)
ITERATION = Steps(
    "iteration",
    "After iteration",
    5,
    "A solver that has stopped shows the images that it returned.",
    SNAPSHOTS,
)
ALL = (SOURCE, DATASET, SOLVERS, K, DIGIT, START, EXTRAPOLATE, SEED, TAB, ITERATION)
