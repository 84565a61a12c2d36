"""A named matrix with its parts: what the Factor screen shows and `lsqlab factorize` reports."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.export import csv_bytes
from engine.data.matrices import NamedMatrix
from engine.data.matrices.writing import matrix_csv
from engine.nmf.analysis.parts import NO_GROUP, Parts
from engine.nmf.result import part_names


@dataclass(frozen=True, eq=False)
class Study:
    """`matrix` has one sample a column; `flipped` says that the file has one a row."""

    matrix: NamedMatrix
    parts: Parts
    flipped: bool = False

    @property
    def names(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The names of the file's rows and of its columns."""
        rows, columns = self.matrix.rows, self.matrix.columns
        return (columns, rows) if self.flipped else (rows, columns)

    @property
    def factors(self) -> tuple[Floats, Floats]:
        """W and H, laid out so that WH approximates the file."""
        W, H = self.parts.W, self.parts.H
        return (H.T, W.T) if self.flipped else (W, H)

    def members(self) -> list[list[str]]:
        """For each part, the samples in which it is the largest, the purest first."""
        members: list[list[str]] = [[] for _ in range(self.parts.k)]
        groups = self.parts.groups
        for sample in self.parts.by_group:
            if groups[sample] != NO_GROUP:
                members[groups[sample]].append(self.matrix.columns[sample])
        return members

    def beside_fit(self, samples: Ints) -> list[Floats]:
        """These pictures, their fits and the differences, one a row, on the scale of `tiles`."""
        data, fitted = self.matrix.tiles(samples), self.parts.fitted(samples).T / self.matrix.peak
        return [data, fitted, data - fitted]

    def filled(self) -> Floats:
        """The file's values with WH in the blank cells. A wholly blank line stays blank."""
        values, blank = self.matrix.values, np.isnan(self.matrix.values)
        fillable = blank & ~blank.all(axis=0) & ~blank.all(axis=1, keepdims=True)
        filled = np.where(fillable, self.parts.W @ self.parts.H, values)
        return filled.T if self.flipped else filled

    def files(self) -> dict[str, Callable[[], bytes]]:
        """The way to each CSV file, by its name."""
        (rows, columns), (W, H), names = self.names, self.factors, part_names(self.parts.k)

        def groups() -> bytes:
            largest = [None if group == NO_GROUP else names[group] for group in self.parts.groups]
            shares = self.parts.mixes.max(axis=0)
            return csv_bytes({"sample": self.matrix.columns, "group": largest, "share": shares})

        files = {
            "W.csv": lambda: matrix_csv("name", rows, names, W),
            "H.csv": lambda: matrix_csv("part", names, columns, H),
            "groups.csv": groups,
        }
        if self.matrix.blanks:
            files["filled.csv"] = lambda: matrix_csv("name", rows, columns, self.filled())
        return files
