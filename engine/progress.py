"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

# Called with the share done (0 to 1) and a few words, perhaps from a worker thread.
# A caller stops the work by raising from it, so long loops call it often.
Progress = Callable[[float, str], None]


def silent(share: float, message: str) -> None:
    """The default: report to nobody."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Return a callback that maps a sub-task's 0 to 1 onto `start` to `end` of `progress`."""
    return lambda share, message: progress(start + share * (end - start), message)
