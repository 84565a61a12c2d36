"""Columns grouped by passive set, and what solving them together saves."""

import numpy as np

from engine.arrays import Floats
from engine.nnls.sharing import REPEATS, Sharing, Way
from pages.parts.anls import svg
from pages.parts.language import say
from pages.parts.ui.stepper import Figure

_WIDE = 490
_GROUPS, _EXAMPLES = 5, 6
_SETS_WIDTH, _ROW = 240, 29
_BAR_LEFT, _BAR_WIDTH = 104, 200


def figure(W: Floats, pictures: Floats, sharing: Sharing) -> Figure:
    """`pictures` holds the right-hand sides that were solved, one a column."""
    n, groups = pictures.shape[1], len(sharing.groups)
    words = say(
        "To solve its normal equation, a move factorises the passive part of WᵀW into "
        "triangular matrices. That work does not depend on the picture. These <b>{n:,} "
        "columns end on {groups:,} different passive sets</b>, and each group can share "
        "one factorisation.",
        n=n,
        groups=groups,
    )
    return Figure(svg.layout(_sets(W, pictures, sharing), _costs(sharing)), [{"words": words}])


def verdict(sharing: Sharing) -> str:
    """In Markdown."""
    alone, grouped = sharing.in_turn, sharing.grouped
    saved = alone.factorisations - grouped.factorisations
    words = [
        say(
            "Counting every move, grouping saves **{saved:,} of {total:,} factorisations**.",
            saved=saved,
            total=alone.factorisations,
        ),
        _compared(grouped, alone, say("one column at a time")),
        _compared(grouped, sharing.side_by_side, say("side by side without groups")),
    ]
    if (grouped.speed_up(alone) or 1) > 1 >= (grouped.speed_up(sharing.side_by_side) or 1):
        words.append(
            say("So here the time is won by working side by side, more than by the groups.")
        )
    return " ".join(words)


def _compared(ours: Way, other: Way, name: str) -> str:
    ratio = ours.speed_up(other)
    if ratio is None:
        return say("Against {way}, the lab's time is **too close to call**.", way=name)
    if ratio > 1:
        return say(
            "The lab's way is **{ratio:.1f} times as fast** as {way}.", ratio=ratio, way=name
        )
    return say(
        "The lab's way takes **{ratio:.1f} times as long** as {way}.", ratio=1 / ratio, way=name
    )


def _sets(W: Floats, pictures: Floats, sharing: Sharing) -> str:
    (k, n), largest = sharing.passive.shape, sharing.groups[:_GROUPS]
    order = np.concatenate(sharing.groups)
    both = np.vstack([sharing.passive, sharing.passive[:, order]])
    patterns = svg.Sprites.of_matrix("patterns", 0.6 * both)
    basis = svg.Sprites.of_pictures("members", [W.T], peaks=True)
    examples = svg.Sprites.of_pictures("examples", [pictures.T[g[:_EXAMPLES]] for g in largest])
    pitch = min(_SETS_WIDTH / k, _ROW)
    parts = [
        patterns.definition + basis.definition + examples.definition,
        svg.text(
            0, 14, say("*The passive sets*, one a column. A light cell is a positive weight.")
        ),
        patterns.part((0, 21, _WIDE, 40), (0, 0, n, k)),
        svg.text(0, 81, say("*The same columns*, sorted into groups")),
        patterns.part((0, 88, _WIDE, 40), (0, k, n, k)),
        svg.text(0, 149, say("*The largest groups*")),
        *(basis.tiles(i * pitch + 1, 182 - pitch, pitch - 2, 0, i) for i in range(k)),
        svg.text(298, 176, say("Columns"), "end small faint"),
        svg.text(312, 176, say("Some of their pictures"), "small faint"),
    ]
    for row, group in enumerate(largest):
        top = 185 + row * _ROW
        parts.append(svg.line([(0, top), (_WIDE, top)], "grid"))
        parts += [
            svg.dot(
                (i + 0.5) * pitch,
                top + _ROW / 2,
                0.3 * pitch if passive else 1.5,
                "weight" if passive else "",
            )
            for i, passive in enumerate(sharing.passive[:, group[0]])
        ]
        parts.append(svg.text(298, top + 19, f"*{len(group):,}*", "end"))
        parts.append(examples.tiles(312, top + 1.5, _ROW - 3, row, 0, _EXAMPLES))
    return svg.panel(_WIDE, say("The columns grouped by passive set"), *parts)


def _costs(sharing: Sharing) -> str:
    ways: list[tuple[str, str, Way]] = [
        (
            say("One column at a time"),
            say("Each column is set up and factorised on its own."),
            sharing.in_turn,
        ),
        (
            say("Side by side"),
            say("One processor instruction serves several columns."),
            sharing.side_by_side,
        ),
        (
            say("Side by side, in groups"),
            say("This is how the lab solves a half-step."),
            sharing.grouped,
        ),
    ]
    most = max(way.factorisations for *_, way in ways)
    longest = max(way.median for *_, way in ways)
    parts = []
    for row, (title, meaning, way) in enumerate(ways):
        top = row * 101
        parts += [
            svg.text(14, top + 14, f"*{title}*"),
            svg.text(14, top + 32, meaning, "small faint"),
        ]
        for y, label, share, value, kind in (
            (
                top + 41,
                say("Factorisations"),
                way.factorisations / most,
                f"{way.factorisations:,}",
                "weight",
            ),
            (top + 63, say("Time"), way.median / longest, f"{way.median * 1e6:,.0f} µs", "error"),
        ):
            parts += [
                svg.text(14, y + 12, label, "small"),
                svg.rect((_BAR_LEFT, y, max(share * _BAR_WIDTH, 1), 16), kind),
                svg.text(_BAR_LEFT + share * _BAR_WIDTH + 6, y + 13, value),
            ]
    parts.append(
        svg.text(
            14,
            320,
            say("Each time is the median of {runs} runs, in millionths of a second.", runs=REPEATS),
            "small faint",
        )
    )
    return svg.panel(390, say("Factorisations and time, with and without groups"), *parts)
