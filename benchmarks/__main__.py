"""`python -m benchmarks [AREA...]` prints a Markdown table an area. Run it on a quiet machine."""

import argparse
import multiprocessing
import time

import psutil

from benchmarks.harness import report

AREAS = (
    "regression",
    "tables",
    "nnls",
    "nmf",
    "factor",
    "pictures",
    "best_model",
    "reading",
    "screens",
    "classroom",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "areas", nargs="*", metavar="AREA", help=f"{', '.join(AREAS)}; default: all"
    )
    failed = False
    for area in parser.parse_args().areas or AREAS:
        # A process of its own, so that one area's memory and warm caches do not reach the next.
        process = multiprocessing.get_context("spawn").Process(target=report, args=(area,))
        process.start()
        watched, peak = psutil.Process(process.pid), 0
        while process.is_alive():
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.05)
        print(
            f"\nPeak memory of the benchmark's own process, peers included: {peak / 1e6:.0f} MB",
            flush=True,
        )
        failed |= process.exitcode != 0
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
