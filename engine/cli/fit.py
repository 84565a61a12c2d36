"""`lsqlab fit FILE`: least squares on a table."""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

from engine.checks import whole_number
from engine.cli.terminal import print_json, printable, progress_bar
from engine.data.observations import RegressionData, distinct
from engine.data.tables import load_table, select
from engine.progress import stage
from engine.regression import MAX_DEGREE, Fit, Inference, Unavailable, infer, normal_equation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV, text or XLSX")
    parser.add_argument("--target", metavar="NAME", help="the column to predict (default: last)")
    parser.add_argument(
        "--features",
        metavar="A,B",
        help='columns to predict from, in "quotes" if a name has a comma '
        "(default: all but indices, dates and free text)",
    )
    parser.add_argument(
        "--degree", type=int, default=1, metavar="N", help="each feature's highest power"
    )
    parser.add_argument("--sheet", metavar="NAME", help="default: the first with a table")
    parser.add_argument(
        "--decimal", choices=".,", metavar="MARK", help="'.' or ',', for values such as 1,234"
    )


def run(arguments: argparse.Namespace) -> int:
    whole_number(arguments.degree, "The degree", 1, MAX_DEGREE)
    features = None if arguments.features is None else _names(arguments.features)
    with progress_bar() as progress:
        reading, fitting = stage(progress, 0, 0.7), stage(progress, 0.7, 1)
        table = load_table(arguments.file, arguments.sheet, arguments.decimal, reading)
        data = select(table, arguments.target, features)
        del table  # as large as the arrays just made from it
        degrees = data.degrees(arguments.degree)
        fit = normal_equation(data.X, data.y, degree=degrees, names=data.names, progress=fitting)
    if arguments.json:
        print_json(_summary(data, fit))
    else:
        for line in _report(data, fit, infer(fit, data.X, data.y)):
            print(printable(line))
    return 0


def _names(listed: str) -> list[str]:
    cells = next(csv.reader([" ".join(listed.split())], skipinitialspace=True))
    return [name for name in cells if name]


def _summary(data: RegressionData, fit: Fit) -> dict[str, object]:
    return {
        "intercept": fit.intercept,
        "coefficients": dict(zip(distinct(fit.terms), fit.coefficients.tolist(), strict=True)),
        "rows_used": fit.rows,
        "r_squared": fit.r_squared,
        "target": data.target,
        "rank": fit.rank,
        "route": fit.route,
        "dependent": dict(fit.dependent),
        "baselines": data.baselines,
        "rows_dropped": {dropped.reason: dropped.count for dropped in data.dropped},
        "left_out": dict(data.left_out),
        "notes": data.notes,
    }


def _report(data: RegressionData, fit: Fit, tests: Inference | Unavailable) -> Iterator[str]:
    yield f"Least squares fit of '{data.target}' on {fit.rows:,} rows"
    yield from data.account()
    yield ""
    columns = {"coefficient": [f"{value:.10g}" for value in fit.parameters]}
    if isinstance(tests, Inference):
        columns["std. error"] = [f"{value:.6g}" for value in tests.standard_errors]
        columns["95% from"] = [f"{value:.6g}" for value in tests.lower]
        columns["to"] = [f"{value:.6g}" for value in tests.upper]
        columns["p-value"] = [f"{p:.3g}" if p else "<1e-300" for p in tests.p_values]
    width = max(map(len, fit.parameter_names))
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    for name, (first, *others) in zip(["", *fit.parameter_names], rows, strict=True):
        yield f"{name:{width}}{first:>18}" + "".join(f"{cell:>14}" for cell in others)
    yield ""
    if fit.r_squared is None:
        yield "R-squared is undefined, because the target does not vary."
    else:
        yield f"R-squared: {fit.r_squared:.6f}"
    if isinstance(tests, Inference):
        freedom = f"{tests.degrees_of_freedom:,} degrees of freedom"
        yield f"Residual standard deviation: {tests.residual_sd:.6g} on {freedom}"
    else:
        yield tests.reason
    yield f"Route: {fit.route}. {fit.reason}"
    for term, sources in fit.dependent.items():
        yield f"'{term}' " + (f"follows from {', '.join(sources)}." if sources else "is constant.")
