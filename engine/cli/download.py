"""`lsqlab download hoda|mnist`."""

import argparse

from engine.cli.terminal import print_json, progress_bar
from engine.data.digit_sets.download import download
from engine.data.digit_sets.sources import SOURCES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    terms = "; ".join(f"{name} ({source.licence})" for name, source in SOURCES.items())
    parser.add_argument("dataset", choices=SOURCES, help=terms)


def run(arguments: argparse.Namespace) -> int:
    with progress_bar() as progress:
        folder = download(arguments.dataset, progress)
    licence = SOURCES[arguments.dataset].licence
    if arguments.json:
        print_json({"dataset": arguments.dataset, "folder": str(folder), "licence": licence})
    else:
        print(f"{arguments.dataset} is in {folder}\nLicence: {licence}.")
    return 0
