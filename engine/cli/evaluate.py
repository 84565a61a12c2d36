"""`lsqlab evaluate`: train a classifier, test it and print the confusion matrix."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from engine.cli.terminal import print_json, printable, progress_bar
from engine.digits.datasets import DATASETS
from engine.digits.evaluation import Evaluation
from engine.digits.experiment import MODELS, evaluate
from engine.digits.normalise import NORMALISATIONS
from engine.digits.paper import MAX_ANLS_K, PAPER_K, Recipe
from engine.errors import InputError
from engine.nmf import METHODS
from engine.progress import Progress

if TYPE_CHECKING:
    from engine.digits.own_pictures import OwnPictures

_PAPER_ONLY = ("k", "method", "normalisation", "non_negative")
_WIDEST_MATRIX = 12
_LISTED_MISTAKES = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    sets = f"{', '.join(DATASETS)}, or a folder or ZIP with a folder of pictures for each class"
    add("--dataset", required=True, metavar="D_FOLDER_OR_ZIP", help=sets)
    add("--kind", help="of your own pictures: handwriting or photographs; default: worked out")
    add("--model", default="paper", choices=MODELS, help="default: paper")
    add("--train-size", type=int, metavar="N", help="as many from each class; default: all")
    add("--test-size", type=int, metavar="N", help="as many from each class; default: all")
    add("--seed", type=int, default=0, help="draws the samples and the start; default: 0")
    add("--test-on", metavar="D_OR_CDB_FILE", help="another set's test split, or all of a file")
    add = parser.add_argument_group("the subspace classifier (--model paper) only").add_argument
    add("--k", type=int, help=f"basis images a class; default: {PAPER_K}, or what classes allow")
    add("--method", choices=METHODS, help=f"default: anls up to k = {MAX_ANLS_K}, then hals")
    add("--normalisation", choices=NORMALISATIONS, help="of handwriting; default: moments")
    add("--non-negative", action="store_true", default=None, help="classify with weights >= 0")


def run(arguments: argparse.Namespace) -> int:
    given = {name: value for name in _PAPER_ONLY if (value := getattr(arguments, name)) is not None}
    if given and arguments.model != "paper":
        flag = next(iter(given)).replace("_", "-")
        raise InputError(f"--{flag} is a setting of the model 'paper'; leave it out for 'best'.")
    non_negative = given.pop("non_negative", False)
    with progress_bar() as progress:
        own = _own_pictures(arguments, progress)
        recipe = Recipe(
            own or arguments.dataset, train_size=arguments.train_size, seed=arguments.seed, **given
        )
        result = evaluate(
            recipe, arguments.model, arguments.test_size, arguments.test_on, non_negative, progress
        )
    if not arguments.json:
        _print_figures(arguments, recipe, own, result)
        _print_answers(recipe.data.classes, result)
        return 0
    report = {
        "accuracy": result.accuracy,
        "interval": result.interval,
        "confusion": result.confusion.tolist(),
        "classes": recipe.data.classes,
        "k": recipe.k if arguments.model == "paper" else None,
    }
    if own:
        counts = {"pictures": len(own.labels), "skipped": len(own.skipped), "blank": len(own.blank)}
        report |= {"kind": own.kind, **counts}
    print_json(report)
    return 0


def _own_pictures(arguments: argparse.Namespace, progress: Progress) -> "OwnPictures | None":
    if arguments.dataset in DATASETS:
        if arguments.kind:
            raise InputError("--kind is for your own pictures; leave it out for a built-in set.")
        return None
    if not (arguments.dataset and Path(arguments.dataset).exists()):
        raise InputError(
            f"{arguments.dataset} is not a folder, a ZIP or a data set; "
            f"check the path, or choose one of {', '.join(DATASETS)}."
        )
    from engine.digits.own_pictures import own_pictures  # the ink finder is slow to import

    return own_pictures(arguments.dataset, arguments.kind, progress)


def _print_figures(
    arguments: argparse.Namespace, recipe: Recipe, own: "OwnPictures | None", result: Evaluation
) -> None:
    def title(source: str) -> str:
        return DATASETS[source].title if source in DATASETS else printable(source)

    things = "pictures" if own else "digits"
    model = f"paper, k = {recipe.k}" if arguments.model == "paper" else arguments.model
    size = f"{recipe.train_size:,} {things}" if recipe.train_size else f"all training {things}"
    low, high = result.interval
    print(f"Model       {model}")
    if own:
        print(f"Pictures    {len(own.labels):,} in {len(own.classes)} classes, as {own.kind}")
        print(f"Skipped     {len(own.skipped):,} stray, {len(own.blank):,} without ink")
    print(f"Trained on  {title(arguments.dataset)}, {size}")
    tested = f"{len(result.truth):,} {'held-out ' * bool(own)}{things}"
    print(f"Tested on   {title(arguments.test_on or arguments.dataset)}, {tested}")
    print(f"Accuracy    {result.accuracy:.2%} (95% interval {low:.2%} to {high:.2%})\n")


def _print_answers(classes: tuple[str, ...], result: Evaluation) -> None:
    names = [printable(name) for name in classes]
    if len(names) > _WIDEST_MATRIX:
        print(f"{result.misread:,} misread; --json has the whole confusion matrix.")
        for truth, answer in result.mistakes()[:_LISTED_MISTAKES]:
            print(f"{result.confusion[truth, answer]:>6} of {names[truth]} read as {names[answer]}")
        return
    widths = [max(len(name) + 1, 6) for name in names]
    corner = "true \\ read".rjust(max(map(len, names)))
    print(corner + "".join(map(str.rjust, names, widths)))
    for name, row in zip(names, result.confusion, strict=True):
        cells = (str(count or ".") for count in row)
        print(name.rjust(len(corner)) + "".join(map(str.rjust, cells, widths)))
