"""What stands around every tab: the method, three figures, and how far to trust the first."""

import math

import streamlit as st

from engine.digits.evaluation import AccuracyDistribution
from engine.digits.experiment import small_test_accuracy
from engine.digits.normalise import NORMALISATIONS
from engine.digits.paper import PAPER_ACCURACY
from engine.nmf import METHODS
from pages.parts.basis.confusion import percent
from pages.parts.basis.experiment import Experiment
from pages.parts.inputs import picture_source
from pages.parts.runtime import jobs
from pages.parts.ui import tex
from pages.parts.ui.heading import Heading


def method(heading: Heading, chosen: Experiment) -> None:
    recipe, group = chosen.recipe, chosen.source.group
    size = rf"{tex.count(math.prod(chosen.shape))} \times {recipe.k}"
    weights = r"y \ge 0" if chosen.non_negative else "y"
    heading.method(
        rf"A_c \approx \underset{{{size}}}{{W_c}} H_c, \quad "
        rf"\hat c = \arg\min_c \min_{{{weights}}} \lVert W_c\, y - d \rVert^2",
        f"**Non-negative matrix factorisation (NMF)** writes the pictures *A* of each {group} *c* "
        f"as k basis images *W* ≥ 0 times weights *H* ≥ 0. A new picture *d* goes to the {group} "
        "*ĉ* whose basis rebuilds it best, with weights *y*.",
    )


def figures(chosen: Experiment) -> None:
    source, model, result = chosen.source, chosen.model(), chosen.answers()
    low, high = result.interval
    places = 1 if len(result.truth) < 1000 else 2
    spread = f"95% interval {low:.{places}%} to {high:.{places}%}"
    if chosen.recipe.normalisation == "stretch" and (drawn := _draws(chosen)):
        spread = f"95% of draws {drawn.low:.1%} to {drawn.high:.1%}"
    columns = st.columns(3)
    columns[0].metric(
        "Accuracy on held-out pictures" if source.own else f"Accuracy on {source.title}",
        f"{percent(result.accuracy, places)}%",
        delta_description=spread,
    )
    rule = "the best model" if chosen.classifier == "best" else "least residual"
    columns[1].metric(
        "Misread",
        f"{result.misread:,} of {len(result.truth):,}",
        delta_description=f"a study reports {PAPER_ACCURACY:.0%} right"
        if chosen.is_the_reported_experiment
        else f"test {source.thing}s, by {rule}",
    )
    columns[2].metric(
        "Reconstruction error",
        f"{model.error:.1%}",
        delta_description=f"‖A − WH‖ / ‖A‖ on {model.examples:,} {source.thing}s",
    )


def footnote(chosen: Experiment) -> None:
    """The solver, the spread over draws, and where the reported accuracy comes from."""
    recipe = chosen.recipe
    solver = METHODS[recipe.solver()]
    credit = " (Kim and Park)" * (recipe.solver() in ("anls", "bpp"))
    words = [f"The solver is {solver.label}: {solver.title}{credit}."]
    if drawn := _draws(chosen):
        words.append(
            f"**The accuracy above is one draw of {drawn.size} test digits.** With "
            f"{NORMALISATIONS[recipe.normalisation]}, 95% of such draws give this model "
            f"{drawn.low:.1%} to {drawn.high:.1%}, and the whole test set gives {drawn.whole:.1%}."
        )
    if chosen.is_the_reported_experiment:
        words.append(picture_source.REPORTED)
    st.caption(" ".join(words))


def _draws(chosen: Experiment) -> AccuracyDistribution | None:
    """Only for the small tests that get compared with the study's, since it takes a whole test."""
    is_stretched = chosen.recipe.normalisation == "stretch" and chosen.classifier == "paper"
    if chosen.test_size and (is_stretched or chosen.is_the_reported_experiment):
        return jobs.compute(small_test_accuracy, chosen.recipe, chosen.non_negative)
    return None
