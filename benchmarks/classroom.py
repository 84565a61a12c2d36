"""Thirty visitors on loopback, changing settings and uploading, under Numba's workqueue."""

import io
import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from PIL import Image, ImageDraw

from benchmarks.harness import Row
from engine.digits.examples import written
from engine.digits.reading.ink.pad import draw_strokes
from tests.browser.driving import serve
from tests.browser.visitor import Visitor
from tests.digits.picture_folders import photograph, zipped
from tests.digits.scenes import saved

VISITORS = 30
SECONDS = 180
THINKING_SECONDS = (1, 5)
ACTIONS_A_PAGE = 5


def photo(rng, size=(4000, 3000)):
    image = Image.new("RGB", size, (225, 220, 210))
    x, y = rng.randrange(500, 2500), rng.randrange(500, 1800)
    ImageDraw.Draw(image).line([(x, y), (x + 250, y + 700), (x + 500, y)], fill="navy", width=45)
    file = io.BytesIO()
    image.save(file, "JPEG")
    return file.getvalue()


def table(rng, rows=5000):
    file = io.BytesIO()
    values = np.random.default_rng(rng.getrandbits(32)).random((rows, 5))
    np.savetxt(file, values, "%.5f", ",", header="a,b,c,d,y", comments="")
    return file.getvalue()


def page(rng, rows=4):
    lines = [draw_strokes(written(str(rng.randrange(100, 1000)), "persian")) for _ in range(rows)]
    return saved(Image.fromarray(np.vstack(lines)))


def picture_set(rng):
    first = rng.getrandbits(20)
    return zipped({f"{c}/{n}.png": photograph(first + c, n) for c in range(5) for n in range(8)})


def matrix(rng):
    file, random = io.BytesIO(), np.random.default_rng(rng.getrandbits(32))
    np.save(
        file, random.random((300, 4)) @ random.random((4, 40)) + 0.05 * random.random((300, 40))
    )
    return file.getvalue()


def noise(visitor, rng):
    return visitor.slide("noise", rng.randrange(1, 50) / 10)


def rank(visitor, rng):
    return visitor.slide("k", rng.randint(1, 60))


ACTIVITIES = {
    "noise on /fit": ("/fit", noise),
    "noise on /race": ("/race", noise),
    "k on /basis": ("/basis?draw={seed}", rank),
    "a 12-megapixel photo": ("/read", lambda visitor, rng: visitor.upload("a.jpg", photo(rng))),
    "a page of numbers": ("/read", lambda visitor, rng: visitor.upload("a.png", page(rng))),
    "a set of 40 pictures": (
        "/basis?pictures=own",
        lambda visitor, rng: visitor.upload("a.zip", picture_set(rng)),
    ),
    "a 300 × 40 matrix": (
        "/factor?matrix=upload",
        lambda visitor, rng: visitor.upload("a.npy", matrix(rng)),
    ),
    "noise on a logistic curve": ("/fit?model=curve&shape=logistic", noise),
    "a 5,000-row table": (
        "/fit?source=Upload",
        lambda visitor, rng: visitor.upload("a.csv", table(rng)),
    ),
}
# One visitor asks for nothing but heavy work.
HEAVY = {
    "heavy: k on the whole set": ("/basis?sample=Whole&draw={seed}", rank),
    "heavy: a million rows": ("/fit?rows=1000000&features=12", noise),
}


def attend(url, number, deadline, waits):
    rng, problems = random.Random(number), []
    while time.monotonic() < deadline:
        name, (link, act) = rng.choice(list((ACTIVITIES if number else HEAVY).items()))
        with Visitor(url, link.format(seed=number)) as visitor:
            visitor.run()
            for _ in range(ACTIONS_A_PAGE):
                time.sleep(rng.uniform(*THINKING_SECONDS) if number else 0)
                waits[name].append(act(visitor, rng))
            problems += visitor.problems
    return problems


def processor_seconds(server, pool, link, visitors):
    def ask(_):
        with Visitor(server.url, link) as visitor:
            visitor.run()

    process = psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    list(pool.map(ask, range(visitors)))
    return sum(process.cpu_times()[:2]) - before


def run():
    with serve(NUMBA_THREADING_LAYER="workqueue") as server, ThreadPoolExecutor(VISITORS) as pool:
        for link in ("/read", "/basis"):
            processor_seconds(server, pool, link, 1)
        alone = processor_seconds(server, pool, "/basis?sample=Whole&k=60&draw=101", 1)
        together = processor_seconds(server, pool, "/basis?sample=Whole&k=60&draw=102", VISITORS)
        figure = f"{together:.1f} s of processor time; one visitor alone, {alone:.1f} s"
        yield Row(
            f"{VISITORS} identical requests, k = 60 on the whole set", "server", figure=figure
        )

        waits, memory = defaultdict(list), []
        deadline = time.monotonic() + SECONDS
        visits = [pool.submit(attend, server.url, n, deadline, waits) for n in range(VISITORS)]
        while not all(visit.done() for visit in visits):
            memory.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
            time.sleep(0.1)
        problems = [problem for visit in visits for problem in visit.result()]
        tracebacks = server.log.read_text().count("Traceback")

    for name, seconds in sorted(waits.items()):
        figure = f"95% within {np.quantile(seconds, 0.95):.2f} s; {len(seconds)} times"
        yield Row(f"In class: {name}", "server", float(np.median(seconds)), figure=figure)
    yield Row(
        "In class: errors",
        "server",
        figure=f"{len(problems)} shown, {tracebacks} logged {set(problems) or ''}",
    )
    thirds = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(memory, 3))
    yield Row(
        "In class: memory", "server", figure=f"peak {max(memory):.0f} MB; by thirds {thirds} MB"
    )
