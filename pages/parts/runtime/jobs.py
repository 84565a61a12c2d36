"""Engine calls made for pages: computed once for all visitors, with progress, and stoppable.

Streamlit's caches will not do: their keys only sample large arrays, they count entries rather
than bytes, and work inside them can neither show progress nor be interrupted.
"""

import gc
import inspect
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, cast

import streamlit as st

from engine.digest import digest
from engine.messages import message
from engine.progress import Progress
from engine.single_flight import SingleFlight
from pages.parts.language import translate
from pages.parts.runtime.memo import Memo, size_of

Result = TypeVar("Result")

RESULT_MEGABYTES = 250
WORKING_MEGABYTES = 500
BUSY_NOTE = message("The server was doing other work meanwhile, so these times are too long.")
_STARTING = message("Starting")
_QUIET_SECONDS = 0.3  # quicker work shows no bar
_POLL_SECONDS = 0.1
_ENTRY_BYTES = 4096
_LARGE_FILE_BYTES, _LARGE_RESULT_BYTES = 50 * 10**6, 10**7


class _Closing(BaseException):
    """Raised into work when the server stops. Not an Exception, so nothing on the way hides it."""


@dataclass(eq=False)
class _Job:
    megabytes: float
    disturbed: bool = False
    result: object = None


@dataclass
class Background:
    """Work that goes on whatever the visitor does meanwhile."""

    outcome: Future[object] = field(default_factory=Future)
    share: float = 0.0
    message: str = _STARTING


_lock = threading.Condition()
_closing = threading.Event()
# The grace lets the rerun that replaces a waiting page pick the same job up again.
_flight = SingleFlight(grace_seconds=0.25)
_running: set[_Job] = set()
_previews: dict[str, object] = {}  # of running jobs, by key
_finished: Memo[_Job] = Memo(RESULT_MEGABYTES * 10**6)


def compute(
    function: Callable[..., Result], *args: Any, megabytes: float = 0, **kwargs: Any
) -> Result:
    """`function(*args, **kwargs)`, shared between visitors, so treat the result as read-only.

    The function is a module-level one that does not call Streamlit, and the arguments are what
    `engine.digest` can hash. If it has a `progress` parameter, that drives a bar, and stops the
    work once no page waits for it. `megabytes` is its working memory where that is large; such
    jobs take turns, so that many at once cannot exhaust the machine.
    """
    return timed(function, *args, megabytes=megabytes, **kwargs)[0]


def watch(
    draw: Callable[[Any], None] | None,
    function: Callable[..., Result],
    *args: Any,
    megabytes: float = 0,
) -> Result:
    """As `compute`, for a function that hands partial results to its `preview` parameter.

    While the page waits, `draw` gets the latest of them ten times a second.
    """
    return cast(
        Result, _wait(_key(function, args, {}), megabytes, partial(function, *args), draw).result
    )


def timed(
    function: Callable[..., Result],
    *args: Any,
    megabytes: float = 0,
    fresh: float = 0,
    **kwargs: Any,
) -> tuple[Result, bool]:
    """As `compute`, for work that times itself: also whether other work overlapped it.

    A new value of `fresh` measures again.
    """
    key = _key(function, args, kwargs, fresh)
    job = _wait(key, megabytes, partial(function, *args, **kwargs))
    return cast(Result, job.result), job.disturbed


def is_ready(function: Callable[..., object], *args: Any, **kwargs: Any) -> bool:
    """Whether `compute` would answer at once."""
    return _recall(_key(function, args, kwargs)) is not None


def start(function: Callable[..., object], *args: Any) -> Background:
    """Run to the end, outside any page. Calls that overlap share the work, but none is cached."""
    background = Background()

    def note(share: float, words: str) -> None:
        background.share, background.message = share, words

    def wait() -> None:
        work = partial(_execute, _Job(0), partial(function, *args))
        try:
            background.outcome.set_result(_flight.run(("start", function, args), work, note).result)
        except BaseException as error:
            background.outcome.set_exception(error)

    threading.Thread(target=wait, daemon=True).start()
    return background


def make_room(file_bytes: int) -> None:
    """Before a large file is received or read, let go of large results and of replaced files."""
    if file_bytes > _LARGE_FILE_BYTES:
        with _lock:
            _finished.forget_larger(_LARGE_RESULT_BYTES)
        gc.collect()


def stop_all() -> None:
    _closing.set()


def _key(function: Callable[..., object], args: object, kwargs: object, fresh: float = 0) -> str:
    code = inspect.unwrap(function).__code__  # page scripts all share one module name
    return digest(code.co_filename, code.co_qualname, args, kwargs, fresh)


def _wait(
    key: str, megabytes: float, call: partial[Any], draw: Callable[[Any], None] | None = None
) -> _Job:
    with _progress_bar() as bar:

        def show(share: float, words: str) -> None:
            if draw and (latest := _previews.get(key)) is not None:
                draw(latest)
            bar(share, words)

        try:
            return _recall(key) or _flight.run(key, partial(_run, key, megabytes, call), show)
        except _Closing:
            st.stop()


def _recall(key: str) -> _Job | None:
    with _lock:
        return _finished.get(key)


def _run(key: str, megabytes: float, call: partial[Any], report: Progress) -> _Job:
    if job := _recall(key):  # it was finished just after its caller looked
        return job
    if "preview" in inspect.signature(call.func).parameters:
        call = partial(call, preview=partial(_previews.__setitem__, key))
    try:
        job = _execute(_Job(megabytes), call, report)
    finally:
        _previews.pop(key, None)
    size = _ENTRY_BYTES + size_of(job.result)
    with _lock:
        _finished.put(key, job, size)
    return job


def _execute(job: _Job, call: partial[Any], report: Progress) -> _Job:
    def progress(share: float, words: str) -> None:
        if _closing.is_set():
            raise _Closing
        report(share, words)

    reports = "progress" in inspect.signature(call.func).parameters
    with _turn(job, progress):
        job.result = call(progress=progress) if reports else call()
    return job


@contextmanager
def _turn(job: _Job, progress: Progress) -> Iterator[None]:
    with _lock:
        while job.megabytes and _would_overfill(job):
            progress(0, message("Waiting for other large jobs to finish"))
            _lock.wait(_POLL_SECONDS)
        progress(0, message("Computing"))
        _running.add(job)
        if len(_running) > 1:
            for overlapping in _running:
                overlapping.disturbed = True
    try:
        yield
    finally:
        with _lock:
            _running.discard(job)
            _lock.notify_all()


def _would_overfill(job: _Job) -> bool:
    in_use = sum(other.megabytes for other in _running)
    return in_use > 0 and in_use + job.megabytes > WORKING_MEGABYTES


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    # The slot is there with or without a bar: charts that shift position are drawn from scratch.
    slot, due, drawn = st.empty(), time.monotonic() + _QUIET_SECONDS, False

    def draw(share: float, words: str) -> None:
        nonlocal drawn
        if time.monotonic() > due:
            drawn = True
            # Each call to Streamlit is also where a rerun interrupts this page.
            slot.progress(min(max(float(share), 0.0), 1.0), text=f"{translate(words)}…")

    try:
        yield draw
    finally:
        if drawn:
            slot.empty()
