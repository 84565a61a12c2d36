"""Grids of rates, widths, centres and frequencies, as fine as ascending positions u can tell."""

import numpy as np

from engine.arrays import Floats

_USUAL_RATE = 20.0
_FADED = 8.0  # the fastest rate falls by e to this power over the gap at its higher end
_WIDEST, _WIDTH_RATIO, _MOST_WIDTHS = 3.0, 1.6, 16
_OVERSAMPLING = 6  # frequencies tried within the width of one peak of the periodogram
_CYCLES_A_ROW, _MOST_CYCLES = 16, 2**17
_CELLS_A_CYCLE = 8
_SINES, _FEWEST_FREQUENCIES = 100_000, 24  # rows × frequencies that are tried exactly


def singly(values: Floats) -> list[Floats]:
    """Each value as a group of its own."""
    return list(values.reshape(-1, 1, 1))


def rates(u: Floats, step: float) -> Floats:
    """Rates of decay and of growth, ascending. The usual ones are about `step` apart in log."""

    def sizes(gap: float) -> Floats:
        # Even near zero, where the curves are nearly lines, and geometric beyond.
        usual = np.sinh(np.arange(step / 2, np.arcsinh(_USUAL_RATE), step))
        fastest = max(_FADED / max(gap, 1e-9), 2 * _USUAL_RATE)
        count = min(int(np.log(fastest / _USUAL_RATE) / (2 * step)) + 2, int(4 / step))
        return np.append(usual, np.geomspace(_USUAL_RATE, fastest, count))

    gaps = _gaps(u) if u[0] < u[-1] else np.ones(1)
    return np.append(-sizes(gaps[0])[::-1], sizes(gaps[-1]))


def widths_and_centres(u: Floats) -> list[Floats]:
    """For each width from wide to narrow, the centres that are near some position, below it."""
    narrowest = max(float(np.quantile(_gaps(u), 0.25)) / 2, 1e-9)
    count = min(int(np.log(_WIDEST / narrowest) / np.log(_WIDTH_RATIO)) + 2, _MOST_WIDTHS)
    places = []
    for width in np.geomspace(_WIDEST, narrowest, count):
        step = width * (0.5 if width > 0.05 else 1.0)
        reach = np.arange(-4, 5) if width > 0.05 else np.arange(-1, 2)
        centres = np.unique(np.unique(np.round(u / step))[:, None] + reach) * step
        places.append(np.array([np.full(len(centres), width), centres]))
    return places


def frequencies(u: Floats, y: Floats) -> Floats:
    """The slowest, and the strongest in the periodogram of y up to the usual gap's limit."""
    cycles = min(1 / float(np.median(_gaps(u))), _CYCLES_A_ROW * len(u), _MOST_CYCLES)
    cells = 2 ** int(np.ceil(np.log2(_CELLS_A_CYCLE * cycles)))
    # On a fine even grid, one FFT serves for positions that are not even.
    spread = np.bincount(np.round((u + 1) / 2 * cells).astype(np.intp), y)
    count = max(int(np.ceil(cycles * _OVERSAMPLING - 0.01)), 2)
    power = abs(np.fft.rfft(spread, cells * _OVERSAMPLING)[1:count])
    power[: 3 * _OVERSAMPLING] = np.inf  # with few cycles the periodogram misleads
    tried = max(_SINES // len(u), _FEWEST_FREQUENCIES) + 3 * _OVERSAMPLING
    strongest = np.sort(np.argsort(-power)[:tried]) + 1
    return np.asarray(np.append(0.2, strongest) * np.pi / _OVERSAMPLING)


def _gaps(u: Floats) -> Floats:
    gaps = np.diff(u)
    return gaps[gaps > 0]
