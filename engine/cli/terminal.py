"""What the verbs share: errors, JSON and a progress bar."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from engine.progress import Progress, silent

BAD_INPUT = 2
INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE
_BAR_WIDTH = 24
_CLEAR_LINE = "\r\x1b[K"


def printable(text: str) -> str:
    """Users' text on one line, with no control characters for the terminal to obey."""
    return "".join(c if c.isprintable() or c == "\u200c" else " " for c in text)


def complain(problem: object) -> None:
    with suppress(OSError):  # the exit status still tells
        print(f"lsqlab: {printable(str(problem))}", file=sys.stderr)


def drop_unwritable_output() -> None:
    """Discard what a stream cannot take, or Python would try again at exit and fail aloud."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_json(report: object) -> None:
    print(json.dumps(report, allow_nan=False))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, only when that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return

    def draw(share: float, message: str) -> None:
        bar = "#" * round(share * _BAR_WIDTH)
        print(f"{_CLEAR_LINE}[{bar:{_BAR_WIDTH}}] {message}", end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        clear_bar()


def clear_bar() -> None:
    if sys.stderr.isatty():
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
