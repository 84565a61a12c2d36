"""The sidebar's controls for gradient descent, and the run that they ask for."""

import time
from dataclasses import asdict, dataclass, replace

import streamlit as st

from engine.data.observations import RegressionData
from engine.digest import digest
from engine.progress import Progress
from engine.regression import (
    Descent,
    Landscape,
    Rates,
    descent_megabytes,
    gradient_descent,
    learning_rates,
    loss_landscape,
)
from engine.regression.descent.solve import MAX_START
from pages.parts.inputs.regression_data import Chosen
from pages.parts.language import say
from pages.parts.race import settings
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls, display

_QUICK_SECONDS = 0.02
_RETIME_SECONDS = 10


@dataclass(frozen=True)
class Options:
    """The arguments of `gradient_descent`."""

    method: str
    rate: float | None
    steps: int
    scale: bool
    start: str | list[float]
    batch_size: int
    seed: int


@dataclass(frozen=True)
class Race:
    run: Descent
    options: Options
    busy: bool
    digest: str  # stands for the path, which timing again does not change


def choose(chosen: Chosen) -> Options:
    """The choice of rates depends on the others, so it is filled in last."""
    data, dragged = chosen.data, dragged_start(chosen)
    method = controls.menu(settings.METHOD)
    rate_slot = st.container()
    steps = controls.steps(settings.STEPS)
    scale = controls.switch(settings.SCALE)
    if dragged:
        with display.current().place_of(settings.DRAGGED.key):
            st.button(
                say("Undo the dragged start"),
                on_click=chosen.store.set,
                args=(settings.DRAGGED, ""),
            )
    with st.expander(say("Start and batch size")):
        start: str | list[float] = controls.segments(settings.START, disabled=bool(dragged))
        seed = controls.number(settings.SEED)
        batch = controls.steps(settings.BATCH_SIZE, disabled=method != "minibatch")
    with rate_slot:
        megabytes = descent_megabytes(*data.X.shape)
        landscape = jobs.compute(_landscape, data, scale, megabytes=megabytes)
        rate = _choose_rate(jobs.compute(_rates, data, landscape, method, batch))
    if dragged:
        start = [dragged.get(index, 0.0) for index in range(len(data.names) + 1)]
    allowed = settings.PATIENT_STEPS if rate is None and scale else settings.BRIEF_STEPS
    return Options(method, rate, steps or allowed, scale, start, batch, seed)


def dragged_start(chosen: Chosen) -> dict[int, float]:
    """The two entries of θ that were dragged, by their index; none if they do not suit the data."""
    try:
        entries = (entry.split(":") for entry in chosen.store.get(settings.DRAGGED).split(","))
        start = {int(index): float(value) for index, value in entries}
    except ValueError:
        return {}
    suits = all(0 <= i <= len(chosen.data.names) and abs(v) <= MAX_START for i, v in start.items())
    return start if suits and len(start) == 2 else {}


def race(data: RegressionData, options: Options) -> Race:
    first = _timed(data, options, 0)
    if first.busy and first.run.seconds < _QUICK_SECONDS:
        # The cache would otherwise hand one disturbed timing to every later visitor.
        return _timed(data, options, time.time() // _RETIME_SECONDS)
    return first


def _timed(data: RegressionData, options: Options, fresh: float) -> Race:
    size = descent_megabytes(*data.X.shape)
    landscape, was_busy = jobs.timed(_landscape, data, options.scale, megabytes=size, fresh=fresh)
    run, busy = jobs.timed(_descend, data, landscape, options, megabytes=size, fresh=fresh)
    return Race(run, options, busy or was_busy, digest(data, options))


def _choose_rate(rates: Rates) -> float | None:
    """Among the rates that suit this data, and whichever one the address asks for."""
    offered = sorted(filter(None, {*rates.ladder(), address.get(settings.RATE)}))
    return controls.steps(replace(settings.RATE, values=[None, *offered]))


def _landscape(data: RegressionData, scale: bool, progress: Progress) -> Landscape:
    return loss_landscape(data.X, data.y, scale, progress)


def _rates(data: RegressionData, landscape: Landscape, method: str, batch: int) -> Rates:
    return learning_rates(landscape, data.X, method, batch)


def _descend(
    data: RegressionData, landscape: Landscape, options: Options, progress: Progress
) -> Descent:
    arguments = asdict(options)
    return gradient_descent(data.X, data.y, **arguments, landscape=landscape, progress=progress)
