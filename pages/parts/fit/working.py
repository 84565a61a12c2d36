"""The normal equation written out with this data's numbers."""

from collections.abc import Iterator

import streamlit as st

from engine.progress import Progress
from engine.regression import CURVES, CurveFit, Fit, Working, working
from pages.parts.fit.model import Study
from pages.parts.fit.overview import cautions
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
            "A locally weighted fit solves this anew at every x, with weights that fall off as a "
            "bell curve around it. Choose another model to see one set of numbers."
        )
        return
    steps = jobs.compute(_work, study)
    names = steps.names[:_SHOWN]
    left, right = st.columns([3, 2], gap="large")
    with left:
        gram, moments = ("XᵀWX", "XᵀWy") if study.is_weighted else ("XᵀX", "Xᵀy")
        matrix = f"({gram} + λI)" if fit.ridge else gram
        weights = ", where W holds the weights 1/σ²" * study.is_weighted
        st.markdown(f"**The normal equation: {matrix} θ = {moments}**{weights}")
        # Padding tells apart the headings of a user's column named Xᵀy and ours.
        columns = {f"{name} ": map(figure, steps.gram[j]) for j, name in enumerate(names)}
        listing.table(names, columns | {moments: map(figure, steps.moments)}, gram, 250)
        if len(steps.names) > _SHOWN:
            st.caption(f"The first {_SHOWN} of {len(steps.names):,} rows and columns.")
    with right:
        st.markdown(f"**Its solution, beside the textbook's ({matrix.strip('()')})⁻¹{moments}**")
        textbook = ["fails"] * len(names)
        if steps.textbook is not None:
            textbook = [figure(value, 12) for value in steps.textbook]
        solutions = {
            "Here": [figure(value, 12) for value in fit.parameters],
            "By inverse": textbook,
        }
        listing.table(names, solutions, "θ", 250)
    prepared = "Centred and scaled" if fit.has_intercept else "Scaled"
    listing.metrics(
        {
            "Rank": (f"{steps.rank} of {len(steps.names)}", "How many columns are independent."),
            "Condition number": (figure(steps.condition, 3), "Of the raw X; XᵀX has its square."),
            prepared: (
                figure(steps.centred_condition, 3),
                "The condition number of the columns that the lab solves with.",
            ),
            "Digits the inverse keeps": (
                f"{steps.textbook_digits:.0f} of 16",
                "Correct digits in the worst entry when XᵀX is inverted as the textbook says.",
            ),
            "Route": (fit.route, "How the solution here was computed."),
        }
    )
    listing.remarks(dict.fromkeys([*_on_conditioning(fit, steps), fit.reason, *cautions(study)]))


def _on_conditioning(fit: Fit, steps: Working) -> Iterator[str]:
    if fit.dependent:
        return
    done = (
        "subtracts each column's mean and scales it" if fit.has_intercept else "scales each column"
    )
    raw, centred = figure(steps.condition, 3), figure(steps.centred_condition, 3)
    inflated = ", inflated by their units or their distance from zero"
    yield (
        "A condition number says how many times a rounding error can grow. That of the raw columns "
        f"is {raw}{inflated * (steps.condition > _INFLATED * steps.centred_condition)}, and the "
        f"textbook's inverse suffers its square. The lab first {done}, which leaves the same fit "
        f"and a condition number of {centred}."
    )


def _show_projection(study: Study, fit: CurveFit) -> None:
    searched = " and ".join(f"${name}$" for name in CURVES[fit.curve].searched)
    if fit.curve == "sine":
        searched = "the frequency $b$"
    st.markdown(f"**Variable projection: only {searched} must be searched for**")
    st.latex(
        r"\min_p \; \lVert\, y - \Phi(p)\,\theta(p) \rVert^2, \qquad "
        r"\Phi(p)^\top \Phi(p)\;\theta(p) = \Phi(p)^\top y"
    )
    st.markdown(
        f"Here $p$ stands for {searched}. Given $p$, the curve sums known columns $\\Phi(p)$, "
        "so the normal equation gives the other parameters $\\theta$ exactly. A grid of values of "
        "$p$ covers all that the spacing of the data can tell apart, and the Levenberg–Marquardt "
        "method takes the best few to their minima. That is why no starting values are needed."
        + " Each row is first divided by its σ."
        * study.is_weighted
    )
    listing.remarks(cautions(study))


def _work(study: Study, progress: Progress) -> Working:
    assert isinstance(study.fit, Fit)
    return working(study.fit, study.data.X, study.data.y, progress)
