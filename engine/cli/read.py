"""`lsqlab read`: read the numbers in pictures."""

import argparse
import glob
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from engine.cli.terminal import BAD_INPUT, complain, print_json, printable, progress_bar
from engine.data.export import csv_bytes
from engine.data.images import FORMAT_NAMES, SUFFIXES, load_picture
from engine.digits.datasets import DATASETS, require_dataset
from engine.digits.experiment import MODELS
from engine.digits.paper import Subspaces, train_paper
from engine.digits.reading import (
    Answer,
    Reader,
    answer_table,
    named_by_bases,
    paper_recipe,
    training_sets,
)
from engine.digits.symbols import SCRIPTS
from engine.errors import InputError
from engine.progress import Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "images",
        nargs="+",
        metavar="IMAGE",
        help=f"a file, a folder or a pattern such as *.jpg: {FORMAT_NAMES}",
    )
    add("--dataset", choices=DATASETS, help="read only its script; default: either script")
    add("--model", default="best", choices=MODELS, help="default: best")
    add("--csv", action="store_true", help="print CSV")


def run(arguments: argparse.Namespace) -> int:
    if arguments.csv and arguments.json:
        raise InputError("--csv and --json are different outputs; choose one.")
    dataset = arguments.dataset and require_dataset(arguments.dataset).name
    files = [file for name in arguments.images for file in _expanded(name)]
    with progress_bar() as progress:
        answers = list(_answers(files, dataset, arguments.model, progress))
    bad = [answer for answer in answers if answer.problem]
    for answer in bad:
        complain(f"{answer.file}: {answer.problem}")
    if len(bad) == len(answers):
        return BAD_INPUT
    if arguments.json:
        print_json([_report(answer) for answer in answers])
    elif arguments.csv:
        sys.stdout.buffer.write(csv_bytes(answer_table(answers)))
    else:
        for answer in answers:
            doubt = f": {answer.note}" if answer.verdict == "not sure" else ""
            if other := answer.reading and answer.reading.alternative:
                doubt += f"; as {str(other.script).title()} it is {Answer('', other).numbers}"
            shown = answer.numbers or ("?" if doubt else "-")
            print(f"{printable(answer.file)}  {shown}  ({answer.verdict}{doubt})")
    return BAD_INPUT if bad else 0


def _expanded(name: str) -> list[str]:
    """A folder's pictures, or a pattern's matches, which Windows' shells leave to the program."""
    path = Path(name)
    if os.path.isdir(name):  # noqa: PTH112 (a name that is too long must not raise)
        files = (file for file in sorted(path.glob("[!.]*")) if file.suffix.lower() in SUFFIXES)
        if not (pictures := [str(file) for file in files if file.is_file()]):
            raise InputError(f"The folder {name} holds no pictures; give files in {FORMAT_NAMES}.")
        return pictures
    if os.path.lexists(name):
        return [name]
    return sorted(glob.glob(name, recursive=True)) or [name]  # noqa: PTH207 (it may be absolute)


def _answers(
    files: list[str], dataset: str | None, model: str, progress: Progress
) -> Iterator[Answer]:
    @cache
    def bases(script: str) -> Subspaces:
        return train_paper(paper_recipe(training_sets(dataset)[SCRIPTS.index(script)]), progress)

    reader = None
    for done, file in enumerate(files):
        try:
            picture = load_picture(file)
        except InputError as error:
            yield Answer(file, None, str(error))
            continue
        # No model is trained for files that cannot be read.
        reader = reader or Reader.load(dataset, progress)
        progress(done / len(files), "Reading")
        reading = reader.read(picture)
        if model == "paper" and reading.script:
            reading = named_by_bases(reading, bases(reading.script))
        yield Answer(file, reading.without_pictures())


def _report(answer: Answer) -> dict[str, object]:
    report = {"file": answer.file, "text": answer.text, "sure": answer.verdict == "sure"}
    if (reading := answer.reading) is None:
        return report | {"error": answer.problem}
    return report | {
        "doubt": reading.doubt,
        "boxes": [digit.box for digit in reading.digits],
        "rows": reading.rows,
        "script": reading.script,
        "alternative": reading.alternative and reading.alternative.text,
        "left_out": reading.left_out,
    }
