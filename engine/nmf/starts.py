"""First guesses at W (m × k) and H (k × n)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.messages import message
from engine.nmf.data import Values

_OVERSAMPLES = 10
_POWER_ITERATIONS = 4


@dataclass(frozen=True)
class Start:
    """A way to start: its name for menus, and `make(A, k, rng)`, which returns W and H."""

    label: str
    make: Callable[[Values, int, np.random.Generator], tuple[Floats, Floats]]


def _random(data: Values, k: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Uniform entries, sized so that WH has the data's mean."""
    m, n = data.shape
    size = 2 * np.sqrt(float(data.mean()) / k)
    return size * rng.random((m, k)), size * rng.random((k, n))


def _nndsvd(data: Values, k: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Boutsidis and Gallopoulos (2008): the heavier one-signed half of each singular pair."""
    # A randomised SVD: SciPy's `svds` is slower on a flat spectrum, and refuses k = min(m, n).
    sketch = rng.standard_normal((data.shape[1], k + _OVERSAMPLES)).astype(data.dtype)
    span = np.linalg.qr(data @ sketch).Q
    for _ in range(_POWER_ITERATIONS):
        span = np.linalg.qr(data @ (data.T @ span)).Q
    rotation, values, right = np.linalg.svd(span.T @ data, full_matrices=False)
    root = np.sqrt(values[:k, None])
    left, right = root * (span @ rotation[:, :k]).T, root * right[:k]

    def weight(sign: int) -> Floats:
        norms = [np.linalg.norm(np.maximum(sign * side, 0), axis=1) for side in (left, right)]
        return np.asarray(norms[0] * norms[1])

    signs = np.where(weight(1) >= weight(-1), 1, -1)[:, None]
    return np.maximum(signs * left, 0).T, np.maximum(signs * right, 0)


STARTS = {"random": Start(message("Random"), _random), "nndsvd": Start("NNDSVD", _nndsvd)}
