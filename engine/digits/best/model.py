"""The trained model, and what it can say about a picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.checks import whole_number
from engine.data.cache import Arrays
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.data.digit_sets.validation import MAX_DIGITS
from engine.digits.best.parts import Parts
from engine.digits.best.readout import ReadOut
from engine.progress import Progress, silent, stage


@dataclass(frozen=True, eq=False)
class BestModel:
    """A trained model, from `train_best` or `load_best`."""

    parts: Parts
    read_out: ReadOut
    examples: Floats  # the training digits in their order, described by `parts`

    def scores(self, bitmaps: Bitmaps, progress: Progress = silent) -> Floats:
        """Score pictures against each digit.

        Parameters
        ----------
        bitmaps
            n pictures of any sizes.
        progress
            Called with the share done and a few words. Raising from it stops the work.

        Returns
        -------
        n × 10: near 1 for the digit shown and near 0 for the others.
        """
        points = self.parts.describe(bitmaps, stage(progress, 0, 0.5))
        return self.read_out.scores(points, stage(progress, 0.5, 1))

    def predict(self, bitmaps: Bitmaps, progress: Progress = silent) -> Ints:
        """Name the digit in each picture.

        Parameters
        ----------
        bitmaps
            n pictures of any sizes.
        progress
            Called with the share done and a few words. Raising from it stops the work.

        Returns
        -------
        n digits from 0 to 9: those with the highest scores.
        """
        digits: Ints = self.scores(bitmaps, progress).argmax(axis=1)
        return digits

    def nearest(self, bitmaps: Bitmaps, count: int) -> tuple[Ints, Floats]:
        """Find the training digits whose NMF reconstructions are closest to each picture's.

        Parameters
        ----------
        bitmaps
            A few pictures: each is compared with all training digits at once.
        count
            How many to find. No more are returned than were trained on.

        Returns
        -------
        Their indices in the training set and their distances, both n × count, the nearest first.

        Raises
        ------
        InputError
            If the count is not a whole number of at least 1.
        """
        count = whole_number(count, "The number of neighbours", 1, MAX_DIGITS)
        points = self.parts.describe(bitmaps)
        similarity = points @ self.examples.T - self._half_squares
        indices = np.empty((len(points), min(count, len(self.examples))), np.intp)
        for found in indices.T:
            found[:] = similarity.argmax(axis=1)
            similarity[np.arange(len(points)), found] = -np.inf
        return indices, np.linalg.norm(self.examples[indices] - points[:, None], axis=2)

    @cached_property
    def _half_squares(self) -> Floats:
        squares: Floats = np.einsum("ij,ij->i", self.examples, self.examples)
        return squares / 2

    def to_arrays(self) -> Arrays:
        """Return the model as named arrays, for the cache."""
        return {"basis": self.parts.basis, "examples": self.examples, **vars(self.read_out)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "BestModel":
        """Rebuild a model from the `arrays` of `to_arrays`."""
        read_out = ReadOut(arrays["anchors"], arrays["weights"])
        return cls(Parts.of(arrays["basis"]), read_out, arrays["examples"])
