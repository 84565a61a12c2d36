import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from engine import InputError
from pages.parts.runtime import jobs
from pages.parts.runtime.memo import Memo, size_of
from pages.parts.ui import listing, tex, text

PATIENCE = 30


def test_identical_requests_are_computed_once():
    calls, together = [], threading.Barrier(8)

    def square(number):
        calls.append(number)
        return number**2

    def visitor(_):
        together.wait()
        return jobs.compute(square, 7)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(visitor, range(8))) == [49] * 8
    assert calls == [7]


def test_a_waiting_page_draws_the_partial_results():
    drawn = threading.Event()

    def slow(preview):
        preview("half")
        return drawn.wait(PATIENCE)

    assert jobs.watch(lambda latest: latest == "half" and drawn.set(), slow)
    assert not jobs._previews


def test_failures_reach_the_page_and_are_not_kept():
    attempts = itertools.count()

    def flaky():
        if next(attempts) == 0:
            raise InputError("not yet")
        return "done"

    with pytest.raises(InputError, match="not yet"):
        jobs.compute(flaky)
    assert jobs.compute(flaky) == "done"


def test_work_stops_when_its_page_is_rerun(monkeypatch):
    stopped = threading.Event()

    def endless(progress):
        try:
            while not stopped.wait(0.01):
                progress(0.5, "Going")
        finally:
            stopped.set()

    def rerun(*args, **kwargs):
        raise InterruptedError

    monkeypatch.setattr(jobs.st, "empty", lambda: SimpleNamespace(progress=rerun, empty=tuple))
    with pytest.raises(InterruptedError):
        jobs.compute(endless)
    assert stopped.wait(PATIENCE)


def test_large_jobs_take_turns_while_small_ones_pass_and_know_the_server_was_busy():
    started, release, order = threading.Event(), threading.Event(), []

    def work(name):
        order.append(name)
        if name == "first":
            started.set()
            release.wait(PATIENCE)

    with ThreadPoolExecutor(2) as pool:
        pool.submit(jobs.compute, work, "first", megabytes=jobs.WORKING_MEGABYTES)
        started.wait(PATIENCE)
        pool.submit(jobs.compute, work, "second", megabytes=1)
        assert jobs.timed(work, "small") == (None, True)
        assert order == ["first", "small"]
        release.set()
    assert order[-1] == "second"
    assert jobs.timed(work, "alone") == (None, False)


def test_the_memo_drops_the_least_recently_used():
    memo = Memo(max_bytes=25)
    for key in "ab":
        memo.put(key, key, 10)
    memo.get("a")
    memo.put("c", "c", 10)
    assert [memo.get(key) for key in "abc"] == ["a", None, "c"]


def test_the_memo_stretches_for_a_large_pair_and_shrinks_again():
    memo = Memo(max_bytes=25)
    for key, size in (("table", 100), ("selection", 100), ("fit", 1)):
        memo.put(key, key, size)
    assert memo.get("table") and memo.get("selection")
    for key in range(200):
        memo.put(str(key), key, 1)
    assert memo.held_bytes == 25


def test_a_view_counts_what_it_keeps_alive_once():
    array = np.zeros(100_000)
    assert array.nbytes <= size_of({"views": [array[:1], array[1:2]]}) < array.nbytes + 1000


def test_large_values_are_written_out_and_names_cannot_be_tex():
    assert [listing.figure(value) for value in (1172603.4, 0.5, 3e20)] == [
        "1,172,603",
        "0.5",
        "3e+20",
    ]
    assert [tex.number(value, 3) for value in (1172603.4, 2e-7)] == [
        "1{,}170{,}000",
        r"2 \times 10^{-7}",
    ]
    assert tex.name("$$\n\\a_b") == r"\text{\char36{}\char36{} \char92{}a\char95{}b}"


def test_users_text_is_disarmed():
    assert text.literal("a`\n![x](y)") == "`a' ![x](y)`"
    assert "<" not in text.chart_label("<a href='x'>") and "%{" not in text.chart_label("%{x}")
