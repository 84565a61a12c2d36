"""What a run of ink can be. The digits are 0 to 9, and these follow them."""

from engine.messages import message

MINUS = 10
POINT = 11  # any decimal mark
STRAY = 12  # no writing: a speck, or what is left of a printed line
OTHER = 13  # writing, but no part of a number: a letter or a scribble
MISCUT = 14  # part of a symbol, or parts of two
LABELS = 15

CHARACTERS = "0123456789-."
NAMES = (
    *"0123456789",
    message("a minus"),
    message("a decimal mark"),
    message("a stray mark"),
    message("no digit"),
    message("a wrong cut"),
)
