"""The settings of the Factor screen."""

from engine.checks import MAX_SEED
from engine.data.matrices import NEGATIVES
from pages.parts.ui.settings import Choice, Number, Steps

SOURCE = Choice(
    "matrix",
    "Matrix",
    "example",
    "The example is generated, so its true parts are known.",
    {"example": "Example", "upload": "Upload"},
)
K = Steps[int | None](
    "parts",
    "Number of parts, k",
    None,
    "Auto hides some cells, and takes the smallest k that predicts them as well as any.",
    (None, *range(1, 31), 36, 40, 49, 64, 80, 100),
)
SPARSITY = Steps(
    "sparsity",
    "Sparsity",
    0.0,
    "Kim and Park's penalty on the sum of a sample's weights. The higher it is, the fewer parts "
    "each sample uses, and the larger the error.",
    (0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0),
)
SEED = Number("start", "Seed", 0, "It draws the start and the hidden cells.", 0, MAX_SEED)
SAMPLE = Number("sample", "Sample", 1, "Its place in the file.", 1, 10**6)
TAB = Choice(
    "show",
    "Tab",
    "parts",
    "",
    {
        "parts": "Parts",
        "samples": "Samples",
        "fit": "Fit",
        "choosing-k": "Choosing k",
        "stability": "Stability",
        "download": "Download",
    },
)
ALL = (SOURCE, K, SPARSITY, SEED, SAMPLE, TAB)

# These belong to one file. Their defaults and options depend on it.
WHICH = Choice("which", "Sheet or array", "", "One is read at a time.", {"": "The first"})
DECIMAL = Choice(
    "decimal",
    "Decimal mark",
    "",
    "Only for a table's values that read two ways, such as 1,234.",
    {"": "Work it out", ".": "Point", ",": "Comma"},
)
NEGATIVE = Choice(
    "negatives",
    "Negative values",
    "",
    "Zero suits noise around a baseline, and blank suits codes for missing values. Shifting adds "
    "one number to every cell, which changes the parts.",
    {"": "Choose what to do", **NEGATIVES},
)
SAMPLES = Choice(
    "samples",
    "Samples are in",
    "columns",
    "Each sample is explained as a mix of the parts.",
    {"columns": "Columns", "rows": "Rows"},
)
LOOK = Choice("look", "Show parts as", "names", "", {"curves": "Curves", "names": "Top names"})
