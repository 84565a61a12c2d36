"""The settings of the Read screen."""

from engine.digits.examples import EXAMPLES
from engine.digits.experiment import MODELS
from engine.messages import message
from pages.parts.inputs.digit_settings import DATASET
from pages.parts.ui.settings import Choice, Switch, Text

_EXAMPLES = {
    "Photo": message("Photo"),
    "Number": message("Number"),
    "Table": message("Table"),
    "Chalk": message("Chalk"),
    "Scribble": message("Scribble"),
}

MODEL = Choice(
    "reader",
    message("Model"),
    "best",
    message(
        "The best model scores edge features through NMF and a least squares read-out. "
        "The other picks the digit whose NMF basis leaves the least residual."
    ),
    MODELS,
)
INPUT = Choice(
    "input",
    message("What to read"),
    "example",
    "",
    {
        "example": message("Example"),
        "drawing": message("Drawing"),
        "upload": message("Uploads"),
        "camera": message("Camera"),
    },
)
EXAMPLE = Choice(
    "example", message("Example"), "Photo", "", {name: _EXAMPLES[name] for name in EXAMPLES}
)
EXPLAINED = Text("explain", message("Digit to explain"), "", "", longest=4)
SCRIPT = Choice(
    "script",
    message("Script"),
    "either",
    "",
    {
        "either": message("Either script"),
        "persian": message("Persian ۱۲۳"),
        "western": message("Western 123"),
    },
)
ALL = (DATASET, SCRIPT, MODEL, INPUT, EXAMPLE, EXPLAINED)

# Not in the address, since no link may turn a camera on.
CAMERA = Switch(
    "camera",
    message("Use the camera"),
    False,
    message("Browsers allow it on this computer or over HTTPS only."),
)
