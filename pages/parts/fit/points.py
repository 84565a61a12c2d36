"""The rows that are drawn, as traces: fitted, excluded and influential, with their error bars."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from engine import InputError
from engine.arrays import Bools, Floats, Ints
from engine.data.observations import RegressionData
from engine.regression import INFLUENTIAL, AnyFit, Inference, plot_sample, weights_of
from pages.parts.fit.model import Study
from pages.parts.language import say
from pages.parts.runtime import jobs
from pages.parts.ui import charts
from pages.parts.ui.charts import BLUE, GREY, ORANGE, RED, Trace

_MOST_DRAWN = 2000
_SAMPLED = 1000  # shows the shape as well, in half the time
_ROWS_A_PARAMETER = 3  # with fewer, nearly every row is influential


@dataclass(frozen=True)
class Sample:
    """Some rows, with what the fit predicts for them."""

    X: Floats
    y: Floats
    fitted: Floats
    numbers: Ints
    sigma: Floats | None

    @classmethod
    def of(cls, data: RegressionData, rows: Ints, fit: AnyFit) -> "Sample":
        X, sigma = data.X[rows], None if data.sigma is None else data.sigma[rows]
        try:
            fitted = fit.predict(X) if len(X) else np.empty(0)
        except InputError:  # a row may have been excluded because the curve has no value there
            fitted = np.full(len(X), np.nan)
        return cls(X, data.y[rows], fitted, data.row_numbers[rows], sigma)

    @property
    def residuals(self) -> Floats:
        return self.y - self.fitted


@dataclass(frozen=True)
class Drawn:
    kept: Sample
    excluded: Sample
    is_influential: Bools  # of those kept


def drawn(study: Study) -> Drawn:
    (kept, excluded), tests = jobs.compute(_samples, study), study.tests()
    distances: Floats = np.zeros(len(kept.y))
    if isinstance(tests, Inference) and study.fit.rows >= _ROWS_A_PARAMETER * len(tests.names):
        distances = tests.cooks_distances(kept.X, kept.y, weights_of(kept.sigma))
    return Drawn(kept, excluded, distances > INFLUENTIAL)


def _samples(study: Study) -> tuple[Sample, Sample]:
    data, whole = study.data, study.whole
    limit = _MOST_DRAWN if len(data.y) <= _MOST_DRAWN else _SAMPLED
    kept = Sample.of(data, plot_sample(data.X, data.y, limit), study.fit)
    gone = np.arange(0)
    if len(data.y) < len(whole.y):
        gone = np.flatnonzero(np.isin(whole.row_numbers, data.dropped[-1].rows))
    return kept, Sample.of(whole, gone, study.fit)


def dots(x: Floats, y: Floats, name: str = "") -> Trace:
    size, opacity = (10, 0.9) if len(x) <= 60 else (6, 0.55) if len(x) <= 600 else (5, 0.5)
    marker = {"color": charts.faded(BLUE, opacity), "size": size}  # `opacity` is slower to paint
    name = name or say("Data")
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker}


def curve(x: Any, y: Any, name: str, colour: str = ORANGE, **line: Any) -> Trace:
    line = {"color": colour, "width": 3} | line
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": line}


def traces(
    rows: Drawn, kept: tuple[Floats, Floats], excluded: tuple[Floats, Floats], bars: str = ""
) -> list[Trace]:
    """The rows at these places. `bars` names the axis along which σ is drawn, if any."""
    hover = say("Row {row}: {x}, {y}", row="%{customdata}", x="%{x:.6~g}", y="%{y:.6~g}")
    hover += "<extra></extra>"
    data: Trace = dots(*kept) | {
        "customdata": rows.kept.numbers,
        "hovertemplate": hover,
        "legendrank": 1,
    }
    if bars and rows.kept.sigma is not None:
        bar = {"array": rows.kept.sigma, "color": charts.faded(BLUE, 0.7), "thickness": 1.2}
        data[f"error_{bars}"] = bar | {"width": 3 if len(rows.kept.y) <= 60 else 0}
        data["marker"]["size"] = min(data["marker"]["size"], 7)  # or it hides a short bar
    found = [data]
    if (marked := rows.is_influential).any():
        ring = {"color": RED, "size": 17, "symbol": "circle-open", "line": {"width": 1.5}}
        rings = dots(kept[0][marked], kept[1][marked], say("Influential"))
        found.append(rings | {"marker": ring, "hoverinfo": "skip"})
    if len(rows.excluded.y):
        cross = {"marker": {"color": GREY, "size": 11, "symbol": "x"}, "hovertemplate": hover}
        found.append(
            dots(*excluded, say("Excluded")) | cross | {"customdata": rows.excluded.numbers}
        )
    return found


def say_if_sampled(study: Study, rows: Drawn) -> None:
    if (count := len(rows.kept.y)) < len(study.data.y):
        used = getattr(study.fit, "rows_used", study.fit.rows)
        if used == study.fit.rows:
            words = say(
                "All {used:,} rows are fitted; a sample of {count:,} is drawn.",
                used=used,
                count=count,
            )
        else:
            words = say(
                "{used:,} of {total:,} rows are fitted; a sample of {count:,} is drawn.",
                used=used,
                total=study.fit.rows,
                count=count,
            )
        st.caption(words)
