import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine import InputError
from engine.single_flight import SingleFlight

TIMEOUT = 20


class Left(Exception):
    pass


def leave(share, message):
    if message == "Building":
        raise Left


class Work:
    """Reports until it is released, and counts its starts and ends."""

    def __init__(self):
        self.starts = self.ends = 0
        self.release, self.finished = threading.Event(), threading.Event()

    def __call__(self, progress):
        self.starts += 1
        try:
            deadline = time.monotonic() + TIMEOUT
            while not self.release.wait(0.01) and time.monotonic() < deadline:
                progress(0.5, "Building")
            self.finished.set()
            return object()
        finally:
            self.ends += 1

    def release_on_report(self, share, message):
        if (share, message) == (0.5, "Building"):
            self.release.set()


def waiting_caller(pool, flight, work):
    heard = threading.Event()
    future = pool.submit(flight.run, "key", work, lambda *_: heard.set())
    assert heard.wait(TIMEOUT)
    return future


def test_callers_share_one_run_and_see_its_progress():
    flight, work = SingleFlight(), Work()
    with ThreadPoolExecutor() as pool:
        first = waiting_caller(pool, flight, work)
        assert flight.run("other key", lambda progress: 7) == 7
        assert flight.run("key", work, work.release_on_report) is first.result()
    assert work.starts == 1 and work.release.is_set()


def test_work_goes_on_while_another_caller_waits():
    flight, work = SingleFlight(), Work()
    with ThreadPoolExecutor() as pool:
        staying = waiting_caller(pool, flight, work)
        with pytest.raises(Left):
            flight.run("key", work, leave)
        work.release.set()
        assert staying.result() and work.starts == 1


def test_work_has_stopped_when_its_last_caller_has_left_and_can_start_again():
    flight, work = SingleFlight(), Work()
    with pytest.raises(Left):
        flight.run("key", work, leave)
    assert work.ends == 1 and not work.finished.is_set()
    assert flight.run("key", work, work.release_on_report) and work.starts == 2


def test_within_its_grace_work_is_taken_up_again():
    flight, work = SingleFlight(math.inf), Work()
    with pytest.raises(Left):
        flight.run("key", work, leave)
    assert flight.run("key", work, work.release_on_report) and work.starts == 1


def test_a_caller_that_joins_work_as_it_stops_starts_it_afresh():
    flight, work = SingleFlight(1e-9), Work()
    stopping, joined = threading.Event(), threading.Event()

    def slow_to_stop(progress):
        try:
            work(progress)
        finally:
            stopping.set()
            joined.wait(TIMEOUT)

    with pytest.raises(Left):
        flight.run("key", slow_to_stop, leave)
    assert stopping.wait(TIMEOUT)
    assert flight.run("key", lambda progress: 7, lambda *_: joined.set()) == 7


def test_an_error_reaches_the_caller_and_is_not_remembered():
    def fail(progress):
        raise InputError("Bad.")

    flight = SingleFlight()
    with pytest.raises(InputError, match="Bad"):
        flight.run("key", fail)
    assert flight.run("key", lambda progress: 7) == 7
