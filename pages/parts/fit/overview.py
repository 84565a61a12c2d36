"""The headline figures, and the first tab: the picture beside θ."""

from collections.abc import Iterator

import streamlit as st

from engine.regression import Fit
from pages.parts.fit import picture
from pages.parts.fit.model import Study
from pages.parts.ui import listing
from pages.parts.ui.listing import figure

_DEPENDENT_NAMED = 10
_TABLE_HEIGHT = 350  # cuts a row in half, which shows that there are more


def show_headline(study: Study) -> None:
    fit = study.fit
    shown = {}
    if isinstance(fit, Fit) and len(fit.terms) == 1:
        shown["Slope"] = figure(fit.coefficients[0]), "How much y rises for each unit of x."
        shown["Intercept"] = figure(fit.intercept), "The fitted y at x = 0."
    about = "The share of the target's variation that the fit explains."
    shown["R²"] = "–" if fit.r_squared is None else f"{fit.r_squared:.4f}", about
    about = "The root of the mean squared miss, in the target's units."
    shown["Typical miss"] = figure(fit.rmse, 4), about
    total = fit.rows + sum(dropped.count for dropped in study.data.dropped)
    rows = f"{fit.rows:,}" + f" of {total:,}" * (total > fit.rows)
    shown["Rows used"] = rows, "Any row that is dropped is counted beside the chart."
    listing.metrics(shown)


def show(study: Study) -> None:
    left, right = st.columns([5, 2], gap="medium")
    with left:
        picture.show(study)
    with right:
        fit, recipe = study.fit, study.chosen.recipe
        remarks = [*cautions(study), *study.data.account()]
        if isinstance(fit, Fit):
            names = fit.parameter_names
            columns = {"Fitted": [figure(value, 9) for value in fit.parameters]}
            if recipe:
                truth = recipe.true_parameters
                columns["True"] = [figure(truth.get(name, 0), 4) for name in names]
            listing.table(names, columns, "θ", _TABLE_HEIGHT)
        else:
            st.markdown(
                "There is no single θ. At each x a line is fitted afresh, and the nearer a point "
                "is, the more it counts. A narrow bandwidth follows the noise; a wide one gives "
                "the straight line."
            )
        listing.remarks(remarks)


def cautions(study: Study) -> Iterator[str]:
    fit = study.fit
    if fit.r_squared is None:
        yield "The target does not vary, so there is nothing to explain and R² is undefined."
    if isinstance(fit, Fit) and fit.dependent:
        yield fit.reason
        for term, sources in list(fit.dependent.items())[:_DEPENDENT_NAMED]:
            more = ", …" * (len(sources) > _DEPENDENT_NAMED)
            listed = ", ".join(f"'{source}'" for source in sources[:_DEPENDENT_NAMED])
            yield f"'{term}' follows from {listed}{more}." if sources else f"'{term}' is constant."
