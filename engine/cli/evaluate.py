"""`lsqlab evaluate`: train a digit classifier, test it and print the confusion matrix."""

import argparse

from engine.cli.terminal import print_json, printable, progress_bar
from engine.digits.datasets import DATASETS
from engine.digits.evaluation import Evaluation
from engine.digits.experiment import MODELS, evaluate
from engine.digits.normalise import NORMALISATIONS
from engine.digits.paper import MAX_ANLS_K, PAPER_K, Recipe
from engine.errors import InputError
from engine.nmf import METHODS

_PAPER_ONLY = ("k", "method", "normalisation", "non_negative")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dataset", required=True, choices=DATASETS, help="the digits to train on")
    add("--model", default="paper", choices=MODELS, help="default: paper")
    add("--train-size", type=int, metavar="N", help="a tenth from each digit; default: all")
    add("--test-size", type=int, metavar="N", help="a tenth from each digit; default: all")
    add("--seed", type=int, default=0, help="draws the samples and the start; default: 0")
    add("--test-on", metavar="D_OR_CDB_FILE", help="another set's test split, or all of a file")
    add = parser.add_argument_group("the paper's model only").add_argument
    add("--k", type=int, help=f"basis images a digit; default: {PAPER_K}")
    add("--method", choices=METHODS, help=f"default: anls up to k = {MAX_ANLS_K}, then hals")
    add("--normalisation", choices=NORMALISATIONS, help="default: moments")
    add("--non-negative", action="store_true", default=None, help="classify with weights >= 0")


def run(arguments: argparse.Namespace) -> int:
    given = {name: value for name in _PAPER_ONLY if (value := getattr(arguments, name)) is not None}
    if given and arguments.model != "paper":
        flag = next(iter(given)).replace("_", "-")
        raise InputError(f"--{flag} is a setting of the paper's model; leave it out for 'best'.")
    non_negative = given.pop("non_negative", False)
    recipe = Recipe(
        arguments.dataset, train_size=arguments.train_size, seed=arguments.seed, **given
    )
    with progress_bar() as progress:
        result = evaluate(
            recipe, arguments.model, arguments.test_size, arguments.test_on, non_negative, progress
        )
    if arguments.json:
        report = {"accuracy": result.accuracy, "interval": result.interval}
        print_json(report | {"confusion": result.confusion.tolist()})
    else:
        _print_report(arguments, recipe, result)
    return 0


def _print_report(arguments: argparse.Namespace, recipe: Recipe, result: Evaluation) -> None:
    source = arguments.test_on or recipe.dataset
    tested_on = DATASETS[source].title if source in DATASETS else printable(source)
    model = f"paper, k = {recipe.k}" if arguments.model == "paper" else arguments.model
    size = f"{recipe.train_size:,} digits" if recipe.train_size else "all training digits"
    low, high = result.interval
    print(f"Model       {model}")
    print(f"Trained on  {DATASETS[recipe.dataset].title}, {size}")
    print(f"Tested on   {tested_on}, {len(result.truth):,} digits")
    print(f"Accuracy    {result.accuracy:.2%} (95% interval {low:.2%} to {high:.2%})\n")
    print("true \\ read" + "".join(f"{digit:>6}" for digit in range(10)))
    for digit, row in enumerate(result.confusion):
        print(f"{digit:>11}" + "".join(f"{count or '.':>6}" for count in row))
