"""The headline figures, and the first tab: the picture beside θ."""

from collections.abc import Iterator

import streamlit as st

from engine.regression import CurveFit, Fit, Inference, LogLine, error_statement
from pages.parts.fit import equation, picture, points
from pages.parts.fit.model import Study
from pages.parts.ui import listing
from pages.parts.ui.listing import figure

_DEPENDENT_NAMED = 10
_ROWS_NAMED = 8
_TABLE_HEIGHT = 290


def show_headline(study: Study) -> None:
    fit = study.fit
    shown = {}
    if isinstance(fit, Fit) and len(fit.terms) == 1:
        shown["Slope"] = figure(fit.coefficients[0]), "How much y rises for each unit of x."
        shown["Intercept"] = figure(fit.intercept), "The fitted y at x = 0."
    about = "The share of the target's variation that the fit explains."
    shown["R²"] = "–" if fit.r_squared is None else f"{fit.r_squared:.4f}", about
    about = "The root mean squared error: the size of a typical residual, in the target's units."
    shown["RMSE"] = figure(fit.rmse, 4), about + " Rows count by their weights." * study.is_weighted
    if study.is_weighted and isinstance(fit, Fit | CurveFit):
        about = (
            "The sum of each (residual / σ)², over its degrees of freedom: rows less parameters. "
            "The two are alike if the model and σ are right."
        )
        shown["χ² / dof"] = f"{figure(fit.chi_squared, 4)} / {fit.degrees_of_freedom:,}", about
    total = fit.rows + sum(dropped.count for dropped in study.data.dropped)
    rows = f"{fit.rows:,}" + f" of {total:,}" * (total > fit.rows)
    shown["Rows used"] = rows, "Any row that is dropped is counted beside the chart."
    listing.metrics(shown)


def show(study: Study) -> None:
    left, right = st.columns([5, 2], gap="medium")
    with left:
        picture.show(study)
        if not study.chosen.by_hand:
            where = " under Residuals" * (study.data.X.shape[1] == 2)
            hint = f"Click a point{where} to exclude it, and again to bring it back."
            st.html(f'<small data-not-in-handout style="opacity:0.75">{hint}</small>')
    with right:
        fit, recipe = study.fit, study.chosen.recipe
        remarks = [*cautions(study), *_on_points(study), *study.data.account()]
        if isinstance(fit, Fit):
            names = fit.parameter_names
            columns = {"Fitted": [figure(value, 9) for value in fit.parameters]}
            if recipe and study.is_plain:
                truth = recipe.true_parameters
                columns["True"] = [figure(truth.get(name, 0), 4) for name in names]
            listing.table(names, columns, "θ", _TABLE_HEIGHT)
        elif isinstance(fit, CurveFit):
            remarks = [*_show_parameters(study, fit), *remarks]
        else:
            st.markdown(
                "There is no single θ. At each x a line is fitted afresh, and the nearer a point "
                "is, the more it counts. A narrow bandwidth follows the noise; a wide one gives "
                "the straight line."
            )
        listing.remarks(remarks)


def _show_parameters(study: Study, fit: CurveFit) -> list[str]:
    """Returns what there is to say about a straight line through log y."""
    st.latex(equation.general_form(fit.curve, study.model.offset))
    columns = {"Fitted": [figure(value, 7) for value in fit.estimates]}
    if not isinstance(line := picture.shortcut(study), LogLine):
        errors = [figure(error, 3) for error in fit.standard_errors.values()]
        listing.table(fit.parameter_names, columns | {"±": errors})
        return [line] if line else []
    columns["By log y"] = [figure(value, 7) for value in line.parameters.values()]
    for cells, each in zip(columns.values(), (fit.chi_squared, line.chi_squared), strict=True):
        cells.append(figure(each, 5))
    listing.table([*fit.parameter_names, "χ²" if study.is_weighted else "Σ residual²"], columns)
    return [
        "The line through log y makes the relative errors least, so the smallest values pull on "
        "it as hard as the largest. It is the better fit only if the noise grows in step with y."
    ]


def _on_points(study: Study) -> Iterator[str]:
    if study.is_weighted and isinstance(tests := study.tests(), Inference):
        yield error_statement(tests)
    elif study.data.sigma is not None and study.model.bandwidth:
        yield f"A locally weighted fit does not use '{study.data.sigma_name}'."
    rows = points.drawn(study)
    if numbers := rows.kept.numbers[rows.is_influential].tolist():
        listed = ", ".join(map(str, numbers[:_ROWS_NAMED])) + ", …" * (len(numbers) > _ROWS_NAMED)
        which = f"Row {listed} is" if len(numbers) == 1 else f"Rows {listed} are"
        yield f"{which} influential: the fit would move far without such a row (Cook's distance)."


def cautions(study: Study) -> Iterator[str]:
    fit = study.fit
    if fit.r_squared is None:
        yield "The target does not vary, so there is nothing to explain and R² is undefined."
    if isinstance(fit, CurveFit):
        yield from fit.notes
    if isinstance(fit, Fit) and fit.dependent:
        yield fit.reason
        for term, sources in list(fit.dependent.items())[:_DEPENDENT_NAMED]:
            more = ", …" * (len(sources) > _DEPENDENT_NAMED)
            listed = ", ".join(f"'{source}'" for source in sources[:_DEPENDENT_NAMED])
            yield f"'{term}' follows from {listed}{more}." if sources else f"'{term}' is constant."
