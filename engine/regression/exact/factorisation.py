"""Triangular factors R of the design matrix B, with RᵀR = BᵀB."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.progress import Progress
from engine.regression.exact.design import Design, Part

# Forming XᵀX squares the condition number, so this costs up to 6 of a double's 16 digits.
_CHOLESKY_CONDITION = 1000.0
_DIRECT_INVERSE = 64
_POWER_STEPS = 8


@dataclass(frozen=True)
class Dependence:
    """Columns `redundant` equal columns `kept` times `combinations`, to within rounding."""

    kept: Ints
    redundant: Ints
    combinations: Floats

    @classmethod
    def none(cls, size: int) -> "Dependence":
        return cls(np.arange(size), np.arange(0), np.zeros((size, 0)))


@dataclass(frozen=True)
class Factors:
    """The weights on the independent columns are `inverse @ explained`."""

    triangle: Floats
    dependence: Dependence
    inverse: Floats
    explained: Floats
    condition: float

    @classmethod
    def of(cls, triangle: Floats, dependence: Dependence) -> "Factors":
        kept, rank, own = dependence.kept, len(dependence.kept), triangle
        if len(dependence.redundant):
            own = stacked(triangle[:, np.append(kept, -1)])
        square = own[:rank, :rank]
        inverse = np.zeros((triangle.shape[1] - 1, rank))
        inverse[kept] = part = triangular_inverse(square)
        condition = _condition(square, part) if rank else 1.0
        return cls(triangle, dependence, inverse, own[:rank, -1], condition)


def by_cholesky(gram: Floats, lengths: Floats, noise: Floats) -> Factors | None:
    """None where squaring the columns loses too much."""
    triangle = np.zeros((len(noise), len(gram)))
    try:
        triangle[:, :-1] = square = np.linalg.cholesky(gram[:-1, :-1]).T
    except np.linalg.LinAlgError:
        return None
    if (square.diagonal() * _CHOLESKY_CONDITION < lengths[:-1]).any():
        return None
    with np.errstate(all="ignore"):
        inverse = triangular_inverse(square)
        condition = _condition(square, inverse)
    if not (condition <= _CHOLESKY_CONDITION and (noise**2 @ inverse**2).max() < 1):
        return None
    triangle[:, -1] = explained = gram[:-1, -1] @ inverse
    return Factors(triangle, Dependence.none(len(noise)), inverse, explained, condition)


def by_qr(
    design: Design,
    X: Floats,
    y: Floats,
    progress: Progress,
    transform: Callable[[Floats], Floats] = lambda block: block,
) -> Floats:
    """Householder QR, a block at a time. It has fewer rows than columns if the data has."""

    def fold(parts: Iterator[Part]) -> Floats:
        triangle: Floats = np.empty((0, design.size + 1))
        for part in parts:
            triangle = stacked(triangle, transform(design.block(*part)))
        return triangle

    return stacked(*design.reduce_blocks(X, y, fold, progress))


def stacked(*matrices: Floats) -> Floats:
    """The triangle of the matrices set one above another."""
    return np.asarray(np.linalg.qr(np.vstack(matrices), mode="r"))


def triangular_inverse(triangle: Floats) -> Floats:
    """By halves, as NumPy has no triangular solver and importing SciPy's outlasts a small fit."""
    if len(triangle) <= _DIRECT_INVERSE:
        return np.linalg.inv(triangle)
    half = len(triangle) // 2
    top, bottom = (
        triangular_inverse(triangle[:half, :half]),
        triangular_inverse(triangle[half:, half:]),
    )
    corner = -(top @ triangle[:half, half:]) @ bottom
    return np.block([[top, corner], [np.zeros_like(corner.T), bottom]])


def _condition(triangle: Floats, inverse: Floats) -> float:
    """Estimate the condition number with each column divided by its length."""
    lengths = np.linalg.norm(triangle, axis=0)
    return _norm(triangle / lengths) * _norm(inverse * lengths[:, None])


def _norm(matrix: Floats) -> float:
    """The largest singular value, by power iteration from the longest row."""
    vector = matrix[np.einsum("ij,ij->i", matrix, matrix).argmax()]
    for _ in range(_POWER_STEPS):
        vector = (matrix @ (vector / np.sqrt(vector @ vector))) @ matrix
    return float((vector @ vector) ** 0.25)
