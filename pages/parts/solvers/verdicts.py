"""Who won, by the clock and by iterations, and each solver's figures."""

import streamlit as st

from engine.digits.paper.solver_race import TIMINGS, Race
from engine.messages import joined, message
from engine.nmf import METHODS
from pages.parts.language import say, translate
from pages.parts.ui import listing


def show(race: Race, busy: bool) -> None:
    columns = st.columns(3)
    fastest, fewest = race.fastest, race.fewest_iterations
    seconds = _milliseconds(race.seconds_to_finish(fastest[0]))
    is_clear = len(fastest) == 1
    detail = say("in {time} ms", time=seconds) if is_clear else _labels(fastest)
    columns[0].metric(
        say("First to the finish"),
        _labels(fastest) if is_clear else say("Too close to call"),
        delta_description=say("{words} (server busy)", words=detail) if busy else detail,
    )
    columns[1].metric(
        say("Fewest iterations to the finish"),
        _labels(fewest) if len(fewest) < 3 else say("A tie of {count}", count=len(fewest)),
        delta_description=say(
            "at iteration {iteration}", iteration=race.iterations_to_finish(fewest[0])
        ),
    )
    columns[2].metric(
        say("The finish"),
        say("{error:.2%} error", error=race.finish),
        delta_description=say("just above the lowest reached"),
    )


def table(race: Race) -> None:
    rows = [_figures(race, name) for name in race.runs]
    listing.table(
        [
            translate(joined([METHODS[name].label, METHODS[name].title], message(", ")))
            for name in race.runs
        ],
        {head: [row[head] for row in rows] for head in rows[0]},
        say("Solver"),
    )
    st.caption(
        say(
            "A time is the median of up to {runs} runs, with their range; a solver far behind "
            "is timed once. A win needs a lead of a quarter and no overlap of the ranges. "
            "The multiplications to the finish are estimated from the sizes and the "
            "iterations, so a busy machine cannot change them. ANLS and BPP are Kim and "
            "Park's. The error of ALS can rise, so it keeps its best iterate.",
            runs=TIMINGS,
        )
    )


def _figures(race: Race, name: str) -> dict[str, str]:
    run, work = race.runs[name], race.multiplications_to_finish(name)
    iterations = time = multiplications = say("never")
    if work is not None:
        timings = race.timings[name]
        median = _milliseconds(race.seconds_to_finish(name))
        low, high = _milliseconds(min(timings)), _milliseconds(max(timings))
        time = (
            say("{time} ms ({low} to {high})", time=median, low=low, high=high)
            if len(timings) > 1
            else say("{time} ms (once)", time=median)
        )
        iterations = str(race.iterations_to_finish(name))
        millions = f"{work / 1e6:,.{0 if work > 1e7 else 2}f}"
        multiplications = say("{count} million", count=millions)
    return {
        say("Time to the finish"): time,
        say("Iterations to the finish"): iterations,
        say("Multiplications"): multiplications,
        say("Lowest error"): f"{run.error:.2%}",
        say("Why it stopped"): translate(run.stop_reason.explanation).partition(":")[0],
    }


def _labels(methods: list[str]) -> str:
    *others, last = (METHODS[name].label for name in METHODS if name in methods)
    listed = joined(others, message(", "))
    return say("{others} and {last}", others=listed, last=last) if others else last


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}"
