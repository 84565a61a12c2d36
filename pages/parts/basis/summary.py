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
from pages.parts.language import say, translate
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
        say(
            "**Non-negative matrix factorisation (NMF)** writes the pictures *A* of each "
            "{group} *c* as k basis images *W* ≥ 0 times weights *H* ≥ 0. A new picture *d* "
            "goes to the {group} *ĉ* whose basis rebuilds it best, with weights *y*.",
            group=group,
        ),
    )


def figures(chosen: Experiment) -> None:
    source, model, result = chosen.source, chosen.model(), chosen.answers()
    low, high = result.interval
    places = 1 if len(result.truth) < 1000 else 2
    spread = say("95% interval {low} to {high}", low=f"{low:.{places}%}", high=f"{high:.{places}%}")
    if chosen.recipe.normalisation == "stretch" and (drawn := _draws(chosen)):
        spread = say("95% of draws {low:.1%} to {high:.1%}", low=drawn.low, high=drawn.high)
    columns = st.columns(3)
    columns[0].metric(
        say("Accuracy on held-out pictures")
        if source.own
        else say("Accuracy on {title}", title=source.title),
        f"{percent(result.accuracy, places)}%",
        delta_description=spread,
    )
    rule = say("test {thing}s, by least residual", thing=source.thing)
    if chosen.classifier == "best":
        rule = say("test {thing}s, by the best model", thing=source.thing)
    columns[1].metric(
        say("Misread"),
        say("{count:,} of {total:,}", count=result.misread, total=len(result.truth)),
        delta_description=say("a study reports {share:.0%} right", share=PAPER_ACCURACY)
        if chosen.is_the_reported_experiment
        else rule,
    )
    columns[2].metric(
        say("Reconstruction error"),
        f"{model.error:.1%}",
        delta_description=say(
            "‖A − WH‖ / ‖A‖ on {examples:,} {thing}s", examples=model.examples, thing=source.thing
        ),
    )


def footnote(chosen: Experiment) -> None:
    """The solver, the spread over draws, and where the reported accuracy comes from."""
    recipe = chosen.recipe
    solver = METHODS[recipe.solver()]
    if recipe.solver() in ("anls", "bpp"):
        words = [
            say(
                "The solver is {label}: {title} (Kim and Park).",
                label=solver.label,
                title=solver.title,
            )
        ]
    else:
        words = [say("The solver is {label}: {title}.", label=solver.label, title=solver.title)]
    if drawn := _draws(chosen):
        words.append(
            say(
                "**The accuracy above is one draw of {size} test digits.** With {way}, 95% of "
                "such draws give this model {low:.1%} to {high:.1%}, and the whole test set gives "
                "{whole:.1%}.",
                size=drawn.size,
                way=NORMALISATIONS[recipe.normalisation],
                low=drawn.low,
                high=drawn.high,
                whole=drawn.whole,
            )
        )
    if chosen.is_the_reported_experiment:
        words.append(translate(picture_source.REPORTED))
    st.caption(" ".join(words))


def _draws(chosen: Experiment) -> AccuracyDistribution | None:
    """Only for the small tests that get compared with the study's, since it takes a whole test."""
    is_stretched = chosen.recipe.normalisation == "stretch" and chosen.classifier == "paper"
    if chosen.test_size and (is_stretched or chosen.is_the_reported_experiment):
        return jobs.compute(small_test_accuracy, chosen.recipe, chosen.non_negative)
    return None
