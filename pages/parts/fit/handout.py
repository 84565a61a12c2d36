"""What a report needs and the open tab may not show: the statistics, and every row left out."""

import html
from collections.abc import Iterable

import numpy as np

from engine.arrays import Ints
from engine.messages import joined, message, plural_message
from engine.regression import CurveFit, Inference, LocalFit, error_statement
from pages.parts.fit import statistics
from pages.parts.fit.model import Study
from pages.parts.language import say, translate
from pages.parts.runtime import jobs
from pages.parts.ui import heading
from pages.parts.ui.listing import MAX_ROWS, figure

_MOST_RUNS = 5000  # of row numbers for one reason: all this is sent on every change


def attach(study: Study, with_statistics: bool) -> None:
    reasons = jobs.compute(_left_out, study) or [say("Every row was used.")]
    markup = _each("h3", [say("Rows left out")]) + _each("p", reasons)
    if with_statistics and not isinstance(study.fit, LocalFit):
        markup = _statistics(study) + markup
    heading.for_handout(markup)


def _statistics(study: Study) -> str:
    fit, tests = study.fit, study.tests()
    assert not isinstance(fit, LocalFit)
    estimates = (figure(value, 9) for value in fit.estimates)
    columns: dict[str, Iterable[str]] = {say("Estimate"): estimates}
    sentences = []
    if isinstance(fit, CurveFit):
        sentences += [say("The curve is {formula}.", formula=fit.formula)]
    if isinstance(tests, Inference):
        columns = statistics.columns(tests)
        figures = statistics.figures(study, tests).items()
        named = (message("{name}: {value}", name=n, value=value) for n, (value, _) in figures)
        sentences += [translate(joined(named, message("; "))) + "."]
        sentences += [error_statement(tests)]
    else:
        sentences += [tests.reason]
    if len(fit.estimates) > MAX_ROWS:
        sentences += [
            say(
                "These are the first {shown} of {count:,} parameters.",
                shown=MAX_ROWS,
                count=len(fit.estimates),
            )
        ]
    rows = zip(fit.parameter_names[:MAX_ROWS], *columns.values(), strict=False)
    lines = [_each("th", [say("Parameter"), *columns]), *(_each("td", row) for row in rows)]
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return _each("h3", [say("Statistics")]) + f"<table>{table}</table>" + _each("p", sentences)


def _left_out(study: Study) -> list[str]:
    return [
        plural_message(
            "{count:,} row, {reason}: {rows}.",
            "{count:,} rows, {reason}: {rows}.",
            each.count,
            reason=each.reason,
            rows=_runs(each.rows),
        )
        for each in study.data.dropped
    ]


def _runs(rows: Ints) -> str:
    """Such as 3, 7–9, 12."""
    breaks = np.flatnonzero(np.diff(rows) != 1)
    firsts, lasts = rows[np.append(0, breaks + 1)], rows[np.append(breaks, -1)]
    runs = zip(firsts[:_MOST_RUNS].tolist(), lasts.tolist(), strict=False)
    listed = ", ".join(f"{first}" + f"–{last}" * (last > first) for first, last in runs)
    if len(firsts) > _MOST_RUNS:
        return message("{rows}, and more, which the Data tab has to download", rows=listed)
    return listed


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{html.escape(translate(text))}</{tag}>" for text in texts)
