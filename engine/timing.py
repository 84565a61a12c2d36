"""Repeated timings, and whether they show a winner."""

import os
import time
from collections.abc import Sequence

# The time that this thread spends computing, which other work on the machine barely changes.
# Windows counts that in steps of 16 ms, so there it is the time on the wall.
clock = time.perf_counter if os.name == "nt" else time.thread_time

FEWEST_REPEATS = 3
CLEAR_RATIO = 1.25


def is_clearly_faster(times: Sequence[float], others: Sequence[float]) -> bool:
    """Whether every one of `times` beats all of `others`, and the best by a quarter or more.

    With fewer than `FEWEST_REPEATS` on either side, nothing is clear.
    """
    if min(len(times), len(others)) < FEWEST_REPEATS:
        return False
    return max(times) < min(others) and CLEAR_RATIO * min(times) <= min(others)
