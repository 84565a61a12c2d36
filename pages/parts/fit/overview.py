"""The headline figures, and the first tab: the picture beside θ."""

from collections.abc import Iterator, Sequence

import streamlit as st

from engine.messages import joined, message
from engine.regression import CurveFit, Fit, Inference, LogLine, error_statement
from pages.parts.fit import equation, picture, points
from pages.parts.fit.model import Study
from pages.parts.language import say, say_plural, translate
from pages.parts.ui import listing
from pages.parts.ui.listing import figure

_DEPENDENT_NAMED = 10
_ROWS_NAMED = 8
_TABLE_HEIGHT = 290


def show_headline(study: Study) -> None:
    fit = study.fit
    shown = {}
    if isinstance(fit, Fit) and len(fit.terms) == 1:
        shown[say("Slope")] = (
            figure(fit.coefficients[0]),
            say("How much y rises for each unit of x."),
        )
        shown[say("Intercept")] = figure(fit.intercept), say("The fitted y at x = 0.")
    about = say("The share of the target's variation that the fit explains.")
    shown["R²"] = "–" if fit.r_squared is None else f"{fit.r_squared:.4f}", about
    about = say(
        "The root mean squared error: the size of a typical residual, in the target's units."
    )
    if study.is_weighted:
        about += " " + say("Rows count by their weights.")
    shown["RMSE"] = figure(fit.rmse, 4), about
    if study.is_weighted and isinstance(fit, Fit | CurveFit):
        about = say(
            "The sum of each (residual / σ)², over its degrees of freedom: rows less parameters. "
            "The two are alike if the model and σ are right."
        )
        chi_squared, freedom = figure(fit.chi_squared, 4), fit.degrees_of_freedom
        shown[say("χ² / dof")] = (
            say("{chi_squared} / {freedom:,}", chi_squared=chi_squared, freedom=freedom),
            about,
        )
    total = fit.rows + sum(dropped.count for dropped in study.data.dropped)
    rows = f"{fit.rows:,}"
    if total > fit.rows:
        rows = say("{rows:,} of {total:,}", rows=fit.rows, total=total)
    shown[say("Rows used")] = rows, say("Any row that is dropped is counted beside the chart.")
    listing.metrics(shown)


def show(study: Study) -> None:
    left, right = st.columns([5, 2], gap="medium")
    with left:
        picture.show(study)
        if not study.chosen.by_hand:
            hint = (
                say("Click a point under Residuals to exclude it, and again to bring it back.")
                if study.data.X.shape[1] == 2
                else say("Click a point to exclude it, and again to bring it back.")
            )
            st.html(f'<small data-not-in-handout style="opacity:0.75">{hint}</small>')
    with right:
        fit, recipe = study.fit, study.chosen.recipe
        remarks = [*cautions(study), *_on_points(study), *study.data.account()]
        if isinstance(fit, Fit):
            names = fit.parameter_names
            columns = {say("Fitted"): [figure(value, 9) for value in fit.parameters]}
            if recipe and study.is_plain:
                truth = recipe.true_parameters
                columns[say("True")] = [figure(truth.get(name, 0), 4) for name in names]
            listing.table(names, columns, "θ", _TABLE_HEIGHT)
        elif isinstance(fit, CurveFit):
            remarks = [*_show_parameters(study, fit), *remarks]
        else:
            st.markdown(
                say(
                    "There is no single θ. At each x a line is fitted afresh, and the nearer a "
                    "point is, the more it counts. A narrow bandwidth follows the noise; a wide "
                    "one gives the straight line."
                )
            )
        listing.remarks(remarks)


def _show_parameters(study: Study, fit: CurveFit) -> list[str]:
    """Returns what there is to say about a straight line through log y."""
    st.latex(equation.general_form(fit.curve, study.model.offset))
    columns = {say("Fitted"): [figure(value, 7) for value in fit.estimates]}
    if not isinstance(line := picture.shortcut(study), LogLine):
        errors = [figure(error, 3) for error in fit.standard_errors.values()]
        listing.table(fit.parameter_names, columns | {"±": errors})
        return [translate(line)] if line else []
    columns[say("By log y")] = [figure(value, 7) for value in line.parameters.values()]
    for cells, each in zip(columns.values(), (fit.chi_squared, line.chi_squared), strict=True):
        cells.append(figure(each, 5))
    total = "χ²" if study.is_weighted else say("Σ residual²")
    listing.table([*fit.parameter_names, total], columns)
    return [
        say(
            "The line through log y makes the relative errors least, so the smallest values pull "
            "on it as hard as the largest. It is the better fit only if the noise grows in step "
            "with y."
        )
    ]


def _on_points(study: Study) -> Iterator[str]:
    if study.is_weighted and isinstance(tests := study.tests(), Inference):
        yield error_statement(tests)
    elif study.data.sigma is not None and study.model.bandwidth:
        yield say("A locally weighted fit does not use '{name}'.", name=study.data.sigma_name)
    rows = points.drawn(study)
    if numbers := rows.kept.numbers[rows.is_influential].tolist():
        listed = _listed([str(number) for number in numbers[:_ROWS_NAMED]], len(numbers))
        yield say_plural(
            "Row {rows} is influential: the fit would move far without such a row "
            "(Cook's distance).",
            "Rows {rows} are influential: the fit would move far without such a row "
            "(Cook's distance).",
            len(numbers),
            rows=listed,
        )


def cautions(study: Study) -> Iterator[str]:
    fit = study.fit
    if fit.r_squared is None:
        yield say("The target does not vary, so there is nothing to explain and R² is undefined.")
    if isinstance(fit, CurveFit):
        yield from fit.notes
    if isinstance(fit, Fit) and fit.dependent:
        yield fit.reason
        for term, sources in list(fit.dependent.items())[:_DEPENDENT_NAMED]:
            if sources:
                quoted = [message("'{name}'", name=name) for name in sources[:_DEPENDENT_NAMED]]
                yield say(
                    "'{term}' follows from {sources}.",
                    term=term,
                    sources=_listed(quoted, len(sources)),
                )
            else:
                yield say("'{term}' is constant.", term=term)


def _listed(first: Sequence[str], count: int) -> str:
    return joined([*first, "…"] if count > len(first) else first, message(", "))
