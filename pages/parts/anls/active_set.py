"""One column's non-negative least squares problem, move by move."""

import numpy as np

from engine.arrays import Bools, Floats
from engine.messages import joined, message
from engine.nnls.trace import Trace
from pages.parts.anls import svg
from pages.parts.language import say, translate
from pages.parts.ui.stepper import Figure

_WIDE = 520
_WEIGHTS_TOP, _WEIGHTS_BOTTOM = 44, 150
_TILES_TOP = 168
_SLOPE_ZERO, _SLOPE_REACH = 290, 21
_PICTURE, _PICTURE_PITCH = 104, 118
_EVENTS = {"entered": message("enters"), "left": message("leaves")}
_CONDITIONS = (
    message("No weight is negative."),
    message("Each positive weight has slope 0."),
    message("No weight at zero has a negative slope."),
)


def figure(W: Floats, moves: Trace, column: int) -> Figure:
    """One frame a move. `column` counts from 1."""
    count, k = moves.x.shape
    basis = svg.Sprites.of_pictures("variables", [W.T], peaks=True)
    shown = svg.Sprites.of_pictures(
        "moves", [moves.fitted, moves.residual, moves.fitted[:1] + moves.residual[:1]]
    )
    pitch = _WIDE / k
    size = min(pitch - 6, 42)
    left = svg.panel(
        _WIDE,
        say("The weights and the slopes of the error"),
        basis.definition,
        svg.slot("variables"),
        svg.text(0, 14, say("*Weights*, h")),
        svg.rect((168, 3, 13, 13), "lane passive"),
        svg.text(186, 14, say("passive: free to change"), "small"),
        svg.rect((340, 3, 13, 13), "trial"),
        svg.text(358, 14, say("least squares on that set"), "small"),
        *(
            basis.tiles((i + 0.5) * pitch - size / 2, _TILES_TOP + (42 - size) / 2, size, 0, i)
            for i in range(k)
        ),
        svg.text(0, 249, say("*Slope* of the error as each weight grows")),
        svg.rect((340, 238, 13, 13), "slope downhill"),
        svg.text(358, 249, say("growing would help"), "small"),
        svg.line([(0, _SLOPE_ZERO), (_WIDE, _SLOPE_ZERO)], "axis"),
    )
    titles = (
        say("Picture {number}, *a*", number=column),
        say("Rebuilt, *Wh*"),
        say("Residual, *a − Wh*"),
    )
    right = svg.panel(
        360,
        say("The picture, its fit and the optimality conditions"),
        shown.definition,
        *(
            svg.text(12 + i * _PICTURE_PITCH + _PICTURE / 2, 14, title, "middle")
            for i, title in enumerate(titles)
        ),
        shown.tiles(12, 24, _PICTURE, 2, 0),
        svg.text(
            352, 144, say("Blue is ink that is missing; orange is too much."), "end small faint"
        ),
        svg.text(12, 249, say("*Optimality conditions*")),
        *(svg.text(36, 274 + 23 * i, translate(words)) for i, words in enumerate(_CONDITIONS)),
        svg.slot("fit"),
    )
    errors, conditions = moves.squared_errors, moves.conditions

    def frame(move: int) -> dict[str, str]:
        marks = [
            svg.text(12, 274 + 23 * i, *(("*✓*", "holds") if holds else ("*✗*", "fails")))
            for i, holds in enumerate(conditions[move])
        ]
        return {
            "words": f"{_what_happened(moves, move)} {_what_follows(moves, move)}",
            "variables": _variables(moves, move),
            "fit": shown.tiles(12 + _PICTURE_PITCH, 24, _PICTURE, 0, move)
            + shown.tiles(12 + 2 * _PICTURE_PITCH, 24, _PICTURE, 1, move)
            + svg.text(12, 178, say("*Squared error*, ‖a − Wh‖² = {error:.3f}", error=errors[move]))
            + svg.rect((12, 188, 340, 14), "lane")
            + svg.rect((12, 188, 340 * errors[move] / (errors[0] or 1), 14), "error")
            + "".join(marks),
        }

    return Figure(svg.layout(left, right), [frame(move) for move in range(count)])


def _variables(moves: Trace, move: int) -> str:
    """Every frame has the same shapes in the same order, so that each glides to its next place."""
    x, trial, slopes = moves.x[move], moves.trial[move], moves.gradient[move]
    entered, left, k = moves.entered[move], moves.left[move], len(x)
    pitch, small = _WIDE / k, "middle tiny" if k > 13 else "middle small"
    high, low = moves.trial.max(), min(moves.trial.min(), 0)
    unit = (_WEIGHTS_BOTTOM - _WEIGHTS_TOP) / (high - low or 1)
    zero = _WEIGHTS_BOTTOM + low * unit
    steepness = _SLOPE_REACH / (np.abs(slopes).max() or 1)
    parts = []
    for i in range(k):
        middle, width = (i + 0.5) * pitch, min(0.5 * pitch, 30)
        event = "left" if left[i] else "entered" if entered[i] else ""
        lane = "passive" if moves.passive[move, i] and not left[i] else ""
        label = f"*{i + 1}*" + (f" {translate(_EVENTS[event])}" if event and k <= 11 else "")
        slope = slopes[i] * steepness
        downhill = "downhill" if slopes[i] < 0 else ""
        slope_y = _SLOPE_ZERO - slope + (13 if slope < 0 else -4)
        # The number stands on its bar, unless the dashed top would strike it out.
        top = zero - (trial[i] if 0 < (trial[i] - x[i]) * unit < 19 else x[i]) * unit
        parts += [
            svg.rect((i * pitch + 1, 24, pitch - 2, 205), f"lane {lane} {event}"),
            svg.rect(_bar(middle, width, zero, x[i] * unit), "weight"),
            svg.rect(
                _bar(middle, 1.4 * width, zero, trial[i] * unit),
                "trial" + " negative" * bool(trial[i] < 0) + " off" * (move == 0),
            ),
            svg.text(
                middle,
                top - 5,
                svg.number(x[i]),
                f"{small} {'' if x[i] else 'faint'}",
            ),
            svg.text(
                middle,
                zero - trial[i] * unit + 13,
                svg.number(trial[i]) if trial[i] < 0 else "",
                f"{small} fails",
            ),
            svg.text(middle, 224, label, f"middle tiny {event}" if event else small),
            svg.rect(_bar(middle, width, _SLOPE_ZERO, slope), f"slope {downhill}"),
            svg.text(
                middle, slope_y, svg.number(slopes[i]), f"{small} {'' if downhill else 'faint'}"
            ),
        ]
    return "".join(parts) + svg.line([(0, zero), (_WIDE, zero)], "axis")


def _bar(middle: float, width: float, zero: float, height: float) -> svg.Box:
    return middle - width / 2, zero - max(height, 0), width, abs(height)


def _what_happened(moves: Trace, move: int) -> str:
    entered, left = moves.entered[move], moves.left[move]
    if move == 0:
        if not moves.x[0].any():
            return say(
                "Every weight starts in the <b>active set</b>, which means that it is held at "
                "zero. The <b>passive set</b>, whose weights are free to change, is empty."
            )
        return say(
            "The first guess is the weights of the picture before. The positive ones are free "
            "to change, and form the <b>passive set</b>. The rest are held at zero: the "
            "<b>active set</b>."
        )
    words = []
    if entered.sum() == 1:
        words.append(say("<b>Weight {weight} enters</b> the passive set.", weight=_listed(entered)))
    elif entered.any():
        words.append(
            say("<b>Weights {weights} enter</b> the passive set.", weights=_listed(entered))
        )
    if not (moves.trial[move] < 0).any():
        words.append(
            say("Least squares on the passive set gives no negative weight, so h takes it.")
        )
        return " ".join(words)
    words.append(
        say(
            "Least squares on the passive set (dashed) asks for a negative weight. So h moves "
            "toward that answer only as far as it can without going below zero."
        )
    )
    if left.sum() == 1:
        words.append(
            say(
                "<b>Weight {weight} blocks the way at zero, and leaves</b> the passive set.",
                weight=_listed(left),
            )
        )
    else:
        words.append(
            say(
                "<b>Weights {weights} block the way at zero, and leave</b> the passive set.",
                weights=_listed(left),
            )
        )
    return " ".join(words)


def _what_follows(moves: Trace, move: int) -> str:
    if move == len(moves.x) - 1:
        return say("<b>All three conditions hold</b>, so no other non-negative weights do better.")
    if move == 0 and moves.x[0].any():
        return say("Step forward to solve for the passive ones.")
    entering = moves.entered[move + 1]
    if not entering.any():
        return say("The next move solves for those that remain.")
    if entering.sum() == 1:
        return say(
            "Of those at zero, weight {weight} has the most negative slope, so it enters next.",
            weight=_listed(entering),
        )
    return say(
        "Weights {weights} have negative slopes, so they enter next.", weights=_listed(entering)
    )


def _listed(variables: Bools) -> str:
    *others, last = (str(i + 1) for i in np.flatnonzero(variables))
    if not others:
        return last
    return message("{others} and {last}", others=joined(others, message(", ")), last=last)
