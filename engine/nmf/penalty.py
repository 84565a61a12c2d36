"""Kim and Park's (2007) penalty for a sparse H: β Σⱼ ‖hⱼ‖₁², with W's columns at unit length.

They keep W from growing by a second penalty, η‖W‖², which also removes whole components. Here
each weight is instead counted times its component's length d, which makes the penalty
β · dᵀ(HHᵀ)d. It is the same at any scale of A, W and H, and β has no unit.
"""

import numpy as np

from engine.arrays import Floats


def value(beta: float, h_gram: Floats, w: Floats) -> float:
    """The penalty, from HHᵀ and Wᵀ."""
    lengths = np.sqrt(np.vecdot(w, w), dtype=np.float64)
    return beta * float(lengths @ h_gram @ lengths)


def on_h(beta: float, w_gram: Floats, h: Floats) -> Floats:
    """What the penalty adds to WᵀW."""
    lengths = np.sqrt(w_gram.diagonal())
    return np.asarray(beta * np.outer(lengths, lengths))


def on_w(beta: float, h_gram: Floats, w: Floats) -> Floats:
    """What to add to HHᵀ: a ridge that is never below the penalty, and equals it at this W."""
    lengths = np.sqrt(np.vecdot(w, w))
    lengths[lengths == 0] = lengths.mean() or 1
    return np.diag(beta * (h_gram @ lengths) / lengths)
