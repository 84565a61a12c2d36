"""From marks to the pieces of one row of writing: strokes mended, specks dropped, dots kept."""

from dataclasses import dataclass

import numpy as np

from engine.digits.reading.ink.marks import Mark

MOST_PIECES = 60
_SPECK = "a small dot may be a zero or a speck"
_SMALL = 0.3  # of the row's height: less than this is a dot, a speck or a fragment


@dataclass(frozen=True)
class Row:
    """Pieces from left to right. A digit is one piece or a few neighbouring ones."""

    pieces: tuple[Mark, ...] = ()
    dots: tuple[Mark, ...] = ()  # those of the pieces that can only be a Persian zero
    height: float = 0.0
    doubt: str = ""


def arrange(marks: list[Mark], least_dot: float) -> Row:
    """`marks` come the most like writing first. A dot on its own is at least `least_dot` wide."""
    if not marks:
        return Row()
    pen = float(np.median([mark.pen for mark in marks[:3] if not mark.is_blob] or marks[0].pen))
    figures = _mended(marks, pen)
    strokes = [
        f for f in figures if not f.is_blob and f.size > max(least_dot, 0.6 * figures[0].size)
    ]
    main = strokes[0] if strokes and figures[0].is_blob else figures[0]
    if main.is_blob or main.size < least_dot:
        return _dots_alone(figures, main, least_dot)

    row = _row_through(main, figures)
    height = float(np.percentile([figure.height for figure in row], 75))
    pen = float(np.median([figure.pen for figure in row]))
    rest = [figure for figure in figures if figure not in row]
    dots, doubt = _dots_among(row, [f for f in rest if f.size < 0.7 * height], height, pen)
    left_out = [f for f in rest if f not in dots and f.size < 2 * height and f.pen > pen / 2]
    if any(_is_beside(figure, row, height) for figure in left_out):
        doubt = "a mark beside the digits was left out"
    if any(figure.height > 0.6 * height for figure in left_out):
        doubt = "there is other writing outside the row"
    pieces = sorted(row + dots, key=lambda piece: piece.left + piece.right)
    if len(pieces) > MOST_PIECES:
        doubt = f"only the first {MOST_PIECES} marks were read"
    return Row(tuple(pieces[:MOST_PIECES]), tuple(dots), height, doubt)


def _is_beside(figure: Mark, row: list[Mark], height: float) -> bool:
    """Such as a minus sign or a comma."""
    overlaps = map(figure.overlap, row)
    is_near = any(rows > 0 and columns > -height for rows, columns in overlaps)
    return is_near and figure.size > max(0.2 * height, 2 * figure.pen)


def _mended(marks: list[Mark], pen: float) -> list[Mark]:
    """Join what can only be parts of one digit, keeping the order of the leading parts."""
    figures = dict(enumerate(marks))
    for rank in range(len(marks)):
        while rank in figures:
            figure = figures[rank]
            parts = [r for r, m in figures.items() if r == rank or _are_one(figure, m, pen)]
            if len(parts) == 1:
                break
            rank = min(parts)
            figures[rank] = Mark.joined([figures.pop(part) for part in parts])
    return [figures[rank] for rank in sorted(figures)]


def _are_one(one: Mark, other: Mark, pen: float) -> bool:
    small, large = sorted((one, other), key=lambda mark: mark.size)
    rows, columns = small.overlap(large)
    if small.size < 0.6 * pen:  # dust
        return False
    if small.size < max(2 * pen, 0.12 * large.size) or small.is_blob:
        is_beside = columns <= 0 and rows > 0 and small.size > pen
        return small.is_within(0.6 * pen if is_beside else max(1.5 * pen, 0.08 * large.size), large)
    if small.size < _SMALL * large.size and small.width > 1.5 * small.height:
        return small.is_within(0.2 * large.size, large)
    is_fragment = small.size < 0.6 * large.size and not small.is_compact
    if is_fragment and small.is_within(max(1.5 * pen, 0.1 * large.size), large):
        return True
    is_stacked = rows < 0.5 * min(small.height, large.height)
    if is_stacked and columns > -2 * pen:
        whole = one.height + other.height - rows
        are_alike = small.height > 0.7 * large.height and small.length > 1.5 * small.size
        is_second_row = are_alike and -rows > 0.25 * large.height
        return not is_second_row and small.is_within(max(0.2 * whole, 2.5 * pen), large)
    is_inside = columns > 0.8 * small.width and small.height < 0.7 * large.height
    return is_inside and small.is_within(0.15 * large.size, large)


def _dots_alone(figures: list[Mark], main: Mark, least_dot: float) -> Row:
    """With no stroke in the picture, dots are zeros only if they stand out from any specks."""
    alike = [figure for figure in figures if figure.area > 0.25 * main.area]
    in_line = [f for f in alike if f.overlap(main)[0] > -main.size]
    if main.size < least_dot * (1 if len(in_line) == len(alike) else 3):
        return Row()
    dots = tuple(sorted(in_line, key=lambda dot: dot.left))
    doubt = "there is nothing but dots" if len(alike) > 1 else ""
    # A large blob may be a digit in thick marker, which is for the model to say.
    return Row(dots[:MOST_PIECES], (), main.size, _SPECK if main.size < 2 * least_dot else doubt)


def _row_through(main: Mark, figures: list[Mark]) -> list[Mark]:
    """Grown outward from `main`, each piece level with its neighbour, so the row may slope."""
    row = [main]
    for figure in sorted(figures, key=lambda figure: -figure.overlap(main)[1]):
        neighbour = max(row, key=lambda piece: piece.overlap(figure)[1] + piece.height / 2)
        rows, columns = figure.overlap(neighbour)
        height = max(piece.height for piece in row)
        is_stroke = figure.size > (_SMALL if figure.is_compact else 0.15) * height
        is_part = is_stroke and figure.is_within(0.2 * height, neighbour)
        is_digit = (
            _SMALL * height < figure.height
            and rows > 0.3 * min(figure.height, neighbour.height)
            and -columns < 8 * height
            and (figure.height > 0.55 * height or not figure.is_blob)
        )
        if figure is not main and figure.pen > 0.3 * main.pen and (is_digit or is_part):
            row.append(figure)
    return row


def _dots_among(
    row: list[Mark], small: list[Mark], height: float, pen: float
) -> tuple[list[Mark], str]:
    """A zero is round, level with the row, at least as wide as the pen, and unlike the specks."""
    placed: list[Mark] = []
    strays: list[Mark] = []
    for mark in sorted(small, key=lambda mark: -max(mark.overlap(p)[1] for p in row)):
        neighbour = max(row, key=lambda piece: piece.overlap(mark)[1])
        shared = max(mark.overlap(piece)[1] for piece in row + placed)
        middle = (mark.top + mark.bottom - neighbour.top - neighbour.bottom) / 2
        is_placed = -2.2 * height < shared < 0.5 * mark.width and -0.42 < middle / height < 0.62
        is_round = mark.is_compact or (min(mark.ink.shape) > 0.4 * mark.size and mark.pen > pen)
        is_sizeable = _diameter(mark) > max(0.75 * pen, 0.04 * height)
        (placed if is_placed and is_round and is_sizeable else strays).append(mark)
    speck = max(sorted(map(_diameter, strays))[-2:-1], default=0)
    dots, doubt = [], ""
    for mark in placed:
        # Numbers seldom start with a zero, and a dot between digits is seldom anything else.
        before, after = (sum(side * (p.left - mark.left) > 0 for p in row) for side in (-1, 1))
        least = max((1.15 if not before else 0.85 if after else 0.95) * pen, 1.35 * speck)
        if _diameter(mark) > least:
            dots.append(mark)
        if 0.85 * least < _diameter(mark) < 1.08 * least:
            doubt = _SPECK
    return dots, doubt


def _diameter(mark: Mark) -> float:
    return float(np.sqrt(mark.area * 4 / np.pi))
