"""`lsqlab fit FILE`: least squares on a table."""

import argparse
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from engine.checks import whole_number
from engine.cli import table_options
from engine.cli.terminal import print_json, printable, progress_bar
from engine.data.observations import Encoded, RegressionData, distinct
from engine.data.tables import load_table
from engine.errors import InputError
from engine.progress import stage
from engine.regression import (
    CURVES,
    MAX_DEGREE,
    CurveFit,
    Fit,
    Inference,
    Model,
    Predictions,
    Terms,
    Unavailable,
    error_statement,
    excluding,
    predictions,
)

Tests = Inference | Unavailable
Notes = tuple[str, ...]  # on how a file was read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    table_options.add_arguments(parser)
    group = parser.add_argument_group("the model")
    add = group.add_argument
    add("--degree", type=int, default=1, metavar="N", help="each feature's highest power")
    add("--curve", metavar="NAME", help=f"fit a curve: {', '.join(CURVES)}")
    add("--offset", action="store_true", help="add a constant to the curve")
    add("--rescale", action="store_true", help="scale the errors by the scatter, not by --sigma")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    add("--log", **repeated, metavar="NAME", help="take the logarithm of the target or a feature")
    add("--interaction", **repeated, nargs=2, metavar="NAME", help="add two features' product")
    add("--exclude", **repeated, type=int, metavar="ROW", help="leave out this row of the file")
    add("--predict", type=Path, metavar="FILE", help="predict for this table, by column name")


def run(arguments: argparse.Namespace) -> int:
    model = _model(arguments)
    with progress_bar() as progress:
        given = table_options.load(arguments, stage(progress, 0, 0.7))
        terms = _terms(arguments, given)
        data = excluding(terms.apply(given), arguments.exclude)
        fit = model.fit(data, stage(progress, 0.7, 0.9))
        assert isinstance(fit, Fit | CurveFit)
        tests = model.infer(fit, data, progress=stage(progress, 0.9, 1))
    summary, lines = _summary(data, fit, tests), [_report(data, fit, tests)]
    if arguments.predict:
        new, notes = _new_rows(arguments.predict, given)
        found = predictions(fit, tests, terms, given, new.X)
        summary |= _prediction_summary(new, notes, found) if arguments.json else {}
        lines.append(_prediction_report(given, new, notes, found))
    if arguments.json:
        print_json(summary)
    else:
        for line in (line for part in lines for line in part):
            print(printable(line))
    return 0


def _model(arguments: argparse.Namespace) -> Model:
    degree = whole_number(arguments.degree, "The degree", 1, MAX_DEGREE)
    if arguments.curve and degree > 1:
        raise InputError("A curve has no degree; give --curve or --degree, not both.")
    if arguments.offset and not arguments.curve:
        raise InputError("--offset adds a constant to a curve; name one with --curve.")
    return Model(degree, curve=arguments.curve, offset=arguments.offset, rescale=arguments.rescale)


def _terms(arguments: argparse.Namespace, data: RegressionData) -> Terms:
    for row in arguments.exclude:
        if not (data.row_numbers == row).any():
            raise InputError(f"Row {row} is not among the rows to fit; count as the file does.")
    logged = tuple(name for name in arguments.log if name != data.target)
    return Terms(data.target in arguments.log, logged, tuple(map(tuple, arguments.interaction)))


def _new_rows(path: Path, data: RegressionData) -> tuple[Encoded, Notes]:
    try:
        table = load_table(path)
        return data.encode_table(table), table.notes
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def _finite(value: float) -> float | None:
    """JSON has no infinity and no NaN."""
    return float(value) if math.isfinite(value) else None


def _named(names: Iterable[str], values: Iterable[float]) -> dict[str, float | None]:
    return dict(zip(distinct(names), map(_finite, values), strict=True))


def _summary(data: RegressionData, fit: Fit | CurveFit, tests: Tests) -> dict[str, object]:
    own: dict[str, object]
    if isinstance(fit, Fit):
        own = {
            "intercept": fit.intercept,
            "coefficients": _named(fit.terms, fit.coefficients),
            "rank": fit.rank,
            "route": fit.route,
            "dependent": dict(fit.dependent),
            "notes": data.notes,
        }
    else:
        own = {
            "curve": fit.curve,
            "formula": fit.formula,
            "parameters": _named(fit.parameters, fit.parameters.values()),
            "undetermined": fit.undetermined,
            "notes": (*data.notes, *fit.notes),
        }
    errors = {"standard_errors": None, "errors": None}
    return own | {
        "rows_used": fit.rows,
        "r_squared": fit.r_squared,
        "target": data.target,
        "sigma": data.sigma_name or None,
        **(_error_summary(tests) if isinstance(tests, Inference) else errors),
        "chi_squared": _finite(fit.chi_squared),
        "degrees_of_freedom": fit.degrees_of_freedom,
        "baselines": data.baselines,
        "rows_dropped": {dropped.reason: dropped.count for dropped in data.dropped},
        "left_out": dict(data.left_out),
    }


def _error_summary(tests: Inference) -> dict[str, object]:
    return {
        "standard_errors": _named(tests.names, tests.standard_errors),
        "errors": "rescaled" if tests.rescaled else "as given",
    }


def _prediction_summary(new: Encoded, notes: Notes, found: Predictions) -> dict[str, object]:
    rows = []
    for index, number in enumerate(new.row_numbers.tolist()):
        row = {"row": number, "predicted": float(found.values[index])}
        for name, ends in ("confidence", found.confidence), ("prediction", found.prediction):
            row[f"{name}_interval"] = None if ends is None else [*map(_finite, ends[:, index])]
        rows.append(row)
    skipped = {dropped.reason: dropped.rows.tolist() for dropped in new.dropped}
    return {"predictions": rows, "not_predicted": skipped, "prediction_notes": notes}


def _report(data: RegressionData, fit: Fit | CurveFit, tests: Tests) -> Iterator[str]:
    weighted = f", weighted by '{data.sigma_name}'" * (data.sigma is not None)
    yield f"Least squares fit of '{data.target}' on {fit.rows:,} rows{weighted}"
    if isinstance(fit, CurveFit):
        yield f"Curve: {fit.formula}, where x is '{data.names[0]}'"
    yield from data.account()
    yield ""
    heading = "coefficient" if isinstance(fit, Fit) else "estimate"
    columns = {heading: [f"{value:.10g}" for value in fit.estimates]}
    if isinstance(tests, Inference):
        columns["std. error"] = [f"{value:.6g}" for value in tests.standard_errors]
        columns["95% from"] = [f"{value:.6g}" for value in tests.lower]
        columns["to"] = [f"{value:.6g}" for value in tests.upper]
        columns["p-value"] = [f"{p:.3g}" if p else "<1e-300" for p in tests.p_values]
    yield from _table(["", *fit.parameter_names], columns)
    yield ""
    if fit.r_squared is None:
        yield "R-squared is undefined, because the target does not vary."
    else:
        yield f"R-squared: {fit.r_squared:.6f}"
    freedom = f"{fit.degrees_of_freedom:,} degrees of freedom"
    if weighted:
        yield f"Chi-squared: {fit.chi_squared:.6g} on {freedom}"
    if isinstance(tests, Unavailable):
        yield tests.reason
    elif weighted:
        yield error_statement(tests)
    else:
        yield f"Residual standard deviation: {tests.residual_sd:.6g} on {freedom}"
    if isinstance(fit, CurveFit):
        yield from fit.notes
        return
    yield f"Route: {fit.route}. {fit.reason}"
    for term, sources in fit.dependent.items():
        yield f"'{term}' " + (f"follows from {', '.join(sources)}." if sources else "is constant.")


def _prediction_report(
    data: RegressionData, new: Encoded, notes: Notes, found: Predictions
) -> Iterator[str]:
    yield ""
    yield f"Predictions of '{data.target}'" + ", with 95% intervals" * (
        found.confidence is not None
    )
    yield from (*new.account(), *notes)
    columns = {name: [f"{v:.7g}" for v in values] for name, values in found.columns().items()}
    yield from _table(["row", *map(str, new.row_numbers)], columns)


def _table(names: list[str], columns: Mapping[str, list[str]]) -> Iterator[str]:
    """The first name stands in the corner."""
    width = max(map(len, names))
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    for name, (first, *others) in zip(names, rows, strict=True):
        yield f"{name:{width}}{first:>18}" + "".join(f"{cell:>14}" for cell in others)
