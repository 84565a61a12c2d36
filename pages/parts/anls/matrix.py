"""A picture unrolls into a column of A, and A ≈ WH is drawn entry by entry."""

from engine.digits.anls_steps import HalfSteps
from engine.digits.normalise import SIDE
from pages.parts.anls import svg
from pages.parts.language import say
from pages.parts.ui.stepper import Figure

_TOP, _TALL = 34, 288  # of A, W and the unrolled column
_PIXEL, _PICTURE_TOP = 8, 114
_COLUMN_LEFT, _COLUMN_WIDTH = 186, 14
_A: svg.Box = 236, _TOP, 200, _TALL
_W: svg.Box = 34, _TOP, 70, _TALL
_H: svg.Box = 140, _TOP, 300, 60
_SUM_TOP = 146


def figure(steps: HalfSteps) -> Figure:
    """One frame a column."""
    A, W, H = steps.A, steps.W[-1], steps.H[-1]
    (m, n), k = A.shape, len(H)
    originals = svg.Sprites.of_pictures("originals", [A.T])
    rebuilt = svg.Sprites.of_pictures(say("rebuilt"), [steps.rebuilt(-1).T])
    basis = svg.Sprites.of_pictures("basis", [W.T], peaks=True)
    a, w = svg.Sprites.of_matrix("a", A), svg.Sprites.of_matrix("w", svg.by_peaks(W, 0))
    h = svg.Sprites.of_matrix("h", svg.by_peaks(H))
    places = _places(k)
    left = svg.panel(
        440,
        say("A picture unrolled into a column of A"),
        originals.definition + a.definition,
        f'<defs><g id="anls-picture">{svg.slot("picture")}</g></defs>',
        _unrolling(),
        svg.text(336, 22, f"*A*, {m} × {n}", "middle"),
        a.part(_A),
        svg.slot("in-a"),
        svg.rect(_A, "target", "data-scrub"),
    )
    right = svg.panel(
        444,
        say("A as the product of W and H"),
        rebuilt.definition + basis.definition + w.definition + h.definition,
        svg.text(12, _TOP + _TALL / 2 + 8, "≈", "sign"),
        svg.text(69, 22, f"*W*, {m} × {k}", "middle"),
        w.part(_W),
        svg.text(122, _TOP + 39, "×", "sign"),
        svg.text(290, 22, f"*H*, {k} × {n}", "middle"),
        h.part(_H),
        svg.text(
            140, _SUM_TOP - 10, say("W's columns, rolled up, each times its weight:"), "faint"
        ),
        *(basis.tiles(x, y, size, 0, i) for i, (x, y, size) in enumerate(places)),
        svg.text(358, _SUM_TOP + 62, "=", "sign"),
        svg.text(407, _SUM_TOP + 103, say("rebuilt"), "middle faint"),
        svg.slot("sum"),
        svg.rect(_H, "target", "data-scrub"),
    )

    def frame(j: int) -> dict[str, str]:
        weights = [
            svg.text(x + size / 2, y + size + 14, svg.number(weight), _kind(weight, k))
            + svg.rect((x, y, size, size), "veil" if weight == 0 else "veil off")
            for weight, (x, y, size) in zip(H[:, j], places, strict=True)
        ]
        return {
            "words": say(
                "Picture {number} unrolls, row by row, into <b>column {number} of A</b>. Each "
                "column of <b>W</b> is a basis image. <b>Column {number} of H</b> says how much "
                "of each to add: no weight is negative, and some may be exactly zero.",
                number=j + 1,
            ),
            "picture": originals.tiles(0, 0, SIDE, 0, j),
            "in-a": _marked(_A, j, n)
            + svg.text(64, _PICTURE_TOP - 10, say("Picture {number}", number=j + 1), "middle"),
            "sum": _marked(_H, j, n)
            + "".join(weights)
            + rebuilt.tiles(374, _SUM_TOP + 21, 66, 0, j),
        }

    return Figure(svg.layout(left, right), [frame(j) for j in range(n)], first=1)


def _unrolling() -> str:
    """The picture, and its rows standing end to end. `anls.css` flies each row to its place."""
    side, length = SIDE * _PIXEL, _TALL / SIDE
    parts = [svg.crop("anls-picture", (0, _PICTURE_TOP, side, side), (0, 0, SIDE, SIDE))]
    rows, middle = [], (side + _COLUMN_LEFT) / 2
    for row in range(SIDE):
        y, top = _PICTURE_TOP + row * _PIXEL, _TOP + row * length
        parts.append(
            f'<path class="ribbon {"odd" * (row % 2)}" d="M{side} {y}C{middle} {y} {middle} {top} '
            f"{_COLUMN_LEFT} {top}v{length}C{middle} {top + length} {middle} {y + _PIXEL} "
            f'{side} {y + _PIXEL}z"/>'
        )
        rows.append(
            f'<g class="row-of-pixels" style="--row: {row}; --y: {y}px; --pixel: {_PIXEL}" '
            f'transform="translate({_COLUMN_LEFT + _COLUMN_WIDTH} {top}) rotate(90) '
            f'scale({length / SIDE} {_COLUMN_WIDTH})">'
            f"{svg.crop('anls-picture', (0, 0, SIDE, 1), (0, row, SIDE, 1))}</g>"
        )
    return "".join(parts + rows) + (
        svg.text(_COLUMN_LEFT + 7, 22, say("{pixels} pixels", pixels=SIDE * SIDE), "middle")
        + svg.text(218, _TOP + _TALL / 2 + 6, "→", "middle faint")
        + svg.text(64, _PICTURE_TOP + side + 20, say("Unroll it again"), "middle link")
        + svg.rect((0, _PICTURE_TOP, side, side + 28), "target", "data-replay")
    )


def _places(k: int) -> list[tuple[float, float, float]]:
    """The left, top and size of each basis image in the sum."""
    across = 3 if k <= 6 else 4 if k <= 12 else 5 if k <= 15 else 7
    down = -(-k // across)
    pitch = 204 / across
    size = min(pitch - 4, (_TOP + _TALL - _SUM_TOP) / down - 19)
    return [
        (140 + i % across * pitch, _SUM_TOP + i // across * (size + 20), size) for i in range(k)
    ]


def _kind(weight: float, k: int) -> str:
    return f"middle {'tiny' if k > 15 else 'small'} {'picked' if weight else 'faint'}"


def _marked(box: svg.Box, column: int, columns: int) -> str:
    left, top, width, height = box
    step = width / columns
    return svg.rect((left + column * step - 1, top - 3, step + 2, height + 6), "mark")
