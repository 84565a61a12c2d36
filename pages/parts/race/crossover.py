"""Which should I use? Both methods timed on this machine as the problem grows."""

import streamlit as st

from engine.regression import (
    CROSSOVER_MEGABYTES,
    FIXED_FEATURES,
    FIXED_ROWS,
    TUTORIAL_ROWS,
    Sweep,
    measure_crossover,
)
from pages.parts.race import settings
from pages.parts.race.scoreboard import DESCENT_COLOUR, EXACT_COLOUR
from pages.parts.runtime import jobs
from pages.parts.ui import charts, controls


def show() -> None:
    summary, pictures = st.container(), st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        tolerance = settings.TOLERANCES[controls.segments(settings.ACCURACY)]
        correlation = settings.CORRELATIONS[controls.segments(settings.CORRELATION)]
        budget = controls.steps(settings.BUDGET)
        fresh = controls.repeat("Measure again")
    st.caption(
        "The data is random, not the table in the sidebar. Both methods run in their bare textbook "
        "form on the same rows, with set-up timed and bookkeeping not; descent is batch descent, "
        "and never forms XᵀX. Where features are more strongly correlated, as in most real tables, "
        "descent needs many more steps."
    )
    with summary:
        arguments = budget, tolerance, correlation
        result, busy = jobs.timed(
            measure_crossover, *arguments, fresh=fresh, megabytes=CROSSOVER_MEGABYTES
        )
        st.markdown(f"**{_rule(result.by_rows)}**" + f" :orange[{jobs.BUSY_NOTE}]" * busy)
    left, right = pictures.columns(2, gap="medium")
    with left:
        _chart(result.by_rows, "rows", f"{FIXED_FEATURES} features", TUTORIAL_ROWS)
    with right:
        _chart(result.by_features, "features", f"{FIXED_ROWS:,} rows")


def _rule(by_rows: Sweep) -> str:
    rule = f"The tutorial keeps the normal equation for up to {TUTORIAL_ROWS:,} rows."
    beyond = [timing for timing in by_rows.timings if timing.rows > TUTORIAL_ROWS]
    if not beyond:
        return f"{rule} Allow more seconds to test that."
    if beyond[-1].lead > 1:
        return (
            f"{rule} Here it is still {beyond[-1].lead:.1f} times as fast at {beyond[-1].rows:,}: "
            "rows slow both methods alike, so choose by the number of features."
        )
    return (
        f"{rule} Here descent is {1 / beyond[-1].lead:.1f} times as fast at {beyond[-1].rows:,}, "
        f"because on this data it needs only {beyond[-1].steps} steps."
    )


def _finding(sweep: Sweep, unit: str) -> str:
    last = sweep.timings[-1]
    winner = "the normal equation" if last.lead > 1 else "gradient descent"
    margin = f"{max(last.lead, 1 / last.lead):.1f} times as fast at {sweep.sizes[-1]:,}"
    finding = f"The lines do not cross: {winner} is always ahead, and {margin} {unit}."
    if sweep.crossing is not None:
        where = float(f"{sweep.crossing:.2g}")
        finding = f"The lines cross near {where:,.0f} {unit}. Beyond, {winner} wins: {margin}."
    return finding + " Larger sizes did not fit the time allowed." * (not sweep.complete)


def _chart(sweep: Sweep, unit: str, fixed: str, rule: int | None = None) -> None:
    exact = {
        "name": "Normal equation",
        "y": [timing.exact_seconds for timing in sweep.timings],
        "line": {"color": EXACT_COLOUR, "dash": "dash"},
        "hovertemplate": "%{y:.3s}s",
    }
    descent = {
        "name": "Gradient descent",
        "y": [timing.descent_seconds for timing in sweep.timings],
        "line": {"color": DESCENT_COLOUR},
        "customdata": [timing.steps for timing in sweep.timings],
        "hovertemplate": "%{y:.3s}s in %{customdata} steps",
    }
    marks = {"the tutorial's rule": rule, "they cross": sweep.crossing}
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
        290,
        xaxis=charts.axis(f"{unit}, with {fixed}", type="log", dtick=1, tickformat=","),
        yaxis=charts.axis("time", type="log", dtick=1, tickformat="~s", ticksuffix="s"),
        shapes=shapes,
        hovermode="x unified",
    )
    st.markdown(_finding(sweep, unit))
