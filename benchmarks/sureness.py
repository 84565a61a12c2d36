"""Where "sure" ends: `python -m benchmarks.sureness` prints the limits for engine.digits.reading.

Each model is trained without some of the real training digits, which are then photographed in
simulation and read. No test split and no real upload has a say.
"""

import numpy as np

from engine.data.images import Picture
from engine.digits.best import load_best, train_best
from engine.digits.datasets import DATASETS, load_split
from engine.digits.reading import Reader
from tests.digits import scenes

HELD_OUT = 1500
SCRIBBLES = 200
# Uploads are to be answered nine times in ten, so each limit may turn away only a few digits.
TURNED_AWAY = {"margin": 0.04, "distance": 0.01, "stroke": 0.001}
FINE_PEN = 1.2  # allows for a finer pen than these digits have, which leaves a longer outline
SCENES = (scenes.clean, scenes.ruled, scenes.marker, scenes.grazing, scenes.tight)


def measures(reader, images):
    """A row for each picture: the digit read (-1 if not just one), margin, distance, stroke."""
    rows = []
    for image in images:
        digits = reader.read(Picture(image.convert("RGB"))).digits
        one = digits[0] if len(digits) == 1 else None
        rows.append((one.value, one.margin, one.distance, one.stroke) if one else (-1, 0, 0, 0))
    return np.array(rows)


def validation():
    """For each data set: its name, the true labels, and the measures of digits and scribbles."""
    rng = np.random.default_rng(0)
    for real in (dataset for dataset in DATASETS.values() if not dataset.generated):
        digits = load_split(real.name, "train")
        order = rng.permutation(len(digits))
        held_out = digits.take(order[:HELD_OUT])
        models = {
            real.name: train_best(digits.take(order[HELD_OUT:]), real.script),
            f"generated-{real.script}": load_best(f"generated-{real.script}"),
        }
        for name, model in models.items():
            rng, reader = np.random.default_rng(1), Reader(model, real.script)
            photos = (SCENES[i % len(SCENES)](rng, held_out.bitmaps[i]) for i in range(HELD_OUT))
            scribbles = (scenes.scribble(rng) for _ in range(SCRIBBLES))
            yield name, held_out.labels, measures(reader, photos), measures(reader, scribbles)


def main():
    results = list(validation())
    pooled = np.concatenate([rows[rows[:, 0] >= 0] for _, _, rows, _ in results])
    margin = np.quantile(pooled[:, 1], TURNED_AWAY["margin"])
    distance = np.quantile(pooled[:, 2], 1 - TURNED_AWAY["distance"])
    stroke = FINE_PEN * np.quantile(pooled[:, 3], 1 - TURNED_AWAY["stroke"])
    print(f"MIN_MARGIN = {margin:.2f}\nFARTHEST = {distance:.3f}\nLONGEST_STROKE = {stroke:.1f}")

    def is_sure(rows):
        return (rows[:, 1] >= margin) & (rows[:, 2] <= distance) & (rows[:, 3] <= stroke)

    for name, labels, rows, scribbles in results:
        right, sure = rows[:, 0] == labels, is_sure(rows)
        print(
            f"{name}: {right.mean():.1%} right; {sure.mean():.1%} sure, {right[sure].mean():.2%} "
            f"of them right; {is_sure(scribbles).mean():.1%} of scribbles sure"
        )


if __name__ == "__main__":
    main()
