"""Standard errors, intervals and tests, or the reason why there are none."""

from collections.abc import Iterable

import streamlit as st

from engine.regression import CurveFit, Fit, Inference, Unavailable, error_statement
from pages.parts.fit.model import Study
from pages.parts.ui import listing
from pages.parts.ui.listing import figure


def show(study: Study) -> None:
    tests = study.tests()
    if isinstance(tests, Unavailable):
        st.info(f"No standard errors, intervals or p-values here. {tests.reason}")
        return
    listing.table(tests.names, columns(tests), "θ", 330)
    listing.metrics(figures(study, tests))
    sizes = "of the sizes that σ or the weights give" if study.is_weighted else "of one size"
    linearised = " The curve is taken to be linear in its parameters near the best fit."
    st.caption(
        error_statement(tests) + linearised * isinstance(study.fit, CurveFit) + " A small p-value "
        "says that a parameter this far from zero would be rare if the true one were zero. "
        f"All of this assumes independent, normal errors {sizes}: see Residuals."
    )


def columns(tests: Inference) -> dict[str, Iterable[str]]:
    return {
        "Estimate": (figure(value, 9) for value in tests.estimates),
        "Standard error": map(figure, tests.standard_errors),
        f"{tests.level:.0%} from": map(figure, tests.lower),
        "to": map(figure, tests.upper),
        "t" if tests.rescaled else "z": (figure(value, 4) for value in tests.t_values),
        "p-value": map(_p_value, tests.p_values),
    }


def figures(study: Study, tests: Inference) -> dict[str, tuple[str, str]]:
    """Each figure of the whole fit, with its help."""
    shown = {"Adjusted R²": (f"{tests.adjusted_r_squared:.4f}", "R², charged for each term.")}
    if study.is_weighted:
        shown["χ²"] = figure(tests.chi_squared), "The sum of each (residual / σ)²."
    else:
        shown["Residual SD"] = figure(tests.residual_sd), "The estimate of the noise."
    shown["Degrees of freedom"] = f"{tests.degrees_of_freedom:,}", "Rows less parameters."
    if not tests.rescaled:
        shown["Reduced χ²"] = figure(tests.residual_sd**2, 4), "χ² a degree of freedom: near 1."
        about = "How often χ² would be larger than this, if the model and σ were right."
        shown["p-value of χ²"] = _p_value(tests.chi_squared_p_value), about
    elif isinstance(study.fit, Fit):
        shown["F"] = figure(tests.f_value, 4), "Tests all terms together against none."
        shown["p-value of F"] = _p_value(tests.f_p_value), "Small if the terms explain anything."
    return shown


def _p_value(p: float) -> str:
    return figure(p, 3) if p else "< 1e-300"
