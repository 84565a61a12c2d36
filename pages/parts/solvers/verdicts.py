"""Who won, by the clock and by iterations, and each solver's figures."""

import streamlit as st

from engine.digits.paper.solver_race import TIMINGS, Race
from engine.nmf import METHODS
from pages.parts.ui import listing


def show(race: Race, busy: bool) -> None:
    columns = st.columns(3)
    fastest, fewest = race.fastest, race.fewest_iterations
    seconds = _milliseconds(race.seconds_to_finish(fastest[0]))
    is_clear = len(fastest) == 1
    columns[0].metric(
        "First to the finish",
        _labels(fastest) if is_clear else "Too close to call",
        delta_description=(f"in {seconds} ms" if is_clear else _labels(fastest))
        + " (server busy)" * busy,
    )
    columns[1].metric(
        "Fewest iterations to the finish",
        _labels(fewest) if len(fewest) < 3 else f"A tie of {len(fewest)}",
        delta_description=f"at iteration {race.iterations_to_finish(fewest[0])}",
    )
    columns[2].metric(
        "The finish",
        f"{race.finish:.2%} error",
        delta_description="just above the lowest reached",
    )


def table(race: Race) -> None:
    rows = [_figures(race, name) for name in race.runs]
    listing.table(
        [f"{METHODS[name].label}, {METHODS[name].title}" for name in race.runs],
        {head: [row[head] for row in rows] for head in rows[0]},
        "Solver",
    )
    st.caption(
        f"A time is the median of up to {TIMINGS} runs, with their range; a solver far behind is "
        "timed once. A win needs a lead of a quarter and no overlap of the ranges. The "
        "multiplications to the finish are estimated from the sizes and the iterations, so a busy "
        "machine cannot change them. "
        "ANLS and BPP are Kim and Park's. The error of ALS can rise, so it keeps its best iterate."
    )


def _figures(race: Race, name: str) -> dict[str, str]:
    run, work = race.runs[name], race.multiplications_to_finish(name)
    iterations = time = multiplications = "never"
    if work is not None:
        timings = race.timings[name]
        spread = f"{_milliseconds(min(timings))} to {_milliseconds(max(timings))}"
        time = f"{_milliseconds(race.seconds_to_finish(name))} ms"
        time += f" ({spread if len(timings) > 1 else 'once'})"
        iterations = str(race.iterations_to_finish(name))
        multiplications = f"{work / 1e6:,.{0 if work > 1e7 else 2}f} million"
    return {
        "Time to the finish": time,
        "Iterations to the finish": iterations,
        "Multiplications": multiplications,
        "Lowest error": f"{run.error:.2%}",
        "Why it stopped": run.stop_reason.explanation.partition(":")[0],
    }


def _labels(methods: list[str]) -> str:
    *others, last = (METHODS[name].label for name in METHODS if name in methods)
    return f"{', '.join(others)} and {last}" if others else last


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}"
