"""The settings of the Factor screen."""

from engine.checks import MAX_SEED
from engine.data.matrices import NEGATIVES
from engine.messages import message
from pages.parts.ui.settings import Choice, Number, Steps

SOURCE = Choice(
    "matrix",
    message("Matrix"),
    "example",
    message("The example is generated, so its true parts are known."),
    {"example": message("Example"), "upload": message("Upload")},
)
K = Steps[int | None](
    "parts",
    message("Number of parts, k"),
    None,
    message("Auto hides some cells, and takes the smallest k that predicts them as well as any."),
    (None, *range(1, 31), 36, 40, 49, 64, 80, 100),
)
SPARSITY = Steps(
    "sparsity",
    message("Sparsity"),
    0.0,
    message(
        "Kim and Park's penalty on the sum of a sample's weights. The higher it is, the fewer "
        "parts each sample uses, and the larger the error."
    ),
    (0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0),
)
SEED = Number(
    "start", message("Seed"), 0, message("It draws the start and the hidden cells."), 0, MAX_SEED
)
SAMPLE = Number("sample", message("Sample"), 1, message("Its place in the file."), 1, 10**6)
TAB = Choice(
    "show",
    message("Tab"),
    "parts",
    "",
    {
        "parts": message("Parts"),
        "samples": message("Samples"),
        "fit": message("Fit"),
        "choosing-k": message("Choosing k"),
        "stability": message("Stability"),
        "download": message("Download"),
    },
)
ALL = (SOURCE, K, SPARSITY, SEED, SAMPLE, TAB)

# These belong to one file. Their defaults and options depend on it.
WHICH = Choice(
    "which",
    message("Sheet or array"),
    "",
    message("One is read at a time."),
    {"": message("The first")},
)
DECIMAL = Choice(
    "decimal",
    message("Decimal mark"),
    "",
    message("Only for a table's values that read two ways, such as 1,234."),
    {"": message("Work it out"), ".": message("Point"), ",": message("Comma")},
)
NEGATIVE = Choice(
    "negatives",
    message("Negative values"),
    "",
    message(
        "Zero suits noise around a baseline, and blank suits codes for missing values. Shifting "
        "adds one number to every cell, which changes the parts."
    ),
    {"": message("Choose what to do"), **NEGATIVES},
)
SAMPLES = Choice(
    "samples",
    message("Samples are in"),
    "columns",
    message("Each sample is explained as a mix of the parts."),
    {"columns": message("Columns"), "rows": message("Rows")},
)
LOOK = Choice(
    "look",
    message("Show parts as"),
    "names",
    "",
    {"curves": message("Curves"), "names": message("Top names")},
)
