"""The lessons of the start page. Each is only a link; its picture is the SVG of the same name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    link: str


LESSONS = {
    "line": Lesson(
        "The tutorial's line", "500 noisy points, and the one line that misses them least.", "fit"
    ),
    "diverge": Lesson(
        "A rate that diverges",
        "Steps a little too long climb out of the valley.",
        "race?centre=1&scale=false&rate=0.4",
    ),
    "scaling": Lesson(
        "Why scaling matters",
        "A narrow valley makes gradient descent crawl.",
        "race?centre=3&scale=false",
    ),
    "singular": Lesson(
        "A singular matrix",
        "A repeated column: many answers fit equally well.",
        "fit?duplicate=true&tab=working",
    ),
    "overfit": Lesson(
        "Overfitting",
        "A curve through every point predicts worse than a plain one.",
        "fit?rows=15&curve=1&model=polynomial&degree=8&bands=false",
    ),
    "paper": Lesson(
        "The paper's experiment", "Ten parts a digit, and the smallest residual names it.", "basis"
    ),
    "parts": Lesson(
        "Parts against PCA",
        "NMF finds pen strokes; PCA finds patterns that cancel.",
        "basis?view=nmf-beside-pca",
    ),
    "rank": Lesson(
        "Choosing k", "How many parts are enough? Ask digits the model has not seen.", "rank"
    ),
    "read": Lesson(
        "Read my digit", "Draw or photograph one, and see how it is recognised.", "read"
    ),
}
