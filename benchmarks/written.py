"""Real pictures of handwriting, parted by a hash of their names into two halves.

One half is for developing and calibrating the reader. The other is kept aside, only to report.
"""

import csv
import hashlib
from dataclasses import dataclass

import numpy as np

from engine.data.folders import data_folder
from engine.data.images import load_picture

KINDS = ("digits", "cells", "rows", "pages", "blanks")


def labelled(kind, kept_aside):
    """Each picture's path and text. Single digits are named <digit>_..., and others are listed."""
    folder = data_folder()
    if kind == "digits":
        paths = [p for script in ("persian", "western") for p in folder.glob(f"drawn/{script}/*")]
        texts = {path: path.name[0] for path in sorted(paths)}
    elif (listing := folder / "written" / "labels.tsv").exists():
        texts = {
            listing.parent / row["file"]: row["label"].replace(" ", "").replace("|", "\n")
            for row in csv.DictReader(listing.read_text("utf-8").splitlines(), delimiter="\t")
            if row["file"].startswith(kind)
        }
    else:
        return {}
    return {
        path: text
        for path, text in texts.items()
        if hashlib.sha256(path.name.encode()).digest()[0] % 2 == kept_aside
    }


@dataclass
class Tally:
    readings: list
    truths: list

    @property
    def right(self):
        return np.array(
            [r.text == text for r, text in zip(self.readings, self.truths, strict=True)]
        )

    @property
    def sure(self):
        return np.array([reading.sure for reading in self.readings])

    def __str__(self):
        right, sure = self.right, self.sure
        figure = (
            f"{right.mean():.1%} right ({right.sum()} of {len(right)}); {sure.mean():.1%} sure, "
            f"{(sure & ~right).sum()} of those {sure.sum()} wrong"
        )
        if any("\n" in truth for truth in self.truths):
            edits = sum(map(edit_distance, (r.text for r in self.readings), self.truths))
            figure += f"; {1 - edits / sum(map(len, self.truths)):.1%} of characters right"
        return figure


def measure(reader, texts):
    readings = [reader.read(load_picture(path)).without_pictures() for path in texts]
    return Tally(readings, list(texts.values()))


def edit_distance(one, other):
    costs = list(range(len(other) + 1))
    for row, a in enumerate(one, start=1):
        diagonal, costs[0] = costs[0], row
        for column, b in enumerate(other, start=1):
            least = min(costs[column] + 1, costs[column - 1] + 1, diagonal + (a != b))
            diagonal, costs[column] = costs[column], least
    return costs[-1]
