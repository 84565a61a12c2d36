"""The settings of the Read screen."""

from engine.digits.examples import EXAMPLES
from engine.digits.experiment import MODELS
from pages.parts.inputs.digit_settings import DATASET
from pages.parts.ui.settings import Choice, Switch, Text

MODEL = Choice(
    "reader",
    "Model",
    "best",
    "The best model scores edge features through NMF and a least squares read-out. "
    "The other picks the digit whose NMF basis leaves the least residual.",
    MODELS,
)
INPUT = Choice(
    "input",
    "What to read",
    "example",
    "",
    {"example": "Example", "drawing": "Drawing", "upload": "Uploads", "camera": "Camera"},
)
EXAMPLE = Choice("example", "Example", "Photo", "", {name: name for name in EXAMPLES})
EXPLAINED = Text("explain", "Digit to explain", "", "", longest=4)
SCRIPT = Choice(
    "script",
    "Script",
    "either",
    "",
    {"either": "Either script", "persian": "Persian ۱۲۳", "western": "Western 123"},
)
ALL = (DATASET, SCRIPT, MODEL, INPUT, EXAMPLE, EXPLAINED)

# Not in the address, since no link may turn a camera on.
CAMERA = Switch(
    "camera", "Use the camera", False, "Browsers allow it on this computer or over HTTPS only."
)
