"""Computing once for all who ask at the same time, with progress that each of them sees."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from engine.messages import message
from engine.progress import Progress, silent

Result = TypeVar("Result")

_POLL_SECONDS = 0.1


class _Abandoned(BaseException):
    """Raised into work that nobody waits for. Not an Exception, so nothing on the way hides it."""


@dataclass
class _Call:
    outcome: Future[Any] = field(default_factory=Future)
    status: tuple[float, str] = (0.0, message("Computing"))
    waiters: int = 0
    last_wanted: float = 0.0


class SingleFlight:
    """Runs one computation a key at a time, on a thread of its own. It stores no results.

    Parameters
    ----------
    grace_seconds
        How long work goes on after its last caller has left, so that another can take it up.
        With infinity it always runs to its end. With 0, that caller waits for it to stop.
    """

    def __init__(self, grace_seconds: float = 0.0) -> None:
        self._grace_seconds = grace_seconds
        self._lock = threading.Lock()
        self._calls: dict[Hashable, _Call] = {}

    def run(
        self, key: Hashable, work: Callable[[Progress], Result], progress: Progress = silent
    ) -> Result:
        """Start `work`, or join the work that is running under `key`, and wait for it.

        Parameters
        ----------
        key
            Equal keys must mean equal work.
        work
            Takes the callback to report to, which stops it once it is abandoned.
        progress
            Given the latest report ten times a second, on the caller's own thread. Raising from
            it ends this caller's wait only.

        Returns
        -------
        What `work` returns, as one object for all its callers. What it raises, they all raise.
        """
        while True:
            call = self._join(key, work)
            try:
                while not wait([call.outcome], _POLL_SECONDS).done:
                    progress(*call.status)
            finally:
                self._leave(call)
            if not isinstance(call.outcome.exception(), _Abandoned):  # else it was joined too late
                return cast(Result, call.outcome.result())

    def _join(self, key: Hashable, work: Callable[[Progress], object]) -> _Call:
        with self._lock:
            call = self._calls.get(key) or _Call()
            call.waiters += 1
            if key not in self._calls:
                threading.Thread(target=self._execute, args=(key, call, work), daemon=True).start()
                self._calls[key] = call
        return call

    def _leave(self, call: _Call) -> None:
        with self._lock:
            call.last_wanted = time.monotonic()
            call.waiters -= 1
        # An interrupted command must not exit while compiled code is still running.
        while not (self._grace_seconds or call.waiters or call.outcome.done()):
            wait([call.outcome], _POLL_SECONDS)

    def _execute(self, key: Hashable, call: _Call, work: Callable[[Progress], object]) -> None:
        def report(share: float, words: str) -> None:
            if not call.waiters and time.monotonic() - call.last_wanted >= self._grace_seconds:
                raise _Abandoned
            call.status = share, words or call.status[1]

        try:
            try:
                result = work(report)
            finally:
                with self._lock:
                    del self._calls[key]
        except _Abandoned:
            call.outcome.set_exception(_Abandoned())  # its traceback would hold the work's arrays
        except BaseException as error:
            call.outcome.set_exception(error)
        else:
            call.outcome.set_result(result)
