"""The two results side by side, and what became of the descent."""

import streamlit as st

from engine.arrays import Floats
from engine.data.observations import RegressionData
from engine.regression import METHODS
from pages.parts.race.descent import Race
from pages.parts.runtime import jobs
from pages.parts.ui import charts, listing, tex
from pages.parts.ui.heading import Heading

DESCENT_COLOUR, EXACT_COLOUR = charts.ORANGE, charts.GREEN
_SHOWN_PARAMETERS = 2
_NARROW = 4
_GRADIENT = "∇L is the gradient of the loss L, the mean squared error"
_DIRECTIONS = {
    "batch": (r"\nabla L", f"{_GRADIENT}."),
    "minibatch": (r"\nabla L", f"{_GRADIENT}, on a few rows."),
    "stochastic": (r"\nabla L", f"{_GRADIENT}, on one row."),
    "momentum": ("v", "v is the gradient of the loss L, plus 0.9 times the last v."),
    "adam": ("v", "v is the recent mean of the loss L's gradient, divided by its typical size."),
}
_STYLE = """<style>
.racers { display: grid; grid-template-columns: repeat(auto-fit, minmax(290px, 1fr)); gap: 0.7rem; }
.racer { padding: 0.5rem 0.9rem; border-radius: 0.6rem; border-left: 5px solid;
  background: rgb(135 147 160 / 11%); font-variant-numeric: tabular-nums; }
.racer .theta { font-size: 1.45rem; font-weight: 600; line-height: 1.3; }
.racer span { white-space: nowrap; margin-right: 0.5rem; }
.racer small { font-size: 0.93rem; font-weight: 400; }
.racer .facts { font-size: 0.93rem; opacity: 0.85; }
</style>"""


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.0f} ms" if seconds >= 0.1 else f"{seconds * 1000:#.3g} ms"


def state_method(race: Race, heading: Heading) -> None:
    run = race.run
    symbol, letter = ("w", "w") if race.options.scale else (r"\theta", "θ")
    what = "θ on the scaled features" if race.options.scale else "the intercept and the slopes"
    direction, meaning = _DIRECTIONS[race.options.method]
    heading.method(
        rf"{symbol} \leftarrow {symbol} - {tex.number(run.rate, 3)}\,{direction}, \quad "
        rf"L = \tfrac{{1}}{{{tex.count(run.landscape.exact.rows)}}}\lVert y - X{symbol}\rVert^2",
        f"{letter} is {what}, and {run.rate:.3g} is the learning rate. {meaning}",
    )


def show(race: Race) -> None:
    run, exact = race.run, race.run.landscape.exact
    descent = _card(
        "descent",
        f"<b>Gradient descent</b> · {METHODS[race.options.method].label} · {run.stop_reason}",
        charts.RED if run.stop_reason == "diverged" else DESCENT_COLOUR,
        run.path[-1],
        f"Loss {run.history[-1]:.7g} · {_steps(run.steps)} · {duration(run.seconds)}",
    )
    normal = _card(
        "exact",
        "<b>Normal equation</b> · exact",
        EXACT_COLOUR,
        exact.parameters,
        f"Loss {exact.mean_squared_error:.7g} · 1 step · {duration(run.landscape.exact_seconds)}",
    )
    st.html(f'{_STYLE}<div class="racers">{descent}{normal}</div>')
    st.markdown(_verdict(race) + (f" :orange[{jobs.BUSY_NOTE}]" if race.busy else ""))


def details(race: Race, data: RegressionData) -> None:
    listing.remarks(data.account())
    run, exact = race.run, race.run.landscape.exact
    if exact.dependent:
        st.caption(
            "The columns are dependent, so many θ have the least loss. The normal equation gives "
            "the shortest; descent may reach another."
        )
    if len(data.names) >= _SHOWN_PARAMETERS:
        digits = st.column_config.NumberColumn(format="%.9g")
        columns = {"Gradient descent": run.path[-1], "Normal equation": exact.parameters}
        table = {"θ": ["intercept", *data.names], **columns}
        st.dataframe(table, hide_index=True, column_config=dict.fromkeys(columns, digits))
    st.caption(
        "θ is the intercept and the slopes, and the loss is the mean squared error. Descent has "
        f"converged when its predictions are within {run.tolerance:g} standard deviations of y of "
        "the exact ones. The normal equation's time is that of the whole solve. Descent's counts "
        "its steps and one pass that sums XᵀX, from which it takes its rate and its full "
        "gradients, but not the keeping of these records."
    )


def _card(name: str, title: str, colour: str, theta: Floats, facts: str) -> str:
    more = " …" * (len(theta) > _SHOWN_PARAMETERS)
    listed = (
        f"<span><small>intercept</small> {theta[0]:.9g}</span> "
        f"<span><small>slope{'s' * bool(more)}</small> {theta[1]:.9g}{more}</span>"
    )
    return (
        f'<div class="racer {name}" style="border-color: {colour}"><div>{title}</div>'
        f'<div class="theta">{listed}</div><div class="facts">{facts}</div></div>'
    )


def _steps(count: int) -> str:
    return f"{count:,} step{'s' * (count != 1)}"


def _verdict(race: Race) -> str:
    run, landscape, limit = race.run, race.run.landscape, race.run.rates.limit
    automatic = race.options.rate is None
    sampled = run.rates.rows_a_step < landscape.exact.rows
    rate = f"The rate is **{run.rate:.3g}**"
    if sampled and automatic:
        rate = f"The rate starts at **{run.rate:.3g}** and falls, so that the noise dies down"
    if limit is None:
        rates = f"{rate}. Adam's steps are never much longer than that, so it cannot run away."
    elif sampled:
        rates = f"{rate}; above about **{limit:.2g}** descent can diverge."
    else:
        rates = f"{rate}; above **{limit:.4g}** descent diverges."

    elongation = landscape.elongation
    valley = f"The valley is {elongation:,.0f} times as long as it is wide"
    if elongation > 1e6:
        valley = "The valley is over a million times as long as it is wide"
    if run.stop_reason == "diverged":
        advice = "Each step overshoots the bottom by more than the last. Lower the rate."
    elif elongation > _NARROW and not race.options.scale:
        advice = f"{valley}, so a rate safe across it crawls along it. Scale the features."
    elif run.stop_reason == "converged":
        advice = "Raise it to see the path overshoot." if automatic else ""
    elif limit is not None and run.rate >= limit * (1 - 1e-9):
        advice = "It bounces from side to side and never settles. Lower the rate."
    elif sampled and not automatic:
        advice = "At a constant rate, sampled rows keep θ jittering. Auto lets the rate fall."
    elif elongation > _NARROW:
        advice = f"{valley}, as the features are correlated. Try Momentum or more steps."
    else:
        advice = "It ran out of steps. Allow more, or change the rate."
    return f"{rates} {advice}"
