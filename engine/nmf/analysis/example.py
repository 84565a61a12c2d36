"""Generated spectra of mixtures, whose true parts are known."""

from functools import cache

import numpy as np

from engine.arrays import Floats
from engine.data.matrices.matrix import NamedMatrix
from engine.digest import digest
from engine.messages import message

AXIS_TITLE = message("Wavelength (nm)")
_WAVELENGTHS = np.arange(400, 701, 2)
# Each substance's peaks: where, how wide and how high.
_PEAKS = (
    ((445, 13, 1.0), (476, 10, 0.7), (655, 9, 0.3)),
    ((500, 20, 0.9), (590, 8, 0.5)),
    ((420, 8, 0.5), (548, 11, 1.0), (572, 8, 0.6)),
    ((525, 7, 0.35), (620, 17, 0.8), (676, 8, 0.7)),
)
_ABUNDANCE = np.array([0.7, 0.55, 0.45, 0.35])
_MIXTURES = 60
_NOISE = 0.012


@cache
def mixed_spectra() -> tuple[NamedMatrix, Floats]:
    """Noisy spectra of 60 mixtures of four substances, and the substances' own, at unit length."""
    rng = np.random.default_rng(0)
    pure = np.column_stack(
        [
            sum(high * np.exp(-(((_WAVELENGTHS - at) / wide) ** 2) / 2) for at, wide, high in peaks)
            for peaks in _PEAKS
        ]
    )
    clean = pure @ rng.dirichlet(_ABUNDANCE, _MIXTURES).T
    values = np.abs(clean + _NOISE * rng.standard_normal(clean.shape))
    mixtures = tuple(message("mixture {number}", number=n + 1) for n in range(_MIXTURES))
    names = tuple(map(str, _WAVELENGTHS)), mixtures
    return NamedMatrix(values, *names, digest(values)), pure / np.linalg.norm(pure, axis=0)
