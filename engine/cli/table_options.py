"""The arguments that say which table to read, how, and which of its columns to use."""

import argparse
import csv
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from engine.data.observations import RegressionData
from engine.data.tables import Kind, Overrides, Role, load_table, select
from engine.data.tables.description import (
    ENCODINGS,
    FORMATS,
    SEPARATORS,
    parse_codes,
    parse_rows,
    parse_span,
)
from engine.data.tables.values.spelling import listed, quoted
from engine.errors import InputError
from engine.progress import Progress, silent

_SEPARATORS = {spelt: sign for sign, name in SEPARATORS.items() for spelt in (name, sign)}
_KINDS = [kind for kind in Kind if kind is not Kind.EMPTY]
_FORMATS = [format for formats in FORMATS.values() for format in formats]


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
    add_import_arguments(parser)


def add_import_arguments(parser: argparse.ArgumentParser) -> None:
    """A flag for each part of a table's description."""
    group = parser.add_argument_group(
        "reading the table",
        "Each of these is worked out unless given. Those with [NAME=] may be repeated, and apply "
        "to every column if no name is given.",
    )
    add = group.add_argument
    add("--sheet", metavar="NAME", help="default: the first with a table")
    add("--encoding", choices=ENCODINGS, metavar="NAME", help=", ".join(ENCODINGS))
    add("--separator", choices=_SEPARATORS, metavar="NAME", help=", ".join(SEPARATORS.values()))
    add("--decimal", choices=".,", metavar="MARK", help="'.' or ',', for values such as 1,234")
    add("--header", metavar="ROWS", help="the rows with the names, such as 5 or 1-2, or none")
    add("--rows", metavar="FROM-TO", help="the rows of data, such as 6-120 or 6-")
    add("--columns", metavar="FROM-TO", help="the table's columns, such as B-D")
    add("--skip", metavar="ROWS", help="rows of totals, such as 2,14, or none")
    add = partial(group.add_argument, action="append", default=[])
    add("--kind", metavar="[NAME=]KIND", help=", ".join(_KINDS))
    add("--role", metavar="[NAME=]ROLE", help=", ".join(Role))
    add("--format", metavar="[NAME=]FORMAT", help=", ".join(map(repr, _FORMATS)))
    add("--missing", metavar="[NAME=]CODES", help="codes for no value, parted by ';', or none")
    add("--fill-down", metavar="[NAME=]yes|no", help="whether an empty cell repeats the one above")


def overrides(arguments: argparse.Namespace) -> Overrides:
    """What the flags of `add_import_arguments` say."""
    return Overrides(
        sheet=arguments.sheet,
        encoding=arguments.encoding,
        separator=_SEPARATORS.get(arguments.separator),
        decimal=arguments.decimal,
        header_rows=parse_rows(arguments.header) if arguments.header else None,
        rows=parse_span(arguments.rows) if arguments.rows else None,
        columns=parse_span(arguments.columns) if arguments.columns else None,
        skipped_rows=parse_rows(arguments.skip) if arguments.skip else None,
        kinds={n: Kind(v) for n, v in _by_column(arguments.kind, "kind", _KINDS)},
        roles={n: Role(v) for n, v in _by_column(arguments.role, "role", list(Role))},
        formats=dict(_by_column(arguments.format, "format", _FORMATS)),
        missing={n: parse_codes(v) for n, v in _by_column(arguments.missing)},
        fill_down={
            n: v == "yes" for n, v in _by_column(arguments.fill_down, "fill-down", ["yes", "no"])
        },
    )


def load(arguments: argparse.Namespace, progress: Progress = silent) -> RegressionData:
    """Read the table that the parsed `arguments` name, and select its columns."""
    table = load_table(arguments.file, progress=progress, given=overrides(arguments))
    features = None if arguments.features is None else _names(arguments.features)
    return select(table, arguments.target, features, arguments.sigma, arguments.weights)


def _by_column(
    settings: list[str], flag: str = "", options: Sequence[str] = ()
) -> Iterator[tuple[str, str]]:
    for setting in settings:
        name, _, value = setting.rpartition("=")
        if options and value not in options:
            raise InputError(f"--{flag} cannot be {quoted(value)}; choose from {listed(options)}.")
        yield name, value


def _names(text: str) -> list[str]:
    cells = next(csv.reader([" ".join(text.split())], skipinitialspace=True))
    return [name for name in cells if name]
