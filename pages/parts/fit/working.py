"""The normal equation written out with this data's numbers."""

import streamlit as st

from engine.progress import Progress
from engine.regression import Fit, Working, working
from pages.parts.fit.model import Study
from pages.parts.fit.overview import cautions
from pages.parts.runtime import jobs
from pages.parts.ui import listing
from pages.parts.ui.listing import figure

_SHOWN = 24


def show(study: Study) -> None:
    fit = study.fit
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
        matrix = "(XᵀX + λI)" if fit.ridge else "XᵀX"
        st.markdown(f"**The normal equation: {matrix} θ = Xᵀy**")
        # Padding tells apart the headings of a user's column named Xᵀy and ours.
        columns = {f"{name} ": map(figure, steps.gram[j]) for j, name in enumerate(names)}
        listing.table(names, columns | {"Xᵀy": map(figure, steps.moments)}, "XᵀX", 250)
        if len(steps.names) > _SHOWN:
            st.caption(f"The first {_SHOWN} of {len(steps.names):,} rows and columns.")
    with right:
        st.markdown(f"**Its solution, beside the textbook's ({matrix.strip('()')})⁻¹Xᵀy**")
        textbook = ["fails"] * len(names)
        if steps.textbook is not None:
            textbook = [figure(value, 12) for value in steps.textbook]
        solutions = {
            "Here": [figure(value, 12) for value in fit.parameters],
            "By inverse": textbook,
        }
        listing.table(names, solutions, "θ", 250)
    listing.metrics(
        {
            "Rank": (f"{steps.rank} of {len(steps.names)}", "How many columns are independent."),
            "Condition number": (figure(steps.condition, 3), "Of X. That of XᵀX is its square."),
            "Digits the inverse keeps": (
                f"{steps.textbook_digits:.0f} of 16",
                "Correct digits in the worst entry when XᵀX is inverted as the textbook says.",
            ),
            "Route": (fit.route, "How the solution here was computed."),
        }
    )
    listing.remarks(dict.fromkeys([fit.reason, *cautions(study)]))


def _work(study: Study, progress: Progress) -> Working:
    assert isinstance(study.fit, Fit)
    return working(study.fit, study.data.X, study.data.y, progress)
