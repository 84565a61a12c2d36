"""Training the symbol model: rows are generated and cut, and each run is labelled by its ink."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.digit_sets.bitmaps import Bitmaps, LabelledDigits
from engine.digits.best.features import model_inputs
from engine.digits.best.parts import learn_parts
from engine.digits.best.readout import ReadOut, fit_read_out, fit_to_anchors
from engine.digits.best.settings import SETTINGS as BEST
from engine.digits.strokes import Script
from engine.digits.symbols.labels import LABELS, MINUS, MISCUT, STRAY
from engine.digits.symbols.model import SCRIPTS, SymbolModel, describe
from engine.digits.symbols.pieces import Pieces, cut
from engine.digits.symbols.rows import Rows, Stock, make_stock, write_rows
from engine.digits.symbols.settings import SETTINGS
from engine.kernels.threads import parallel_map
from engine.messages import message
from engine.progress import Progress, silent, stage

_UNCLEAR = -1


@dataclass(frozen=True)
class _Examples:
    bitmaps: Bitmaps
    placements: Floats
    labels: Ints


def train_symbols(
    real: dict[Script, LabelledDigits], seed: int = 0, progress: Progress = silent
) -> SymbolModel:
    """Train the model that reads rows in either script.

    Parameters
    ----------
    real
        Handwritten digits to mix with the generated ones, for any of the scripts.
    seed
        One seed gives one model on a given machine.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The trained model.
    """
    random = np.random.default_rng(seed)
    pools = [
        _examples(make_stock(script, real.get(script), random), batches, random, report)
        for script, batches, report in zip(
            SCRIPTS,
            SETTINGS.batches,
            (stage(progress, 0, 0.15), stage(progress, 0.15, 0.4)),
            strict=True,
        )
    ]
    sample = [
        pool.bitmaps[index]
        for pool in pools
        for index in random.choice(len(pool.labels), BEST.parts_sample // 2, replace=False)
    ]
    parts = learn_parts(Bitmaps.of(sample), seed, stage(progress, 0.4, 0.45))
    read_outs, pictures, labels, digits = {}, {}, {}, []
    for index, (script, pool) in enumerate(zip(SCRIPTS, pools, strict=True)):
        report = stage(progress, 0.45 + 0.25 * index, 0.7 + 0.25 * index)
        points = describe(parts, pool.bitmaps, pool.placements)
        read_outs[script], anchors = _fit(
            points, pool.labels, SETTINGS.anchors[index], LABELS, random, report
        )
        pictures[script] = model_inputs(pool.bitmaps.take(anchors))
        labels[script] = pool.labels[anchors]
        digits.append(points[pool.labels < MINUS])
    count = min(map(len, digits))
    both, scripts = np.vstack([own[:count] for own in digits]), np.repeat([0, 1], count)
    by_script, _ = _fit(both, scripts, SETTINGS.script_anchors, 2, random, stage(progress, 0.95, 1))
    return SymbolModel(parts, read_outs, by_script, pictures, labels)


def _examples(
    stock: Stock, batches: int, random: np.random.Generator, progress: Progress
) -> _Examples:
    def batch(job: tuple[int, np.random.Generator]) -> _Examples:
        index, own = job
        rows = write_rows(
            stock, SETTINGS.batch, SETTINGS.lengths[index % len(SETTINGS.lengths)], own
        )
        pieces = cut(rows.strips)
        runs = pieces.candidates()
        labels = _labelled(rows, pieces, runs)
        kept = np.flatnonzero((labels != _UNCLEAR) & (labels != MISCUT))
        miscuts = own.permutation(np.flatnonzero(labels == MISCUT))
        kept = np.append(kept, miscuts[: int(SETTINGS.miscuts * len(kept))])
        return _Examples(pieces.bitmaps(runs[kept]), pieces.placements(runs[kept]), labels[kept])

    is_persian = stock.script == "persian"
    words = (
        message("Writing rows of Persian numbers")
        if is_persian
        else message("Writing rows of Western numbers")
    )
    made = parallel_map(batch, enumerate(random.spawn(batches)), progress, words)
    packed = (
        np.concatenate([getattr(each.bitmaps, name) for each in made])
        for name in ("pixels", "heights", "widths")
    )
    return _Examples(
        Bitmaps.packed(*packed),
        np.vstack([each.placements for each in made]),
        np.concatenate([each.labels for each in made]),
    )


def _labelled(rows: Rows, pieces: Pieces, runs: Ints) -> Ints:
    """The symbol that each run is, and how much of their ink the two share."""
    slots = max(map(len, rows.labels)) + 1
    names = np.array([[STRAY, *row] + [STRAY] * (slots - 1 - len(row)) for row in rows.labels])
    owners = rows.owners[pieces.rows, pieces.ys, pieces.xs]
    ink = pieces.ink * (owners > 0)
    piece = np.repeat(np.arange(len(pieces)), np.diff(pieces.starts))
    by_piece = np.bincount((piece + 1) * slots + owners, ink, (len(pieces) + 1) * slots)
    running = by_piece.reshape(-1, slots).cumsum(axis=0)
    row = pieces.row[runs[:, 0]]
    whole = np.bincount(pieces.rows * slots + owners, ink, names.size).reshape(names.shape)[row]
    held, names = running[runs[:, 1]] - running[runs[:, 0]], names[row]

    total = held.sum(axis=1) + 1e-6
    written = held * (names != STRAY)
    each, main = np.arange(len(runs)), written.argmax(axis=1)
    shared = written[each, main] / (total + whole[each, main] - held[each, main])
    has_two = (written > 0.6 * whole + 1e-6).sum(axis=1) > 1  # a point is little ink beside a digit
    # Of the runs that are nearly one symbol, only the nearest is an example of it.
    symbol = row * slots + main
    best = np.zeros(len(rows.labels) * slots)
    np.maximum.at(best, symbol, shared * ~has_two)
    is_best = (shared == best[symbol]) & (
        shared > np.where(names[each, main] < MINUS, SETTINGS.whole, 0.5)
    )
    return np.select(
        [written.sum(axis=1) < 0.1 * total, is_best, has_two | (shared < SETTINGS.miscut)],
        [STRAY, names[each, main], MISCUT],
        _UNCLEAR,
    )


def _fit(
    points: Floats,
    labels: Ints,
    count: int,
    classes: int,
    random: np.random.Generator,
    progress: Progress,
) -> tuple[ReadOut, Ints]:
    """Half of the `count` anchors are drawn at random, and half from what those read worst."""
    drawn, rest = np.split(random.permutation(len(points)), [count // 2])
    trial = fit_read_out(points[drawn], labels[drawn], SETTINGS.trial_ridge, classes=classes)
    hard = rest[np.argsort(trial.margins(points[rest], labels[rest]))[: 2 * count]]
    anchors = np.append(drawn, random.permutation(hard)[: len(drawn)])
    return fit_to_anchors(points, labels, anchors, SETTINGS.ridge, classes, progress), anchors
