"""The arguments that say which table to read, how, and which of its columns to use."""

import argparse
import csv
from pathlib import Path

from engine.data.observations import RegressionData
from engine.data.tables import load_table, select
from engine.progress import Progress, silent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV, text or a workbook")
    parser.add_argument(
        "--target", metavar="NAME", help="the column to predict (default: the last measured one)"
    )
    parser.add_argument(
        "--features",
        metavar="A,B",
        help='columns to predict from, in "quotes" if a name has a comma '
        "(default: all but identifiers, uncertainties, dates and free text)",
    )
    uncertainty = parser.add_mutually_exclusive_group()
    uncertainty.add_argument("--sigma", metavar="COLUMN", help="the target's standard uncertainty")
    uncertainty.add_argument("--weights", metavar="COLUMN", help="each row's weight")
    parser.add_argument("--sheet", metavar="NAME", help="default: the first with a table")
    parser.add_argument(
        "--decimal", choices=".,", metavar="MARK", help="'.' or ',', for values such as 1,234"
    )


def load(arguments: argparse.Namespace, progress: Progress = silent) -> RegressionData:
    """Read the table that the parsed `arguments` name, and select its columns."""
    table = load_table(arguments.file, arguments.sheet, arguments.decimal, progress)
    features = None if arguments.features is None else _names(arguments.features)
    return select(table, arguments.target, features, arguments.sigma, arguments.weights)


def _names(listed: str) -> list[str]:
    cells = next(csv.reader([" ".join(listed.split())], skipinitialspace=True))
    return [name for name in cells if name]
