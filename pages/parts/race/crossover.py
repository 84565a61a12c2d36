"""Which should I use? Both methods timed on this machine as the problem grows."""

import streamlit as st

from engine.messages import plural_message
from engine.regression import (
    CROSSOVER_MEGABYTES,
    FIXED_FEATURES,
    FIXED_ROWS,
    TUTORIAL_ROWS,
    Sweep,
    Timing,
    measure_crossover,
)
from pages.parts.language import say, say_plural
from pages.parts.race import settings
from pages.parts.race.scoreboard import DESCENT_COLOUR, EXACT_COLOUR, duration
from pages.parts.runtime import jobs
from pages.parts.ui import charts, controls, listing, tex
from pages.parts.ui.heading import Heading


def show(heading: Heading) -> None:
    summary, pictures = st.container(), st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        tolerance = settings.TOLERANCES[controls.segments(settings.ACCURACY)]
        correlation = settings.CORRELATIONS[controls.segments(settings.CORRELATION)]
        budget = controls.steps(settings.BUDGET)
        fresh = controls.repeat(say("Measure again"))
    st.caption(
        say(
            "The data is random, not the table in the sidebar. Both methods run in their bare "
            "textbook form, on one core, three to five times each; the bars span those runs. "
            "Descent is batch descent, and never forms XᵀX. The normal equation does more "
            "operations a second, since a product of matrices reuses the numbers that it has "
            "fetched. Where features are more strongly correlated, as in most real tables, "
            "descent needs many more steps."
        )
    )
    with summary:
        arguments = budget, tolerance, correlation
        result, _ = jobs.timed(
            measure_crossover, *arguments, fresh=fresh, megabytes=CROSSOVER_MEGABYTES
        )
        st.markdown(_rule(result.by_rows))
    _state_method(heading, result.by_features.timings[-1])
    left, right = pictures.columns(2, gap="medium")
    with left:
        axis = say("rows, with {features} features", features=FIXED_FEATURES)
        _chart(result.by_rows, "rows", axis, TUTORIAL_ROWS)
    with right:
        _chart(result.by_features, "features", say("features, with {rows:,} rows", rows=FIXED_ROWS))


def _state_method(heading: Heading, timing: Timing) -> None:
    exact, descent = (
        tex.number(n, 2) for n in (timing.exact_operations, timing.descent_operations)
    )
    heading.method(
        rf"nd^2 + \tfrac23 d^3 \approx {exact}, \qquad 4nds \approx {descent}",
        say(
            "The operations of the normal equation and of descent, for n = {rows:,} rows, "
            "d = {features:,} features and s = {steps} steps.",
            rows=timing.rows,
            features=timing.features,
            steps=timing.steps,
        ),
    )


def _rule(by_rows: Sweep) -> str:
    rule = say(
        "The introductory tutorial that this lab follows has a rule of thumb: use the normal "
        "equation for up to {rows:,} rows.",
        rows=TUTORIAL_ROWS,
    )
    if (last := by_rows.timings[-1]).rows <= TUTORIAL_ROWS:
        return f"{rule} {say('Allow more seconds to test that.')}"
    return f"{rule} **{_verdict(last, _size(last.rows, 'rows'))}**"


def _size(count: int, unit: str) -> str:
    if unit == "rows":
        return plural_message("{count:,} row", "{count:,} rows", count)
    return plural_message("{count:,} feature", "{count:,} features", count)


def _verdict(timing: Timing, size: str) -> str:
    if timing.winner is None:
        return say("At {size}, it is too close to call.", size=size)
    if timing.winner == "exact":
        return say(
            "At {size}, the normal equation is {lead:.1f} times as fast.",
            size=size,
            lead=timing.lead,
        )
    return say(
        "At {size}, gradient descent is {lead:.1f} times as fast.", size=size, lead=1 / timing.lead
    )


def _finding(sweep: Sweep, unit: str) -> str:
    crossing = say("The lines do not cross clearly.")
    if sweep.crossing is not None:
        near = _size(round(float(f"{sweep.crossing:.1g}")), unit)
        crossing = say("The lines cross near {size}.", size=near)
    sentences = [crossing, _verdict(sweep.timings[-1], _size(sweep.sizes[-1], unit))]
    if not sweep.complete:
        sentences.append(say("Larger sizes did not fit the time allowed."))
    return " ".join(sentences)


def _show_counts(timing: Timing) -> None:
    runs = timing.exact_times, timing.descent_times
    counts = timing.exact_operations, timing.descent_operations
    columns = {
        say("Million operations"): [
            f"{count / 1e6:,.{0 if count > 1e7 else 2}f}" for count in counts
        ],
        say_plural("{count} run", "{count} runs", len(runs[0])): [
            say("{shortest} to {longest}", shortest=duration(min(t)), longest=duration(max(t)))
            for t in runs
        ],
    }
    listing.table(
        [say("Normal equation"), say("Descent, {steps} steps", steps=timing.steps)], columns
    )


def _series(name: str, runs: list[tuple[float, ...]], **line: str) -> charts.Trace:
    longer = {"array": [max(times) - min(times) for times in runs], "arrayminus": [0] * len(runs)}
    return {
        "name": name,
        "y": [min(times) for times in runs],
        "error_y": longer | {"symmetric": False, "thickness": 1, "color": line["color"]},
        "line": line,
        "hovertemplate": "%{y:.3s}s",
    }


def _chart(sweep: Sweep, unit: str, axis: str, rule: int | None = None) -> None:
    exact_runs = [timing.exact_times for timing in sweep.timings]
    descent_runs = [timing.descent_times for timing in sweep.timings]
    exact = _series(say("Normal equation"), exact_runs, color=EXACT_COLOUR, dash="dash")
    descent = _series(say("Gradient descent"), descent_runs, color=DESCENT_COLOUR)
    marks = {say("rule of thumb"): rule, say("they cross"): sweep.crossing}
    shapes = [
        {
            "type": "line",
            "x0": size,
            "x1": size,
            "yref": "paper",
            "y0": 0,
            "y1": 1,
            "line": {"color": charts.GREY, "width": 1, "dash": "dot"},
            "label": {
                "text": label,
                "textposition": "end",
                "textangle": 0,
                "xanchor": "right",
                "yanchor": "top",
            },
        }
        for label, size in marks.items()
        if size
    ]
    common = {"type": "scatter", "mode": "lines+markers", "x": sweep.sizes}
    charts.show(
        [common | descent, common | exact],
        f"race-by-{unit}",
        250,
        xaxis=charts.axis(axis, type="log", dtick=1, tickformat=","),
        yaxis=charts.axis(say("time"), type="log", dtick=1, tickformat="~s", ticksuffix="s"),
        shapes=shapes,
        hovermode="x unified",
    )
    st.markdown(_finding(sweep, unit))
    _show_counts(sweep.timings[-1])
