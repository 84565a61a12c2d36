"""The half-steps of ANLS: the two factors, what they rebuild, and the error."""

import math

from engine.arrays import Floats
from engine.digits.anls_steps import HalfSteps
from pages.parts.anls import svg
from pages.parts.language import say
from pages.parts.ui.stepper import Figure

_LEFT, _WIDE = 8, 464
_SHOWN = 10
_TILE = _WIDE / (_SHOWN * 17 - 1) * 16
_PLOT: svg.Box = 50, 34, 336, 252


def figure(steps: HalfSteps) -> Figure:
    """One frame a half-step."""
    count, k, n = steps.H.shape
    # Each row and image has its own scale, so the factor that is held fixed looks unchanged.
    basis = svg.Sprites.of_pictures("bases", list(steps.W[::2].mT), peaks=True)
    weights = svg.Sprites.of_matrix("weights", svg.by_peaks(steps.H, 2).reshape(-1, n))
    rows = [steps.rebuilt(step, _SHOWN).T for step in range(count)]
    rebuilt = svg.Sprites.of_pictures("fits", [*rows, steps.A.T[:_SHOWN]])
    size = min(_TILE, _WIDE / (k * 17 - 1) * 16)
    left = svg.panel(
        480,
        say("W, H and the pictures that they rebuild"),
        basis.definition + weights.definition + rebuilt.definition,
        svg.slot("factors"),
        svg.text(_LEFT, 20, say("*W*, the {k} basis images", k=k)),
        svg.text(_LEFT, 104, say("*H*, their weights in each of the {n} pictures", n=n)),
        svg.text(_LEFT, 203, say("*WH*, the first {shown} pictures rebuilt", shown=_SHOWN)),
        svg.text(_LEFT, 274, say("*A*, the pictures themselves")),
        rebuilt.tiles(_LEFT, 281, _TILE, count, 0, _SHOWN),
    )
    chart = _Chart(steps.errors)
    right = svg.panel(
        400, say("The error after each half-step"), chart.frame(), svg.slot("error"), chart.target()
    )

    def frame(step: int) -> dict[str, str]:
        solved = _solved(step)
        cards = [
            svg.rect((1, top, 478, height), f"card {name if name == solved else ''}")
            + svg.text(472, top + 18, *_state(name, solved))
            for name, top, height in (("w", 2, 79), ("h", 86, 96))
        ]
        return {
            "words": _words(steps, step),
            "factors": "".join(cards)
            + basis.tiles(_LEFT, 29 + (_TILE - size) / 2, size, step // 2, 0, k)
            + weights.part((_LEFT, 113, _WIDE, 61), (0, step * k, n, k))
            + rebuilt.tiles(_LEFT, 210, _TILE, step, 0, _SHOWN),
            "error": chart.at(step),
        }

    return Figure(svg.layout(left, right), [frame(step) for step in range(count)])


def _solved(step: int) -> str:
    return "h" if step % 2 else "w" if step else ""


def _state(factor: str, solved: str) -> tuple[str, str]:
    if factor == solved:
        return say("*just solved*"), f"end {factor}"
    return say("held fixed") if solved else say("random"), "end faint"


def _words(steps: HalfSteps, step: int) -> str:
    if step == 0:
        return say(
            "W and H start as random numbers, so WH is noise. Finding both at once is hard, "
            "but with either one held fixed, the other is a least squares problem. <b>Step "
            "forward</b> to solve for H."
        )
    (m, n), (before, after) = steps.A.shape, steps.errors[step - 1 : step + 1]
    if step % 2:
        move = say(
            "<b>Hold W fixed and solve for H.</b> Each of the {n} pictures gets its best "
            "non-negative weights for these basis images.",
            n=n,
        )
    else:
        move = say(
            "<b>Hold H fixed and solve for W.</b> Each of the {m} pixels gets its best "
            "non-negative value in every basis image.",
            m=m,
        )
    if steps.restarted(step):
        outcome = say(
            "First, any row of H that was all zeros got new values, so that no image is "
            "wasted. The error falls from {before:.2%} to {after:.2%}.",
            before=before,
            after=after,
        )
    elif f"{before:.2%}" == f"{after:.2%}":
        outcome = say(
            "The error stays at {after:.2%}: neither factor has much left to gain.", after=after
        )
    else:
        outcome = say(
            "The error falls from {before:.2%} to {after:.2%}. It cannot rise, because the "
            "old factor was one of the candidates.",
            before=before,
            after=after,
        )
    return f"{move} {outcome}"


class _Chart:
    """The error against the half-step, drawn here so that it moves with the pictures."""

    def __init__(self, errors: Floats) -> None:
        left, top, width, height = _PLOT
        self.errors, self.fifths = errors, math.ceil(errors.max() * 5)
        self.pitch = width / len(errors)
        self.points = [
            (left + (step + 0.5) * self.pitch, top + height * (1 - 5 * error / self.fifths))
            for step, error in enumerate(errors.tolist())
        ]

    def frame(self) -> str:
        left, top, width, height = _PLOT
        parts = [svg.text(8, 20, say("*Error*, ‖A − WH‖ / ‖A‖"))]
        for fifth in range(self.fifths + 1):
            y = top + height * (1 - fifth / self.fifths)
            parts.append(svg.line([(left, y), (left + width, y)], "grid"))
            parts.append(svg.text(left - 6, y + 4, f"{fifth / 5:.0%}", "end small faint"))
        for step in range(0, len(self.points), 5):
            parts.append(
                svg.text(self.points[step][0], top + height + 17, str(step), "middle small faint")
            )
        parts.append(
            svg.text(left + width / 2, top + height + 37, say("Half-step"), "middle faint")
        )
        for x, factor in ((210, "h"), (305, "w")):
            parts.append(
                svg.dot(x, 16, 4, factor)
                + svg.text(x + 8, 20, say("{factor} solved", factor=factor.upper()), "small")
            )
        return "".join(parts) + svg.line(self.points, "curve ahead")

    def at(self, step: int) -> str:
        x, y = self.points[step]
        return (
            svg.dot(x, y, 9, f"halo {_solved(step)}")
            + svg.text(min(x + 12, 345), y - 12, f"*{self.errors[step]:.2%}*")
            + svg.line(self.points[: step + 1], "curve")
            + "".join(svg.dot(*self.points[i], 3.6, _solved(i)) for i in range(step + 1))
        )

    def target(self) -> str:
        return svg.rect(_PLOT, "target", "data-scrub")
