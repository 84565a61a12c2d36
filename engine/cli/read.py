"""`lsqlab read`: read the digits in pictures."""

import argparse
import sys
from collections.abc import Iterator

from engine.cli.terminal import BAD_INPUT, complain, print_json, printable, progress_bar
from engine.data.export import csv_bytes
from engine.data.images import FORMAT_NAMES, load_picture
from engine.digits.datasets import DATASETS, default_dataset, require_dataset
from engine.digits.experiment import MODELS
from engine.digits.paper import train_paper
from engine.digits.reading import Answer, Reader, answer_table, paper_recipe
from engine.errors import InputError
from engine.progress import Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("images", nargs="+", metavar="IMAGE", help=FORMAT_NAMES)
    add("--dataset", choices=DATASETS, help="default: hoda if present, else generated-persian")
    add("--model", default="best", choices=MODELS, help="default: best")
    add("--csv", action="store_true", help="print CSV")


def run(arguments: argparse.Namespace) -> int:
    if arguments.csv and arguments.json:
        raise InputError("--csv and --json are different outputs; choose one.")
    dataset = require_dataset(arguments.dataset or default_dataset()).name
    with progress_bar() as progress:
        answers = list(_answers(arguments.images, dataset, arguments.model, progress))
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
            print(f"{printable(answer.file)}  {answer.text or '-'}  ({answer.verdict}{doubt})")
    return BAD_INPUT if bad else 0


def _answers(files: list[str], dataset: str, model: str, progress: Progress) -> Iterator[Answer]:
    reader = None
    for done, file in enumerate(files):
        try:
            picture = load_picture(file)
        except InputError as error:
            yield Answer(file, None, str(error))
            continue
        if reader is None:  # no model is trained for files that cannot be read
            paper = train_paper(paper_recipe(dataset), progress) if model == "paper" else None
            reader = Reader.load(dataset, paper, progress)
        progress(done / len(files), "Reading")
        yield Answer(file, reader.read(picture).without_pictures())


def _report(answer: Answer) -> dict[str, object]:
    report = {"file": answer.file, "text": answer.text, "sure": answer.verdict == "sure"}
    if answer.reading is None:
        return report | {"error": answer.problem}
    return report | {"doubt": answer.note, "boxes": [d.box for d in answer.reading.digits]}
