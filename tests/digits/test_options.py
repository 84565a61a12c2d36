"""A mistyped option is refused with the right ones, and never runs something else."""

import numpy as np
import pytest

from engine import InputError
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.data.digit_sets.download import download
from engine.data.digit_sets.sources import HODA
from engine.digits.best import load_best, train_best
from engine.digits.datasets import DATASETS, default_dataset, load_split
from engine.digits.examples import EXAMPLES, read_example, written
from engine.digits.experiment import evaluate
from engine.digits.normalise import normalise
from engine.digits.paper import Recipe, example_pixels, load_pixels, train_paper
from engine.digits.paper.choose_k import Study, try_rank
from engine.digits.paper.solver_race import race_solvers
from engine.digits.reading import Reader, Setup
from engine.digits.strokes import generate, writing_guide

NAME = "generated-persian"
SMALL = Recipe(NAME, k=2, train_size=50)
BLANK = np.zeros(256, np.uint8)

# For a right value: the entrances that take it.
OPTIONS = {
    NAME: [
        Recipe,
        load_best,
        Reader.load,
        lambda name: Study(name, None),
        lambda name: load_split(name, "test"),
    ],
    "hoda": [download],
    "test": [
        HODA.paths,
        DATASETS[NAME].fingerprint,
        lambda split: load_split(NAME, split),
        lambda split: load_pixels(NAME, split, "moments"),
    ],
    "persian": [
        default_dataset,
        writing_guide,
        EXAMPLES["Photo"],
        lambda script: written("1", script),
        lambda script: generate(script, 10, 0),
        lambda script: train_best(generate("persian", 10, 0), script),
        lambda script: Reader(None, script),
    ],
    "moments": [
        lambda method: Recipe(NAME, normalisation=method),
        lambda method: Study(NAME, None, method),
        lambda method: normalise(Bitmaps.of([]), method),
        lambda method: load_pixels(NAME, "test", method),
    ],
    "hals": [
        lambda method: Recipe(NAME, method=method),
        lambda method: race_solvers(SMALL, 3, ["mu", method]),
    ],
    "random": [lambda start: race_solvers(SMALL, 3, ["mu"], start)],
    "paper": [lambda model: evaluate(SMALL, model)],
    "Photo": [lambda name: read_example(name, "persian", Setup())],
}


@pytest.mark.parametrize(
    ("right", "entrance"), [(right, each) for right in OPTIONS for each in OPTIONS[right]]
)
def test_an_unknown_option_is_refused(right, entrance):
    for wrong in (right.swapcase(), f"{right} ", "", 0, [right]):
        with pytest.raises(InputError, match=f"choose one of .*{right}"):
            entrance(wrong)


@pytest.mark.parametrize(
    ("entrance", "values"),
    [
        (lambda seed: Recipe(NAME, seed=seed), [-1, 2**32, 0.5, None]),
        (lambda seed: generate("persian", 10, seed), [-1, 2**32, 0.5, None]),
        (lambda seed: train_best(generate("persian", 10, 0), seed=seed), [-1, 2**32, 0.5, None]),
        (lambda count: generate("persian", count, 0), [-1, 2.5, 10**9]),
        (lambda k: Recipe(NAME, k), [0, 257, 2.5]),
        (lambda size: evaluate(SMALL, test_size=size), [0, 15, 20.0, "20"]),
        (lambda seeds: Study(NAME, None, seeds=seeds), [0, 1]),
        (lambda size: try_rank(Study(NAME, size), 2), [0, 1005, 19_000]),
        (lambda digit: race_solvers(SMALL, digit, ["mu"]), [-1, 10]),
        (lambda digit: train_paper(SMALL).reconstruct(BLANK, digit), [-1, 10]),
        (lambda digit: train_paper(SMALL).closest_rival(BLANK, digit), [-1, 10]),
        (lambda number: example_pixels(SMALL, 3, number), [0, 501]),
        (lambda methods: race_solvers(SMALL, 3, methods), [[]]),
        (lambda shade: Bitmaps.of([np.full((2, 2), shade)]), [0.5, -1, 256, np.nan]),
    ],
)
def test_a_value_out_of_range_is_refused(entrance, values):
    for value in values:
        with pytest.raises(InputError):
            entrance(value)
