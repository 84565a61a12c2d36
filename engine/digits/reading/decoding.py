"""Choosing a row's symbols from its candidates: the likeliest way to use every piece once.

A path through the candidates is also a path through the states of a small grammar of numbers.
Viterbi's algorithm finds the best, and the forward-backward algorithm how much of all paths'
probability agrees with each of its symbols.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.digits.symbols.labels import MINUS, MISCUT, OTHER, POINT, STRAY
from engine.digits.symbols.pieces import Pieces
from engine.digits.symbols.settings import SETTINGS

_OUTSIDE, _AFTER_MINUS, _AFTER_DIGIT, _AFTER_POINT = _STATES = range(4)
_RARE = 0.03  # the weight of what people seldom write, such as ".5" or "3-4"
_NEVER = 1e-9
_ENDINGS = np.log([1, _RARE, 1, 0.3])  # a point after the last digit is a full stop
_HAIRLINE = 0.04  # row heights; a wider gap inside a symbol counts against it
_BRIDGE_COST = 20.0  # for each row height of such gaps, as a logarithm
_NEW_NUMBER = 0.3  # the gap, in row heights, from which a minus may follow a digit
_OTHER_IN_A_NUMBER = 0.1
_ANYTHING = 0.001  # the least chance that a candidate is some other writing


@dataclass(frozen=True)
class Path:
    runs: Ints  # indices of the chosen candidates, from the left
    labels: Ints
    confidence: Floats  # for each, the share of all paths' probability that agrees with it
    likelihood: float  # the logarithm of that of all paths


def decode(pieces: Pieces, runs: Ints, scores: Floats, stray_weights: Floats) -> Path:
    """`scores` has a row for each of the `runs` of one row. `stray_weights` temper that label."""
    odds = SETTINGS.sharpness * scores.astype(float)
    chances = np.exp(odds - np.logaddexp.reduce(odds, axis=1, keepdims=True))[:, :MISCUT]
    chances[:, OTHER] += _ANYTHING * (scores[:, MISCUT] < 0.5)
    chances[:, STRAY] *= stray_weights
    # A point or a minus is so little ink that a digit scores nearly as well with it as without.
    paper = np.append(0, np.maximum(pieces.gaps[1:-1] - _HAIRLINE, 0).cumsum())
    bridged = paper[runs[:, 1] - 1] - paper[runs[:, 0]]
    chances[:, np.arange(MISCUT) != STRAY] *= np.exp(-_BRIDGE_COST * np.minimum(bridged, 0.5))[
        :, None
    ]
    # candidate × label × state before × state after
    steps = chances[..., None, None] * _GRAMMAR[(pieces.gaps[runs[:, 0]] > _NEW_NUMBER).astype(int)]
    summed, best = np.log(steps.sum(axis=1)), np.log(steps.max(axis=1))

    count = len(pieces)
    forward, backward, top = np.full((3, count + 1, len(_STATES)), -np.inf)
    forward[0, _OUTSIDE] = top[0, _OUTSIDE] = 0
    backward[count] = _ENDINGS
    came_from = np.zeros((count + 1, len(_STATES), 2), int)
    for end in range(1, count + 1):
        into = np.flatnonzero(runs[:, 1] == end)
        ways = forward[runs[into, 0], :, None] + summed[into]
        forward[end] = np.logaddexp.reduce(ways, axis=(0, 1))
        ways = (top[runs[into, 0], :, None] + best[into]).reshape(-1, len(_STATES))
        run, state = np.divmod(ways.argmax(axis=0), len(_STATES))
        top[end], came_from[end] = ways.max(axis=0), np.column_stack([into[run], state])
    for start in reversed(range(count)):
        out = np.flatnonzero(runs[:, 0] == start)
        ways = summed[out] + backward[runs[out, 1], None, :]
        backward[start] = np.logaddexp.reduce(ways, axis=(0, 2))

    chosen, end, after = [], count, int(np.argmax(top[count] + _ENDINGS))
    while end:
        run, before = came_from[end, after]
        chosen.append((run, steps[run, :, before, after].argmax()))
        end, after = runs[run, 0], before
    taken, labels = np.array(chosen[::-1]).T

    likelihood = float(backward[0, _OUTSIDE])
    around = np.exp(forward[runs[:, 0], :, None] + backward[runs[:, 1], None, :] - likelihood)
    shares = np.einsum("clab,cab->cl", steps, around)
    ink = np.append(0, pieces.mass.cumsum())[runs]
    common = np.minimum(ink[taken, 1, None], ink[:, 1]) - np.maximum(ink[taken, 0, None], ink[:, 0])
    agreement = (common.clip(0) * shares[:, labels].T).sum(axis=1) / np.diff(ink[taken])[:, 0]
    # Paths that cut elsewhere often spell the same, and a row is as sure as its weakest symbol.
    same_text = np.exp(_spelling(steps, runs, labels[labels != STRAY]) - likelihood)
    confidence = np.maximum(agreement, same_text)
    confidence[agreement.argmin()] = same_text
    return Path(taken, labels, confidence, likelihood)


def _spelling(steps: Floats, runs: Ints, labels: Ints) -> float:
    """The logarithm of the probability of all paths that give these labels, and any strays."""
    count = runs[:, 1].max()
    forward = np.full((count + 1, len(labels) + 1, len(_STATES)), -np.inf)
    forward[0, 0, _OUTSIDE] = 0
    for end in range(1, count + 1):
        into = np.flatnonzero(runs[:, 1] == end)
        before, logs = forward[runs[into, 0], ..., None], np.log(steps[into])
        forward[end] = np.logaddexp.reduce(before + logs[:, None, STRAY], axis=(0, 2))
        spelled = np.logaddexp.reduce(before[:, :-1] + logs[:, labels], axis=(0, 2))
        forward[end, 1:] = np.logaddexp(forward[end, 1:], spelled)
    return float(np.logaddexp.reduce(forward[count, -1] + _ENDINGS))


def _grammar(is_apart: bool) -> Floats:
    """The weight of each label between each two states."""
    weights = np.full((MISCUT, len(_STATES), len(_STATES)), _NEVER)
    weights[:MINUS, :, _AFTER_DIGIT] = 1
    weights[MINUS, [_OUTSIDE, _AFTER_DIGIT], _AFTER_MINUS] = 1, 1 if is_apart else _RARE
    weights[POINT, [_OUTSIDE, _AFTER_MINUS, _AFTER_DIGIT], _AFTER_POINT] = _RARE, _RARE, 1
    weights[STRAY, _STATES, _STATES] = 1
    weights[OTHER, :, _OUTSIDE] = _OTHER_IN_A_NUMBER
    weights[OTHER, _OUTSIDE, _OUTSIDE] = 1
    return weights


_GRAMMAR = np.array([_grammar(False), _grammar(True)])
