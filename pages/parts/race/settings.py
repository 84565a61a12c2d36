"""The settings of the Race screen."""

from engine.checks import MAX_SEED
from engine.messages import joined, message
from engine.regression import MAX_RATE, MAX_STEPS, METHODS, MIN_RATE
from pages.parts.inputs import regression_data
from pages.parts.ui.settings import Choice, Number, Steps, Switch, Text

PATIENT_STEPS, BRIEF_STEPS = 500_000, 10_000  # the latter for runs that may never arrive
TOLERANCES = {"2-digits": 1e-2, "4-digits": 1e-4, "8-digits": 1e-8}
CORRELATIONS = {"none": 0.0, "some": 0.3, "strong": 0.45}

TAB = Choice(
    "race",
    message("Tab"),
    "on-this-data",
    "",
    {"on-this-data": message("On this data"), "which-should-i-use": message("Which should I use?")},
)
METHOD = Choice(
    "method",
    message("Gradient descent"),
    "batch",
    joined(
        message("**{method}:** {summary}", method=kind.label, summary=kind.summary)
        for kind in METHODS.values()
    ),
    {name: kind.label for name, kind in METHODS.items()},
)
RATE: Steps[float | None] = Steps(
    "rate",
    message("Learning rate"),
    None,
    message("Each step is θ ← θ − rate · gradient. Auto takes a rate from the data's curvature."),
    [None],
    span=(MIN_RATE, MAX_RATE),
)
STEPS: Steps[int | None] = Steps(
    "steps",
    message("Most steps"),
    None,
    message(
        "It stops early on arriving. Auto allows {patient:,} with the automatic rate and "
        "scaling, and otherwise {brief:,}.",
        patient=PATIENT_STEPS,
        brief=BRIEF_STEPS,
    ),
    [None, *(m * 10**e for e in range(6) for m in (1, 2, 5)), MAX_STEPS],
)
SCALE = Switch(
    "scale",
    message("Scale the features"),
    True,
    message(
        "Descend on features with mean 0 and standard deviation 1. θ stays in the data's units."
    ),
)
START = Choice(
    "start",
    message("Starting point"),
    "zero",
    message("θ before the first step."),
    {"zero": message("Zero"), "random": message("Random")},
)
# Two entries of θ and their values, as in "0:1.5,1:-2". The other entries start at zero.
DRAGGED = Text("from", "Dragged start", "", "", longest=80)
SEED = Number(
    "descent_seed",
    message("Descent's seed"),
    0,
    message("For the start and shuffling."),
    0,
    MAX_SEED,
)
BATCH_SIZE = Steps(
    "batch",
    message("Batch size"),
    32,
    message("The rows in one step of mini-batch descent."),
    [2**power for power in range(1, 11)],
)
ACCURACY = Choice(
    "accuracy",
    message("Accuracy"),
    "4-digits",
    message("How close both must come to the exact fit."),
    {
        "2-digits": message("2 digits"),
        "4-digits": message("4 digits"),
        "8-digits": message("8 digits"),
    },
)
CORRELATION = Choice(
    "overlap",
    message("Correlation"),
    "some",
    message("Between neighbouring features: 0, 0.3 or 0.45. None is descent's best case."),
    {"none": message("None"), "some": message("Some"), "strong": message("Strong")},
)
BUDGET = Steps(
    "budget",
    message("Seconds allowed"),
    10,
    message("Sizes that would overrun are left out."),
    [2, 5, 10, 20, 60],
)
ALL = (
    *regression_data.SETTINGS,
    *(
        METHOD,
        RATE,
        STEPS,
        SCALE,
        START,
        DRAGGED,
        SEED,
        BATCH_SIZE,
        TAB,
        ACCURACY,
        CORRELATION,
        BUDGET,
    ),
)
