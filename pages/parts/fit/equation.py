"""The fitted equation, typeset, with a standard error beside each parameter."""

import math
import re

import numpy as np

from engine.regression import CURVES, CurveFit, Fit, Inference, LocalFit
from pages.parts.fit.model import Study
from pages.parts.language import say
from pages.parts.ui import tex

_MOST_TERMS = 3
_MOST_DIGITS = 12
_HOPELESS = 10.0  # an error of this many times its value
_PLAIN_POWERS = range(-3, 7)


def method(study: Study) -> tuple[str, str]:
    """The formula, and the words that define its symbols."""
    fit, target = study.fit, _name(study.data.target)
    if isinstance(fit, LocalFit):
        width = tex.number(fit.bandwidth)
        weight = rf"w_i = e^{{-d_i^2 / (2 \cdot {width}^2)}}"
        return rf"\min_\theta \textstyle\sum_i w_i\,(x_i^\top\theta - y_i)^2,\quad {weight}", (
            say(
                "Each prediction has a line $\\theta$ of its own. Row $i$ counts by its distance "
                "$d_i$ from there, in standard deviations."
            )
        )
    tests = study.tests()
    has_errors = isinstance(tests, Inference)
    errors = tests.standard_errors if isinstance(tests, Inference) else [0.0] * len(fit.estimates)
    pairs = list(zip(fit.estimates[: _MOST_TERMS * 2].tolist(), errors, strict=False))
    right = _curve(study, fit, pairs) if isinstance(fit, CurveFit) else _sum(study, fit, pairs)
    squares = r"\sum (y - \hat y)^2" + r" / \sigma^2" * study.is_weighted
    words = say(r"The fit $\hat y$ makes {formula} least.", formula=f"${squares}$")
    if isinstance(fit, Fit) and fit.ridge:
        penalty = rf"{tex.number(fit.ridge)} \sum \theta_j^2"
        words = say(
            r"The fit $\hat y$ has the coefficients $\theta_j$ that make {formula} least.",
            formula=f"${squares} + {penalty}$",
        )
    if has_errors:
        words += " " + say("Each ± is one standard error.")
    if "?" in right:
        words += " " + say("A ? marks one too large to mean anything.")
    hat = r"\hat" if len(target) == 1 else r"\widehat"
    return rf"{hat}{{{target}}} = {right}", words


def general_form(curve: str, offset: bool) -> str:
    """A curve in its letters."""
    return re.sub(r"<(\w)>", r"\1", CURVES[curve].latex) + r" + \text{offset}" * offset


def with_error(value: float, error: float) -> str:
    """The error to two digits, and the value to the same place."""
    if not (error and math.isfinite(error) and math.isfinite(value)):
        return tex.number(value, 5) if not error else rf"({tex.number(value)} \pm \infty)"
    last = math.floor(math.log10(error)) - 1
    first = math.floor(math.log10(max(abs(value), error)))
    if first - last > _MOST_DIGITS:
        return rf"({tex.number(value, _MOST_DIGITS)} \pm {tex.number(error, 2)})"
    power = 0 if first in _PLAIN_POWERS and last < 3 else first
    places = power - last
    a, b = (
        f"{round(each / 10.0**power, places) + 0.0:.{max(places, 0)}f}" for each in (value, error)
    )
    return rf"({a} \pm {b})" + rf" \times 10^{{{power}}}" * bool(power)


def _name(words: str) -> str:
    if "=" in words:  # a category's level, which is 1 or 0
        return f"[{tex.name(words)}]"
    return rf"\ln {tex.name(words[3:])}" if words.startswith("ln ") else tex.name(words)


def _sum(study: Study, fit: Fit, pairs: list[tuple[float, float]]) -> str:
    names = study.data.names
    powers = np.argwhere(fit.solution.design.present)[:_MOST_TERMS].tolist()
    factors = [""] * fit.has_intercept + [
        rf"\,{{{_name(names[feature])}}}" + f"^{{{power + 1}}}" * (power > 0)
        for power, feature in powers
    ]
    terms = [
        f"{'-' if value < 0 else '+'} {with_error(abs(value), error)}{factor}"
        for (value, error), factor in zip(pairs, factors[:_MOST_TERMS], strict=False)
    ]
    return " ".join(terms).removeprefix("+") + r" + \cdots" * (len(fit.estimates) > _MOST_TERMS)


def _curve(study: Study, fit: CurveFit, pairs: list[tuple[float, float]]) -> str:
    def bracketed(value: float, error: float) -> str:
        if error > _HOPELESS * abs(value) and fit.undetermined:  # rounding would hide the value
            return rf"({tex.number(value, 3)} \pm \text{{?}})"
        number = with_error(value, error)
        is_whole = number.endswith(")") or re.fullmatch(r"[\d.]+", number)
        return number if is_whole else f"[{number}]" if number[0] == "(" else f"({number})"

    shown = {name: bracketed(*pair) for name, pair in zip(fit.parameters, pairs, strict=True)}
    shown["x"] = f"{{{_name(study.data.names[0])}}}"
    if fit.origin:
        sign = "-" if fit.origin > 0 else "+"
        shown["x"] = f"({shown['x']} {sign} {tex.number(abs(fit.origin), 15)})"
    template = CURVES[fit.curve].latex + " + <offset>" * ("offset" in shown)
    return re.sub(r"<(\w+)>", lambda found: shown[found[1]], template)
