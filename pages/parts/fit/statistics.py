"""Standard errors, intervals and tests, or the reason why there are none."""

from collections.abc import Iterable

import streamlit as st

from engine.regression import CurveFit, Fit, Inference, Unavailable, error_statement
from pages.parts.fit.model import Study
from pages.parts.language import say, translate
from pages.parts.ui import listing
from pages.parts.ui.listing import figure


def show(study: Study) -> None:
    tests = study.tests()
    if isinstance(tests, Unavailable):
        st.info(
            say("No standard errors, intervals or p-values here. {reason}", reason=tests.reason)
        )
        return
    listing.table(tests.names, columns(tests), "θ", 330)
    listing.metrics(figures(study, tests))
    sentences = [error_statement(tests)]
    if isinstance(study.fit, CurveFit):
        sentences.append(
            say("The curve is taken to be linear in its parameters near the best fit.")
        )
    sentences.append(
        say(
            "A small p-value says that a parameter this far from zero would be rare if the true "
            "one were zero."
        )
    )
    sentences.append(
        say(
            "All of this assumes independent, normal errors of the sizes that σ or the weights "
            "give: see Residuals."
        )
        if study.is_weighted
        else say("All of this assumes independent, normal errors of one size: see Residuals.")
    )
    st.caption(" ".join(map(translate, sentences)))


def columns(tests: Inference) -> dict[str, Iterable[str]]:
    return {
        say("Estimate"): (figure(value, 9) for value in tests.estimates),
        say("Standard error"): map(figure, tests.standard_errors),
        say("{level:.0%} from", level=tests.level): map(figure, tests.lower),
        say("to"): map(figure, tests.upper),
        "t" if tests.rescaled else "z": (figure(value, 4) for value in tests.t_values),
        say("p-value"): map(_p_value, tests.p_values),
    }


def figures(study: Study, tests: Inference) -> dict[str, tuple[str, str]]:
    """Each figure of the whole fit, with its help."""
    shown = {
        say("Adjusted R²"): (f"{tests.adjusted_r_squared:.4f}", say("R², charged for each term."))
    }
    if study.is_weighted:
        shown["χ²"] = figure(tests.chi_squared), say("The sum of each (residual / σ)².")
    else:
        shown[say("Residual SD")] = figure(tests.residual_sd), say("The estimate of the noise.")
    shown[say("Degrees of freedom")] = f"{tests.degrees_of_freedom:,}", say("Rows less parameters.")
    if not tests.rescaled:
        shown[say("Reduced χ²")] = (
            figure(tests.residual_sd**2, 4),
            say("χ² a degree of freedom: near 1."),
        )
        about = say("How often χ² would be larger than this, if the model and σ were right.")
        shown[say("p-value of χ²")] = _p_value(tests.chi_squared_p_value), about
    elif isinstance(study.fit, Fit):
        shown["F"] = figure(tests.f_value, 4), say("Tests all terms together against none.")
        shown[say("p-value of F")] = (
            _p_value(tests.f_p_value),
            say("Small if the terms explain anything."),
        )
    return shown


def _p_value(p: float) -> str:
    return figure(p, 3) if p else "< 1e-300"
