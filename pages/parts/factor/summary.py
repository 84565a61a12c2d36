"""The formula and the figures above the tabs."""

from engine.nmf.analysis import Parts, RankChoice, match
from pages.parts.factor.source import Chosen
from pages.parts.language import say
from pages.parts.ui import listing, tex
from pages.parts.ui.heading import Heading


def show(heading: Heading, chosen: Chosen, parts: Parts, choice: RankChoice | None) -> None:
    heading.source(chosen.source)
    _formula(heading, chosen, parts)
    how = say("Parts, chosen by held-out error") if choice else say("Parts, as set")
    if choice and choice.at_limit:
        how = say("Parts, the most that Auto tries")
    figures = {
        how: (str(parts.k), say("The Choosing k tab compares other numbers of parts.")),
        say("Relative error"): (
            f"{parts.error:.2%}",
            say("‖A − WH‖ / ‖A‖, over the cells that are known."),
        ),
    }
    if chosen.truth is not None:
        cosines = match(parts.W, chosen.truth)[2]
        about = say(
            "The mean cosine to the matching ones of the {count} true spectra. It is at most 1.",
            count=chosen.truth.shape[1],
        )
        figures[say("Match to the true parts")] = f"{cosines.mean():.3f}", about
    if parts.sparsity:
        figures[say("Weights at zero")] = (
            f"{parts.zeros:.0%}",
            say("The share of zeros among the weights."),
        )
    if blanks := chosen.matrix.blanks:
        about = say("The fit leaves them out. The Download tab has the matrix with them filled in.")
        figures[say("Blank cells")] = f"{blanks:,}", about
    listing.metrics(figures)


def _formula(heading: Heading, chosen: Chosen, parts: Parts) -> None:
    m, n = map(tex.count, chosen.matrix.shape[:: -1 if chosen.flipped else 1])
    k = parts.k
    sizes = rf"A_{{{m} \times {n}}} - W_{{{m} \times {k}}}\,H_{{{k} \times {n}}}"
    weights = "w" if chosen.flipped else "h"
    formula = rf"\textstyle\min_{{W,\,H \ge 0}} \|{sizes}\|^2"
    if chosen.flipped:
        symbols = say(
            "Each row of $A$ is a sample, and each row of $H$ is a part, of length 1. "
            "$W$ holds how much of each part is added to make each sample."
        )
    else:
        symbols = say(
            "Each column of $A$ is a sample, and each column of $W$ is a part, of length 1. "
            "$H$ holds how much of each part is added to make each sample."
        )
    if parts.sparsity:
        formula += rf" + {tex.number(parts.sparsity)} \sum_j \|{weights}_j\|_1^2"
    heading.method(formula, symbols)
