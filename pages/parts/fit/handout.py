"""What a report needs and the open tab may not show: the statistics, and every row left out."""

import html
from collections.abc import Iterable

import numpy as np

from engine.arrays import Ints
from engine.regression import CurveFit, Inference, LocalFit, error_statement
from pages.parts.fit import statistics
from pages.parts.fit.model import Study
from pages.parts.runtime import jobs
from pages.parts.ui import heading
from pages.parts.ui.listing import MAX_ROWS, figure

_MOST_RUNS = 5000  # of row numbers for one reason: all this is sent on every change


def attach(study: Study, with_statistics: bool) -> None:
    markup = jobs.compute(_left_out, study)
    if with_statistics and not isinstance(study.fit, LocalFit):
        markup = _statistics(study) + markup
    heading.for_handout(markup)


def _statistics(study: Study) -> str:
    fit, tests = study.fit, study.tests()
    assert not isinstance(fit, LocalFit)
    columns: dict[str, Iterable[str]] = {"Estimate": (figure(value, 9) for value in fit.estimates)}
    sentences = [f"The curve is {fit.formula}."] if isinstance(fit, CurveFit) else []
    if isinstance(tests, Inference):
        columns = statistics.columns(tests)
        figures = statistics.figures(study, tests).items()
        sentences += ["; ".join(f"{name}: {value}" for name, (value, _) in figures) + "."]
        sentences += [error_statement(tests)]
    else:
        sentences += [tests.reason]
    if len(fit.estimates) > MAX_ROWS:
        sentences += [f"These are the first {MAX_ROWS} of {len(fit.estimates):,} parameters."]
    rows = zip(fit.parameter_names[:MAX_ROWS], *columns.values(), strict=False)
    lines = [_each("th", ["Parameter", *columns]), *(_each("td", row) for row in rows)]
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<h3>Statistics</h3><table>{table}</table>{_each('p', sentences)}"


def _left_out(study: Study) -> str:
    reasons = [
        f"{each.count:,} {'row' if each.count == 1 else 'rows'}, {each.reason}: {_runs(each.rows)}."
        for each in study.data.dropped
    ]
    return "<h3>Rows left out</h3>" + _each("p", reasons or ["Every row was used."])


def _runs(rows: Ints) -> str:
    """Such as 3, 7–9, 12."""
    breaks = np.flatnonzero(np.diff(rows) != 1)
    firsts, lasts = rows[np.append(0, breaks + 1)], rows[np.append(breaks, -1)]
    runs = zip(firsts[:_MOST_RUNS].tolist(), lasts.tolist(), strict=False)
    listed = ", ".join(f"{first}" + f"–{last}" * (last > first) for first, last in runs)
    return listed + ", and more, which the Data tab has to download" * (len(firsts) > _MOST_RUNS)


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)
