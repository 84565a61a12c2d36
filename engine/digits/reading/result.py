"""What was read in a picture, and whether to trust it."""

import re
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.digits.strokes import Script
from engine.digits.symbols.labels import CHARACTERS, MINUS, MISCUT, NAMES, OTHER, STRAY
from engine.messages import message

Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels of the upright picture

# `python -m benchmarks.sureness` shows what other limits would give.
MIN_CONFIDENCE = 0.85
MIN_SCORE = 0.5
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


@dataclass(frozen=True, eq=False)
class Symbol:
    """One digit, sign or mark."""

    value: int  # a digit, or one of `engine.digits.symbols.labels`
    box: Box
    glyph: Bytes  # as given to the model
    point: Floats  # the model's description of it
    scores: Floats  # near 1 for its label and near 0 for the others
    confidence: float  # the share of all ways to read the row that agree on it

    @property
    def text(self) -> str:
        """In ASCII; nothing for what is no part of a number."""
        return CHARACTERS[self.value : self.value + 1]

    @property
    def ranking(self) -> Ints:
        """All labels by score, the highest first."""
        return np.argsort(-self.scores, kind="stable")

    @property
    def doubt(self) -> str:
        """Why this symbol is not sure, or nothing if it is."""
        if self.value == OTHER:
            return message("some writing is no part of a number, and was left out")
        if self.confidence < MIN_CONFIDENCE:
            if self.value == STRAY:
                return message("a mark that may be writing was left out")
            rival = next(label for label in self.ranking if label != self.value)
            if rival == MISCUT:
                return message("it is unclear where one symbol ends and the next begins")
            return message(
                "it is a close call between {first} and {second}",
                first=NAMES[self.value],
                second=NAMES[rival],
            )
        if self.value < MINUS and self.scores[self.value] < MIN_SCORE:
            return message(
                "it is unlike what the model has seen of {digit}", digit=NAMES[self.value]
            )
        return ""


@dataclass(frozen=True)
class Number:
    """Symbols that stand together, with the marks among them that were left out."""

    symbols: tuple[Symbol, ...]

    @property
    def text(self) -> str:
        return "".join(symbol.text for symbol in self.symbols)

    @property
    def box(self) -> Box:
        boxes = np.array([symbol.box for symbol in self.symbols if symbol.text])
        (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
        return int(left), int(top), int(right), int(bottom)

    @property
    def doubt(self) -> str:
        odd = (
            ""
            if _NUMBER.fullmatch(self.text)
            else message("{text} is not written as numbers are", text=self.text)
        )
        return next(filter(None, (symbol.doubt for symbol in self.symbols)), odd)


@dataclass(frozen=True)
class Reading:
    """What was read in one picture."""

    numbers: tuple[tuple[Number, ...], ...]  # by row
    symbols: tuple[Symbol, ...]  # all, in reading order, with those that are in no number
    script: Script | None  # None without a digit
    doubt: str  # why the answer is not sure, if it is not
    size: tuple[int, int]  # the upright picture's width and height
    preview: Bytes  # the picture, small
    ink: Bytes  # what was left of it without paper, shade and printed lines
    unread: tuple[Box, ...] = ()  # brackets, and writing outside the rows
    alternative: "Reading | None" = None  # in the other script, where that is a good reading too

    @property
    def rows(self) -> list[list[str]]:
        """The numbers of each row, in ASCII."""
        return [[number.text for number in row] for row in self.numbers]

    @property
    def text(self) -> str:
        """ASCII digits, "-" and ".", without spaces, and with a newline between rows."""
        return "\n".join("".join(row) for row in self.rows)

    @property
    def digits(self) -> tuple[Symbol, ...]:
        return tuple(symbol for symbol in self.symbols if symbol.value < MINUS)

    @property
    def left_out(self) -> tuple[Box, ...]:
        """Where there are marks that `text` does not hold."""
        read = {s for row in self.numbers for number in row for s in number.symbols if s.text}
        return (*(symbol.box for symbol in self.symbols if symbol not in read), *self.unread)

    @property
    def sure(self) -> bool:
        return bool(self.numbers) and not self.doubt

    @property
    def verdict(self) -> str:
        """One of "sure", "not sure" and "no ink"."""
        return "sure" if self.sure else "not sure" if self.doubt else "no ink"

    def without_pictures(self) -> "Reading":
        """Small enough to keep for thousands of files."""
        nothing = np.zeros((0, 0), np.uint8)
        other = self.alternative and self.alternative.without_pictures()
        return replace(self, preview=nothing, ink=nothing, alternative=other)
