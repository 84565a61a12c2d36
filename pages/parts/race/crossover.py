"""Which should I use? Both methods timed on this machine as the problem grows."""

import streamlit as st

from engine.regression import (
    CROSSOVER_MEGABYTES,
    FIXED_FEATURES,
    FIXED_ROWS,
    TUTORIAL_ROWS,
    Sweep,
    Timing,
    measure_crossover,
)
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
        fresh = controls.repeat("Measure again")
    st.caption(
        "The data is random, not the table in the sidebar. Both methods run in their bare textbook "
        "form, on one core, three to five times each; the bars span those runs. Descent is batch "
        "descent, and never forms XᵀX. The normal equation does more operations a second, since a "
        "product of matrices reuses the numbers that it has fetched. "
        "Where features are more strongly correlated, as in most real tables, "
        "descent needs many more steps."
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
        _chart(result.by_rows, "rows", f"{FIXED_FEATURES} features", TUTORIAL_ROWS)
    with right:
        _chart(result.by_features, "features", f"{FIXED_ROWS:,} rows")


def _state_method(heading: Heading, timing: Timing) -> None:
    exact, descent = (
        tex.number(n, 2) for n in (timing.exact_operations, timing.descent_operations)
    )
    heading.method(
        rf"nd^2 + \tfrac23 d^3 \approx {exact} \quad\text{{against}}\quad 4nds \approx {descent}",
        f"The operations of the normal equation and of descent, for n = {timing.rows:,} rows, "
        f"d = {timing.features:,} features and s = {timing.steps} steps.",
    )


def _rule(by_rows: Sweep) -> str:
    rule = (
        "The introductory tutorial that this lab follows has a rule of thumb: use the normal "
        f"equation for up to {TUTORIAL_ROWS:,} rows."
    )
    if (last := by_rows.timings[-1]).rows <= TUTORIAL_ROWS:
        return f"{rule} Allow more seconds to test that."
    return f"{rule} **At {last.rows:,} rows, {_verdict(last)}.**"


def _verdict(timing: Timing) -> str:
    if timing.winner is None:
        return "it is too close to call"
    if timing.winner == "exact":
        return f"the normal equation is {timing.lead:.1f} times as fast"
    return f"gradient descent is {1 / timing.lead:.1f} times as fast"


def _finding(sweep: Sweep, unit: str) -> str:
    finding = "The lines do not cross clearly."
    if sweep.crossing is not None:
        finding = f"The lines cross near {float(f'{sweep.crossing:.1g}'):,.0f} {unit}."
    finding += f" At {sweep.sizes[-1]:,} {unit}, {_verdict(sweep.timings[-1])}."
    return finding + " Larger sizes did not fit the time allowed." * (not sweep.complete)


def _show_counts(timing: Timing) -> None:
    runs = timing.exact_times, timing.descent_times
    counts = timing.exact_operations, timing.descent_operations
    columns = {
        "Million operations": [f"{count / 1e6:,.{0 if count > 1e7 else 2}f}" for count in counts],
        f"{len(runs[0])} runs": [f"{duration(min(t))} to {duration(max(t))}" for t in runs],
    }
    listing.table(["Normal equation", f"Descent, {timing.steps} steps"], columns)


def _series(name: str, runs: list[tuple[float, ...]], **line: str) -> charts.Trace:
    longer = {"array": [max(times) - min(times) for times in runs], "arrayminus": [0] * len(runs)}
    return {
        "name": name,
        "y": [min(times) for times in runs],
        "error_y": longer | {"symmetric": False, "thickness": 1, "color": line["color"]},
        "line": line,
        "hovertemplate": "%{y:.3s}s",
    }


def _chart(sweep: Sweep, unit: str, fixed: str, rule: int | None = None) -> None:
    exact_runs = [timing.exact_times for timing in sweep.timings]
    descent_runs = [timing.descent_times for timing in sweep.timings]
    exact = _series("Normal equation", exact_runs, color=EXACT_COLOUR, dash="dash")
    descent = _series("Gradient descent", descent_runs, color=DESCENT_COLOUR)
    marks = {"rule of thumb": rule, "they cross": sweep.crossing}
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
        xaxis=charts.axis(f"{unit}, with {fixed}", type="log", dtick=1, tickformat=","),
        yaxis=charts.axis("time", type="log", dtick=1, tickformat="~s", ticksuffix="s"),
        shapes=shapes,
        hovermode="x unified",
    )
    st.markdown(_finding(sweep, unit))
    _show_counts(sweep.timings[-1])
