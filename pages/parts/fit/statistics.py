"""Standard errors, intervals and tests, or the reason why there are none."""

import streamlit as st

from engine.regression import Unavailable
from pages.parts.fit.model import Study
from pages.parts.ui import listing
from pages.parts.ui.listing import figure


def show(study: Study) -> None:
    tests = study.tests()
    if isinstance(tests, Unavailable):
        st.info(f"No standard errors, intervals or p-values here. {tests.reason}")
        return
    columns = {
        "Estimate": [figure(value, 9) for value in tests.estimates],
        "Standard error": map(figure, tests.standard_errors),
        f"{study.level}% from": map(figure, tests.lower),
        "to": map(figure, tests.upper),
        "t": [figure(value, 4) for value in tests.t_values],
        "p-value": map(_p_value, tests.p_values),
    }
    listing.table(tests.names, columns, "θ", 330)
    freedom = f"{tests.degrees_of_freedom:,}"
    listing.metrics(
        {
            "Adjusted R²": (f"{tests.adjusted_r_squared:.4f}", "R², charged for each term."),
            "Residual SD": (figure(tests.residual_sd), "The estimate of the noise."),
            "Degrees of freedom": (freedom, "Rows less parameters."),
            "F": (figure(tests.f_value, 4), "Tests all terms together against none."),
            "p-value of F": (_p_value(tests.f_p_value), "Small if the terms explain anything."),
        }
    )
    st.caption(
        "A small p-value says that a coefficient this far from zero would be rare if the true one "
        "were zero. All of this assumes independent, normal errors of one size: see Residuals."
    )


def _p_value(p: float) -> str:
    return figure(p, 3) if p else "< 1e-300"
