"""The formula and the figures above the tabs."""

from engine.nmf.analysis import Parts, RankChoice, match
from pages.parts.factor.source import Chosen
from pages.parts.ui import listing, tex
from pages.parts.ui.heading import Heading


def show(heading: Heading, chosen: Chosen, parts: Parts, choice: RankChoice | None) -> None:
    heading.source(chosen.source)
    _formula(heading, chosen, parts)
    how = "chosen by held-out error" if choice else "as set"
    if choice and choice.at_limit:
        how = "the most that Auto tries"
    figures = {
        f"Parts, {how}": (str(parts.k), "The Choosing k tab compares other numbers of parts."),
        "Relative error": (f"{parts.error:.2%}", "‖A − WH‖ / ‖A‖, over the cells that are known."),
    }
    if chosen.truth is not None:
        cosines = match(parts.W, chosen.truth)[2]
        about = f"The mean cosine to the matching ones of the {chosen.truth.shape[1]} true spectra."
        figures["Match to the true parts"] = f"{cosines.mean():.3f}", f"{about} It is at most 1."
    if parts.sparsity:
        figures["Weights at zero"] = f"{parts.zeros:.0%}", "The share of zeros among the weights."
    if blanks := chosen.matrix.blanks:
        about = "The fit leaves them out. The Download tab has the matrix with them filled in."
        figures["Blank cells"] = f"{blanks:,}", about
    listing.metrics(figures)


def _formula(heading: Heading, chosen: Chosen, parts: Parts) -> None:
    m, n = map(tex.count, chosen.matrix.shape[:: -1 if chosen.flipped else 1])
    k = parts.k
    sizes = rf"A_{{{m} \times {n}}} - W_{{{m} \times {k}}}\,H_{{{k} \times {n}}}"
    line, basis, weights = ("row", "H", "W") if chosen.flipped else ("column", "W", "H")
    formula = rf"\textstyle\min_{{W,\,H \ge 0}} \|{sizes}\|^2"
    symbols = (
        f"Each {line} of $A$ is a sample, and each {line} of ${basis}$ is a part, of length 1. "
        f"${weights}$ holds how much of each part is added to make each sample."
    )
    if parts.sparsity:
        formula += rf" + {tex.number(parts.sparsity)} \sum_j \|{weights.lower()}_j\|_1^2"
    heading.method(formula, symbols)
