"""The settings of the Solvers screen."""

from engine.digits.paper.solver_race import SNAPSHOTS
from engine.messages import message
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

TAB = Choice(
    "watch",
    message("Tab"),
    "error",
    "",
    {"error": message("Error"), "basis-images": message("Basis images")},
)
SOLVERS = Choices("solvers", message("Solvers"), list(METHODS), SOLVER_NAMES, SOLVER_LABELS)
START = Choice(
    "init",
    message("Starting point"),
    "random",
    message("Random numbers, or the non-negative halves of the singular vectors."),
    {name: start.label for name, start in STARTS.items()},
)
EXTRAPOLATE = Switch(
    "extrapolate",
    message("Extrapolation"),
    True,
    message("Carry on a little past each step (not for ALS). Off gives the textbook methods."),
)
ITERATION = Steps(
    "iteration",
    message("After iteration"),
    5,
    message("A solver that has stopped shows the images that it returned."),
    SNAPSHOTS,
)
ALL = (SOURCE, DATASET, SOLVERS, K, DIGIT, START, EXTRAPOLATE, SEED, TAB, ITERATION)
