"""The normal equation written out with this data's numbers."""

from collections.abc import Iterator

import streamlit as st

from engine.messages import joined, message
from engine.progress import Progress
from engine.regression import CURVES, CurveFit, Fit, Working, working
from pages.parts.fit.model import Study
from pages.parts.fit.overview import cautions
from pages.parts.language import say, translate
from pages.parts.runtime import jobs
from pages.parts.ui import listing
from pages.parts.ui.listing import figure

_SHOWN = 24
_INFLATED = 10


def show(study: Study) -> None:
    fit = study.fit
    if isinstance(fit, CurveFit):
        _show_projection(study, fit)
        return
    if not isinstance(fit, Fit):
        st.latex(r"\theta(x) = (X^\top W_x X)^{-1} X^\top W_x\, y")
        st.info(
            say(
                "A locally weighted fit solves this anew at every x, with weights that fall off "
                "as a bell curve around it. Choose another model to see one set of numbers."
            )
        )
        return
    steps = jobs.compute(_work, study)
    names = steps.names[:_SHOWN]
    left, right = st.columns([3, 2], gap="large")
    with left:
        gram, moments = ("XᵀWX", "XᵀWy") if study.is_weighted else ("XᵀX", "Xᵀy")
        matrix = f"({gram} + λI)" if fit.ridge else gram
        equation = f"{matrix} θ = {moments}"
        st.markdown(
            say(
                "**The normal equation: {equation}**, where W holds the weights 1/σ²",
                equation=equation,
            )
            if study.is_weighted
            else say("**The normal equation: {equation}**", equation=equation)
        )
        # Padding tells apart the headings of a user's column named Xᵀy and ours.
        columns = {
            f"{translate(name)} ": map(figure, steps.gram[j]) for j, name in enumerate(names)
        }
        listing.table(names, columns | {moments: map(figure, steps.moments)}, gram, 250)
        if len(steps.names) > _SHOWN:
            st.caption(
                say(
                    "The first {shown} of {count:,} rows and columns.",
                    shown=_SHOWN,
                    count=len(steps.names),
                )
            )
    with right:
        inverse = f"({matrix.strip('()')})⁻¹{moments}"
        st.markdown(say("**Its solution, beside the textbook's {formula}**", formula=inverse))
        textbook = [say("fails")] * len(names)
        if steps.textbook is not None:
            textbook = [figure(value, 12) for value in steps.textbook]
        solutions = {
            say("Here"): [figure(value, 12) for value in fit.parameters],
            say("By inverse"): textbook,
        }
        listing.table(names, solutions, "θ", 250)
    prepared = say("Centred and scaled") if fit.has_intercept else say("Scaled")
    listing.metrics(
        {
            say("Rank"): (
                say("{rank} of {columns}", rank=steps.rank, columns=len(steps.names)),
                say("How many columns are independent."),
            ),
            say("Condition number"): (
                figure(steps.condition, 3),
                say("Of the raw X; XᵀX has its square."),
            ),
            prepared: (
                figure(steps.centred_condition, 3),
                say("The condition number of the columns that the lab solves with."),
            ),
            say("Digits the inverse keeps"): (
                say("{digits:.0f} of 16", digits=steps.textbook_digits),
                say("Correct digits in the worst entry when XᵀX is inverted as the textbook says."),
            ),
            say("Route"): (translate(fit.route), say("How the solution here was computed.")),
        }
    )
    listing.remarks(dict.fromkeys([*_on_conditioning(fit, steps), fit.reason, *cautions(study)]))


def _on_conditioning(fit: Fit, steps: Working) -> Iterator[str]:
    if fit.dependent:
        return
    raw, centred = figure(steps.condition, 3), figure(steps.centred_condition, 3)
    meaning = say("A condition number says how many times a rounding error can grow.")
    if steps.condition > _INFLATED * steps.centred_condition:
        before = say(
            "That of the raw columns is {raw}, inflated by their units or their distance from "
            "zero, and the textbook's inverse suffers its square.",
            raw=raw,
        )
    else:
        before = say(
            "That of the raw columns is {raw}, and the textbook's inverse suffers its square.",
            raw=raw,
        )
    if fit.has_intercept:
        after = say(
            "The lab first subtracts each column's mean and scales it, which leaves the same fit "
            "and a condition number of {centred}.",
            centred=centred,
        )
    else:
        after = say(
            "The lab first scales each column, which leaves the same fit and a condition number "
            "of {centred}.",
            centred=centred,
        )
    yield f"{meaning} {before} {after}"


def _show_projection(study: Study, fit: CurveFit) -> None:
    searched: str = joined((f"${name}$" for name in CURVES[fit.curve].searched), message(" and "))
    if fit.curve == "sine":
        searched = message("the frequency $b$")
    st.markdown(
        say("**Variable projection: only {searched} must be searched for**", searched=searched)
    )
    st.latex(
        r"\min_p \; \lVert\, y - \Phi(p)\,\theta(p) \rVert^2, \qquad "
        r"\Phi(p)^\top \Phi(p)\;\theta(p) = \Phi(p)^\top y"
    )
    method = say(
        "Here $p$ stands for {searched}. Given $p$, the curve sums known columns $\\Phi(p)$, "
        "so the normal equation gives the other parameters $\\theta$ exactly. A grid of values of "
        "$p$ covers all that the spacing of the data can tell apart, and the Levenberg–Marquardt "
        "method takes the best few to their minima. That is why no starting values are needed.",
        searched=searched,
    )
    if study.is_weighted:
        method += " " + say("Each row is first divided by its σ.")
    st.markdown(method)
    listing.remarks(cautions(study))


def _work(study: Study, progress: Progress) -> Working:
    assert isinstance(study.fit, Fit)
    return working(study.fit, study.data.X, study.data.y, progress)
