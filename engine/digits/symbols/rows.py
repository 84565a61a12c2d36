"""Rows to learn from: numbers that touch and blur, with signs, specks, borders and letters."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw

from engine.arrays import Bytes, Floats, Ints
from engine.data.digit_sets.bitmaps import LabelledDigits
from engine.digits.best.features import smoothing
from engine.digits.strokes import HANDS, STYLES, Script, symbols
from engine.digits.strokes.style import Hand, Style
from engine.digits.symbols.labels import MINUS, OTHER, POINT, STRAY
from engine.digits.symbols.pen_ink import pen_share, soft_ink
from engine.digits.symbols.pieces import ROW_HEIGHT

_DEPTH = 2 * ROW_HEIGHT
_WIDEST_ROW = 16 * ROW_HEIGHT
_MARGIN = 5
_PEN = 0.072  # finer than that of the generated data sets, since blur widens it
_STEADY = Hand(0.0, 0.12, 0.08, jitter=0.02, bend=0.03, pen=_PEN)
_REAL_SHARE = 0.4
_RULED = Hand(0.0, 0.02, 0.01, 0.05, 0.003, 0.003, 1.2 * _PEN)  # as a mouse or a printer writes
_STOCK = 500  # pictures of each kind; every use of one is resized anew


@dataclass(frozen=True)
class Stock:
    """Pictures of symbols in one script, from which rows are put together."""

    script: Script
    drawn: dict[str, list[Bytes]]  # by digit, or by the kind of mark
    real: LabelledDigits | None


@dataclass(frozen=True)
class Rows:
    strips: Floats  # rows × y × x of ink, as a picture of them would give it
    owners: Ints  # likewise: which of its row's symbols inked a pixel, from 1; else 0
    labels: list[list[int]]  # of each row's symbols


@dataclass(frozen=True)
class _Symbol:
    label: int
    ink: Bytes
    below: float  # its centre under the row's middle, in row heights


def make_stock(script: Script, real: LabelledDigits | None, random: np.random.Generator) -> Stock:
    from engine.digits.strokes.pen import write  # Numba is loaded only for training

    def drawn(styles: tuple[Style, ...], hand: Hand, count: int = _STOCK) -> list[Bytes]:
        shares = np.array([style.share for style in styles])
        counts = np.ceil(count * shares / shares.sum()).astype(int)
        written = [write(style, hand, n, random) for style, n in zip(styles, counts, strict=True)]
        return [bitmaps[index] for bitmaps in written for index in range(len(bitmaps))]

    # Quick hands lean and wander more than those that fill in a data set's forms.
    lean = 0.22 if script == "western" else 0.03
    hand = replace(HANDS[script], lean=lean, jitter=0.042, bend=0.06, pen=_PEN, pen_spread=0.3)
    more = symbols.EUROPEAN if script == "western" else ((),) * 10
    pictures = {str(d): drawn(STYLES[script][d] + more[d], hand, 2 * _STOCK) for d in range(10)}
    for digit, styles in enumerate(STYLES[script]):
        common = tuple(style for style in styles if style.name)
        neat = drawn(styles, HANDS[script]) + drawn(common, _RULED, _STOCK // 6)
        pictures[f"neat {digit}"] = neat
    pictures |= {
        "minus": drawn(symbols.MINUSES, _STEADY) + drawn(symbols.MINUSES, _RULED, _STOCK // 3),
        "point": drawn(symbols.POINTS, replace(_STEADY, pen=1.6 * _PEN)),
        "comma": drawn(symbols.COMMAS, _STEADY),
        "slash": drawn(symbols.SLASHES, _STEADY),
        "bracket": drawn(symbols.BRACKETS, _STEADY, _STOCK // 5),
        "other": drawn(symbols.OTHERS, replace(_STEADY, lean=0.08), 2 * _STOCK)
        + [_scribble(random) for _ in range(_STOCK // 2)],
    }
    return Stock(script, pictures, real)


def write_rows(stock: Stock, count: int, digits: int, random: np.random.Generator) -> Rows:
    """`count` rows of `digits` digits each. They share one camera, and one source of digits."""
    is_real = stock.real is not None and random.random() < _REAL_SHARE
    strips = np.zeros((count, _DEPTH, _WIDEST_ROW), np.uint8)
    owners = np.zeros(strips.shape, np.int8)
    labels, width = [], 0
    for strip, owner in zip(strips, owners, strict=True):
        row = _compose(stock, digits, is_real, random)
        width = max(width, _lay_out(row, strip, owner, random))
        labels.append([symbol.label for symbol in row])
    # Real digits have wide pens and some blur already, and a digit alone is usually sharp.
    most_blur = 1.4 if is_real or digits == 1 or stock.script == "persian" else 2.3
    blur = random.uniform(0.5, most_blur)
    return Rows(_photographed(strips[..., :width], blur, random), owners[..., :width], labels)


def _compose(
    stock: Stock, digits: int, is_real: bool, random: np.random.Generator
) -> list[_Symbol]:
    is_persian, uniform, chance = stock.script == "persian", random.uniform, random.random
    stretch = random.lognormal(-0.05, 0.15)

    def pick(kind: str) -> Bytes:
        return stock.drawn[kind][random.integers(len(stock.drawn[kind]))]

    def sized(ink: Bytes, size: float) -> Bytes:
        scale = ROW_HEIGHT * size / max(ink.shape[0], 0.7 * ink.shape[1])
        shape = max(round(ink.shape[1] * scale * stretch), 2), max(round(len(ink) * scale), 2)
        return np.asarray(Image.fromarray(ink).resize(shape, Image.Resampling.BILINEAR))

    is_neat = chance() < (0.7 if digits == 1 else 0.2)
    significant = random.integers(1, digits + 1) if chance() < 0.15 else digits  # then zeros

    def digit(place: int) -> _Symbol:
        size = min(random.lognormal(0, 0.13), 1.4) if digits > 1 else 1.0
        if chance() < (0.03 if digits > 1 else 0.15):
            return _Symbol(OTHER, sized(pick("other"), size), random.normal(0, 0.06))
        if is_real and stock.real and place < significant and chance() < 0.85:
            index = int(random.integers(len(stock.real)))
            value, ink = int(stock.real.labels[index]), _cropped(stock.real.bitmaps[index])
        else:
            value = int(random.integers(10)) if place < significant else 0
            ink = pick(f"neat {value}" if is_neat else str(value))
        if value == 0 and digits > 1 and is_persian:
            ink = pick("point") if chance() < 0.15 else ink
            size = min(len(ink) / ROW_HEIGHT, uniform(0.3, 0.65))
            return _Symbol(0, sized(ink, size), uniform(-0.15, 0.2 + size / 4))
        if digits > 1 and value == (5 if is_persian else 0):
            size *= uniform(0.6, 1.05)
        return _Symbol(value, sized(ink, size), random.normal(0, 0.07))

    def decimal_mark() -> _Symbol:
        if is_persian and chance() < 0.5:
            return _Symbol(POINT, pick("slash"), uniform(0.05, 0.4))
        if chance() < (0.8 if is_persian else 0.5):
            return _Symbol(POINT, _faded(pick("comma"), 0.6, random), uniform(0.35, 0.65))
        highest = 0.48 if is_persian else 0.08
        return _Symbol(POINT, _faded(pick("point"), 0.4, random), uniform(highest, 0.55))

    row = [digit(place) for place in range(digits)]
    if digits > 1 and chance() < 0.45:
        row.insert(int(random.integers(1, digits)), decimal_mark())
    if chance() < 0.2:
        place = int(random.integers(len(row))) if chance() < 0.3 else 0
        row.insert(place, _Symbol(MINUS, pick("minus"), uniform(-0.22, 0.18)))
    if digits > 1 and chance() < 0.03:
        row.insert(len(row) * (chance() < 0.5), _Symbol(STRAY, sized(pick("bracket"), 1.7), 0))
    while chance() < (0.1 if is_persian or is_neat else 0.22):
        row.insert(len(row) * (chance() < 0.6), _stray(random))
    if chance() < 0.1:
        speck = _faded(np.full((random.integers(1, 3),) * 2, 200, np.uint8), 0.5, random)
        row.insert(int(random.integers(len(row) + 1)), _Symbol(STRAY, speck, uniform(-0.8, 0.8)))
    return row


def _stray(random: np.random.Generator) -> _Symbol:
    """A cell's side, its corner or its floor, or a speck clear of the row's middle."""
    kind, pen = random.integers(5), int(random.integers(1, 4))
    length, side = int(random.integers(8, 30)), random.choice([-1, 1])
    if kind < 2:
        ink = np.zeros((random.integers(42, _DEPTH - 2), length if kind else pen), np.uint8)
        ink[:, :pen] = ink[:pen] = 255
        ink, below = ink[::side, :: random.choice([-1, 1])], random.uniform(-0.3, 0.3)
    else:
        shape = ((pen, length), (length // 2, pen), (pen + 1, pen + 1))[kind - 2]
        ink, below = np.full(shape, 255, np.uint8), side * random.uniform(0.55, 0.95)
    return _Symbol(STRAY, (ink * random.uniform(0.35, 1 if kind else 0.7)).astype(np.uint8), below)


def _scribble(random: np.random.Generator) -> Bytes:
    """A tangle, or an empty box of dots."""
    image = Image.new("L", (120, 120))
    pen = ImageDraw.Draw(image)
    if random.random() < 0.15:
        around = np.exp(2j * np.pi * np.linspace(0, 1, random.integers(16, 44)))
        around *= 52 / (around.real**8 + around.imag**8) ** (1 / 8)
        for dot in around[random.random(len(around)) < random.uniform(0.5, 1.2)]:
            pen.circle((60 + dot.real, 60 + dot.imag), random.uniform(3, 5), 255)
    else:
        time = np.linspace(0, random.uniform(12, 30), random.choice([9, 14, 90, 90]))[:, None]
        waves = sum(
            np.sin(random.uniform(0.4, 1.6, 2) * time + random.uniform(0, 7, 2)) for _ in "xy"
        )
        pen.line((60 + 27 * np.ravel(waves)).tolist(), 255, int(random.integers(5, 11)), "curve")
    return _cropped(np.asarray(image.reduce(4)))


def _lay_out(row: list[_Symbol], strip: Bytes, owner: Ints, random: np.random.Generator) -> int:
    """Slide each symbol up to the ink before it, to overhang or touch it. Returns the width."""
    spacing = random.choice([0.5, 2, 4, 7, 16], p=[0.1, 0.3, 0.3, 0.2, 0.1])
    reached, end = np.full(_DEPTH, -_WIDEST_ROW), _MARGIN
    left = last_width = 0
    for number, symbol in enumerate(row, start=1):
        ink = symbol.ink[:_DEPTH]
        height, width = ink.shape
        top = round(_DEPTH / 2 + symbol.below * ROW_HEIGHT - height / 2)
        top = min(max(top, 0), _DEPTH - height)
        solid, band = ink > ink.max() // 2, slice(top, top + height)
        is_inked = solid.any(axis=1)
        touching = (reached[band] - solid.argmax(axis=1))[is_inked].max()
        least = left + last_width - 0.35 * min(last_width, width + 6)
        gap = max(random.normal(spacing, 1 + spacing / 3), -2.5)
        if STRAY in (symbol.label, row[max(number - 2, 0)].label):
            gap += random.uniform(0, 14)
        elif row[max(number - 2, 0)].label == MINUS:
            gap += random.exponential(4)
        left = round(max(touching, least) + gap) if number > 1 else _MARGIN
        left, last_width = min(max(left, _MARGIN), _WIDEST_ROW - width - _MARGIN), width
        spot = band, slice(left, left + width)
        owner[spot][ink > np.maximum(strip[spot], ink.max() // 4)] = number
        np.maximum(strip[spot], ink, out=strip[spot])
        reached[band][is_inked] = (left + width - solid[:, ::-1].argmax(axis=1))[is_inked]
        end = max(end, left + width)
    return end + _MARGIN


def _photographed(strips: Bytes, blur: float, random: np.random.Generator) -> Floats:
    """Uneven pressure, blur and grain, and then the steps that find the ink in a picture."""
    count, depth, width = strips.shape

    def field(step: int) -> Floats:
        down, across = (smoothing(side, 0.6 * step)[:, ::step] for side in (depth, width))
        return (
            down
            @ random.standard_normal((count, down.shape[1], across.shape[1]), np.float32)
            @ across.T
        )

    pressed = strips * (1 + 0.13 * field(8))
    blurred = smoothing(depth, blur) @ pressed @ smoothing(width, blur)
    blurred /= blurred.max(axis=(1, 2), keepdims=True)
    blurred *= 1 + np.float32(0.035 * blur) * field(3)
    return soft_ink(pen_share(blurred.transpose(1, 2, 0), 2, 0.9)).transpose(2, 0, 1).copy()


def _faded(ink: Bytes, palest: float, random: np.random.Generator) -> Bytes:
    return (ink * min(random.uniform(palest, 1.3), 1)).astype(np.uint8)


def _cropped(ink: Bytes) -> Bytes:
    left, top, right, bottom = Image.fromarray(ink).getbbox() or (0, 0, 1, 1)
    return ink[top:bottom, left:right]
