"""Training the best model: choosing the rows that its normal equation is solved on.

The solve costs the cube of its rows, and a digit that is easy to read changes it very little.
So small trial fits find the hard digits, and only those and their variants become anchors.
"""

import numpy as np

from engine.arrays import Floats, Ints
from engine.checks import valid_seed
from engine.data.digit_sets.bitmaps import LabelledDigits
from engine.digits.best.distortion import distort
from engine.digits.best.model import BestModel
from engine.digits.best.parts import Parts, learn_parts
from engine.digits.best.readout import ReadOut, fit_read_out
from engine.digits.best.settings import SETTINGS
from engine.digits.strokes import Script, draw_digits, valid_script
from engine.errors import InputError
from engine.kernels.threads import blocks, parallel_map
from engine.messages import message
from engine.progress import Progress, silent, stage

TRAINING_MEGABYTES = 400  # the working memory of `train_best` on a whole data set
_BLOCK = 128


def train_best(
    digits: LabelledDigits, script: Script | None = None, seed: int = 0, progress: Progress = silent
) -> BestModel:
    """Train the best model: edge features, NMF, then kernel ridge regression on the hard digits.

    Parameters
    ----------
    digits
        Pictures of any sizes, with their labels.
    script
        With "persian" or "western", a few generated digits add pens and forms that `digits` may
        lack.
    seed
        From 0 to 2³² − 1. One seed gives one model on a given machine.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The trained model.

    Raises
    ------
    InputError
        If there are no digits, the script is unknown, or the seed is out of range.
    """
    if not len(digits):
        raise InputError("There are no digits to train on; give at least one.")
    if script is not None:
        valid_script(script)
    random = np.random.default_rng(valid_seed(seed))
    shuffled = random.permutation(len(digits))
    sample = digits.bitmaps.take(shuffled[: SETTINGS.parts_sample])
    parts = learn_parts(sample, seed, stage(progress, 0, 0.1))
    points = parts.describe(digits.bitmaps, stage(progress, 0.1, 0.35))
    trial, ranked = _rank(points, digits.labels, shuffled, stage(progress, 0.35, 0.6))
    hardest = ranked[: SETTINGS.anchors]

    variants, labels = _distorted(digits.take(hardest), parts, random, stage(progress, 0.6, 0.75))
    # Not the very hardest: a variant that is badly misread has often become another digit.
    margins = trial.margins(variants, labels, stage(progress, 0.75, 0.8))
    informative = np.argsort(np.abs(margins - SETTINGS.variant_margin))[: SETTINGS.variant_anchors]
    groups = [
        (points[hardest], digits.labels[hardest]),
        (variants[informative], labels[informative]),
    ]
    if script and (count := round(SETTINGS.generated_share * len(digits))):
        generated = draw_digits(script, count, int(random.integers(2**62, 2**63)))
        forms = parts.describe(generated.bitmaps)
        unfamiliar = np.flatnonzero(
            trial.margins(forms, generated.labels) < SETTINGS.generated_margin
        )
        chosen = unfamiliar[: SETTINGS.generated_anchors]
        groups.append((forms[chosen], generated.labels[chosen]))

    anchors, labels = (np.concatenate(column) for column in zip(*groups, strict=True))
    ridges = np.where(np.arange(len(labels)) < len(hardest), SETTINGS.ridge, SETTINGS.variant_ridge)
    read_out = fit_read_out(anchors, labels, ridges, stage(progress, 0.8, 1))
    return BestModel(parts, read_out, points)


def _rank(points: Floats, labels: Ints, order: Ints, progress: Progress) -> tuple[ReadOut, Ints]:
    """The last trial fit, and all digits in order: its anchors, then the rest, hardest first."""
    rounds = len(SETTINGS.trial_anchors)
    anchors = order[:0]
    for done, added in enumerate(SETTINGS.trial_anchors):
        anchors, order = np.concatenate([anchors, order[:added]]), order[added:]
        trial = fit_read_out(points[anchors], labels[anchors], SETTINGS.ridge)
        # An anchor with a negative weight for its own digit would score above 1 without its row.
        needed = trial.weights[np.arange(len(anchors)), labels[anchors]] > 0
        anchors, order = anchors[needed], np.concatenate([anchors[~needed], order])
        report = stage(progress, done / rounds, (done + 1) / rounds)
        order = order[np.argsort(trial.margins(points[order], labels[order], report))]
    return trial, np.concatenate([anchors, order])


def _distorted(
    digits: LabelledDigits, parts: Parts, random: np.random.Generator, progress: Progress
) -> tuple[Floats, Ints]:
    """Distorted copies, described by `parts`, with their labels."""
    batches = [digits.take(block) for block in blocks(len(digits), _BLOCK)] * SETTINGS.distortions

    def describe(job: tuple[LabelledDigits, np.random.Generator]) -> Floats:
        batch, own_random = job
        return parts.describe(distort(batch.bitmaps, own_random))

    jobs = zip(batches, random.spawn(len(batches)), strict=True)
    points = parallel_map(describe, jobs, progress, message("Varying the hardest digits"))
    return np.vstack(points), np.tile(digits.labels, SETTINGS.distortions)
