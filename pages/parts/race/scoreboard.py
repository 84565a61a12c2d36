"""The two results side by side, and what became of the descent."""

import streamlit as st

from engine.arrays import Floats
from engine.data.observations import RegressionData
from engine.messages import message
from engine.regression import METHODS
from engine.stopping import StopReason
from pages.parts.language import say, say_plural, translate
from pages.parts.race.descent import Race
from pages.parts.runtime import jobs
from pages.parts.ui import charts, listing, tex
from pages.parts.ui.heading import Heading

DESCENT_COLOUR, EXACT_COLOUR = charts.ORANGE, charts.GREEN
_SHOWN_PARAMETERS = 2
_NARROW = 4
_DIRECTIONS = {
    "batch": (r"\nabla L", message("∇L is the gradient of the loss L, the mean squared error.")),
    "minibatch": (
        r"\nabla L",
        message("∇L is the gradient of the loss L, the mean squared error, on a few rows."),
    ),
    "stochastic": (
        r"\nabla L",
        message("∇L is the gradient of the loss L, the mean squared error, on one row."),
    ),
    "momentum": ("v", message("v is the gradient of the loss L, plus 0.9 times the last v.")),
    "adam": (
        "v",
        message("v is the recent mean of the loss L's gradient, divided by its typical size."),
    ),
}
_OUTCOMES = {
    StopReason.CONVERGED: message("converged"),
    StopReason.DIVERGED: message("diverged"),
    StopReason.STEP_LIMIT: message("step limit"),
}
_STYLE = """<style>
.racers { display: grid; grid-template-columns: repeat(auto-fit, minmax(290px, 1fr)); gap: 0.7rem; }
.racer { padding: 0.5rem 0.9rem; border-radius: 0.6rem;
  border-inline-start: 5px solid;
  background: rgb(135 147 160 / 11%); font-variant-numeric: tabular-nums; }
.racer .theta { font-size: 1.45rem; font-weight: 600; line-height: 1.3; }
.racer span { white-space: nowrap; margin-inline-end: 0.5rem; }
.racer small { font-size: 0.93rem; font-weight: 400; }
.racer .facts { font-size: 0.93rem; opacity: 0.85; }
</style>"""


def duration(seconds: float) -> str:
    if seconds >= 1:
        return message("{seconds:.2f} s", seconds=seconds)
    figure = f"{seconds * 1000:.0f}" if seconds >= 0.1 else f"{seconds * 1000:#.3g}"
    return message("{milliseconds} ms", milliseconds=figure)


def state_method(race: Race, heading: Heading) -> None:
    run = race.run
    if race.options.scale:
        symbol, what = (
            "w",
            say(
                "w is θ on the scaled features, and {rate:.3g} is the learning rate.", rate=run.rate
            ),
        )
    else:
        symbol, what = (
            r"\theta",
            say(
                "θ is the intercept and the slopes, and {rate:.3g} is the learning rate.",
                rate=run.rate,
            ),
        )
    direction, meaning = _DIRECTIONS[race.options.method]
    heading.method(
        rf"{symbol} \leftarrow {symbol} - {tex.number(run.rate, 3)}\,{direction}, \quad "
        rf"L = \tfrac{{1}}{{{tex.count(run.landscape.exact.rows)}}}\lVert y - X{symbol}\rVert^2",
        f"{what} {translate(meaning)}",
    )


def show(race: Race) -> None:
    run, exact = race.run, race.run.landscape.exact
    method, outcome = METHODS[race.options.method].label, _OUTCOMES[run.stop_reason]
    descent = _card(
        "descent",
        f"<b>{say('Gradient descent')}</b> · {translate(method)} · {translate(outcome)}",
        charts.RED if run.stop_reason == "diverged" else DESCENT_COLOUR,
        run.path[-1],
        _facts(run.history[-1], run.steps, run.seconds),
    )
    normal = _card(
        "exact",
        f"<b>{say('Normal equation')}</b> · {say('exact')}",
        EXACT_COLOUR,
        exact.parameters,
        _facts(exact.mean_squared_error, 1, run.landscape.exact_seconds),
    )
    st.html(f'{_STYLE}<div class="racers">{descent}{normal}</div>')
    st.markdown(_verdict(race) + (f" :orange[{translate(jobs.BUSY_NOTE)}]" if race.busy else ""))


def details(race: Race, data: RegressionData) -> None:
    listing.remarks(data.account())
    run, exact = race.run, race.run.landscape.exact
    if exact.dependent:
        st.caption(
            say(
                "The columns are dependent, so many θ have the least loss. The normal equation "
                "gives the shortest; descent may reach another."
            )
        )
    if len(data.names) >= _SHOWN_PARAMETERS:
        digits = st.column_config.NumberColumn(format="%.9g")
        columns = {say("Gradient descent"): run.path[-1], say("Normal equation"): exact.parameters}
        table = {"θ": [say("intercept"), *data.names], **columns}
        st.dataframe(table, hide_index=True, column_config=dict.fromkeys(columns, digits))
    st.caption(
        say(
            "θ is the intercept and the slopes, and the loss is the mean squared error. Descent "
            "has converged when its predictions are within {tolerance:g} standard deviations of y "
            "of the exact ones. The normal equation's time is that of the whole solve. Descent's "
            "counts its steps and one pass that sums XᵀX, from which it takes its rate and its "
            "full gradients, but not the keeping of these records.",
            tolerance=run.tolerance,
        )
    )


def _card(name: str, title: str, colour: str, theta: Floats, facts: str) -> str:
    more = " …" * (len(theta) > _SHOWN_PARAMETERS)
    slope = say("slopes") if more else say("slope")
    listed = (
        f"<span><small>{say('intercept')}</small> <bdi>{theta[0]:.9g}</bdi></span> "
        f"<span><small>{slope}</small> <bdi>{theta[1]:.9g}</bdi>{more}</span>"
    )
    return (
        f'<div class="racer {name}" style="border-color: {colour}"><div>{title}</div>'
        f'<div class="theta">{listed}</div><div class="facts">{facts}</div></div>'
    )


def _facts(loss: float, steps: int, seconds: float) -> str:
    return say_plural(
        "Loss {loss:.7g} · {count:,} step · {time}",
        "Loss {loss:.7g} · {count:,} steps · {time}",
        steps,
        loss=loss,
        time=duration(seconds),
    )


def _verdict(race: Race) -> str:
    run, landscape, limit = race.run, race.run.landscape, race.run.rates.limit
    automatic = race.options.rate is None
    sampled = run.rates.rows_a_step < landscape.exact.rows
    rate = message("The rate is **{rate:.3g}**", rate=run.rate)
    if sampled and automatic:
        rate = message(
            "The rate starts at **{rate:.3g}** and falls, so that the noise dies down",
            rate=run.rate,
        )
    if limit is None:
        rates = say(
            "{rate}. Adam's steps are never much longer than that, so it cannot run away.",
            rate=rate,
        )
    elif sampled:
        rates = say(
            "{rate}; above about **{limit:.2g}** descent can diverge.", rate=rate, limit=limit
        )
    else:
        rates = say("{rate}; above **{limit:.4g}** descent diverges.", rate=rate, limit=limit)

    elongation = landscape.elongation
    valley = message("The valley is {times:,.0f} times as long as it is wide", times=elongation)
    if elongation > 1e6:
        valley = message("The valley is over a million times as long as it is wide")
    if run.stop_reason == "diverged":
        advice = say("Each step overshoots the bottom by more than the last. Lower the rate.")
    elif elongation > _NARROW and not race.options.scale:
        advice = say(
            "{valley}, so a rate safe across it crawls along it. Scale the features.", valley=valley
        )
    elif run.stop_reason == "converged":
        advice = say("Raise it to see the path overshoot.") if automatic else ""
    elif limit is not None and run.rate >= limit * (1 - 1e-9):
        advice = say("It bounces from side to side and never settles. Lower the rate.")
    elif sampled and not automatic:
        advice = say("At a constant rate, sampled rows keep θ jittering. Auto lets the rate fall.")
    elif elongation > _NARROW:
        advice = say(
            "{valley}, as the features are correlated. Try Momentum or more steps.", valley=valley
        )
    else:
        advice = say("It ran out of steps. Allow more, or change the rate.")
    return f"{rates} {advice}"
