"""Curves with known answers: NIST's certified ones, and noisy ones at any scale and offset."""

import re
import warnings
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

# Each set's curve, whether it has an offset, and NIST's b1, b2, ... from our parameters.
NIST_CURVES = {
    "BoxBOD": ("saturation", False, lambda a, b: (a, b)),
    "Misra1a": ("saturation", False, lambda a, b: (a, b)),
    "Misra1d": ("michaelis-menten", False, lambda a, b: (a, 1 / b)),
    "DanWood": ("power", False, lambda a, b: (a, b)),
    "Rat42": ("logistic", False, lambda a, b, c: (a, b * c, b)),
    "Eckerle4": ("gaussian", False, lambda a, b, c: (a * b, b, c)),
    "MGH17": ("double-exponential", True, lambda a, b, c, d, offset: (offset, a, c, -b, -d)),
}
FORMULAS = {
    "exponential": lambda x, a, b: a * np.exp(b * x),
    "double-exponential": lambda x, a, b, c, d: a * np.exp(b * x) + c * np.exp(d * x),
    "saturation": lambda x, a, b: a * (1 - np.exp(-b * x)),
    "power": lambda x, a, b: a * x**b,
    "michaelis-menten": lambda x, a, b: a * x / (b + x),
    "logistic": lambda x, a, b, c: a / (1 + np.exp(-b * (x - c))),
    "gaussian": lambda x, a, b, c: a * np.exp(-((x - c) ** 2) / (2 * b**2)),
    "sine": lambda x, a, b, c: a * np.sin(b * x + c),
}
_MOVABLE = ("exponential", "double-exponential", "logistic", "gaussian", "sine")


def nist_curve(path):
    """x, y, the certified parameters and their errors, and the residual sum of squares."""
    lines = path.read_text().splitlines()
    header, (y, x) = "\n".join(lines[:60]), np.loadtxt(lines[60:]).T
    table = np.array(re.findall(r"^\s*b\d+ = +\S+ +\S+ +(\S+) +(\S+)", header, re.M), float)
    return x, y, *table.T, float(re.search(r"Sum of Squares: +(\S+)", header)[1])


@dataclass
class Problem:
    x: np.ndarray
    y: np.ndarray
    offset: bool
    squares: float  # what SciPy reaches from the truth, in units that suit it


def noisy_problem(curve, seed, rows=None):
    random = np.random.default_rng([seed, list(FORMULAS).index(curve)])
    uniform, sign = random.uniform, lambda: random.choice([-1, 1])

    def size(low, high):
        return np.exp(uniform(np.log(low), np.log(high)))

    rows, offset = rows or int(size(15, 1000)), bool(random.integers(2))
    spacings = np.linspace(0, 1, rows), uniform(0, 1, rows), np.geomspace(0.003, 1, rows)
    x = spacings[random.integers(2 if curve == "sine" else 3)]
    slow = size(0.3, 4)
    truth = {
        "exponential": [1, sign() * size(0.3, 20)],
        "double-exponential": [1, -slow, sign() * size(0.2, 5), -slow * size(2.5, 15)],
        "saturation": [1, size(0.5, 30)],
        "power": [1, size(0.2, 4) * (sign() if x.min() > 0 else 1)],
        "michaelis-menten": [1, size(0.01, 3)],
        "logistic": [1, sign() * size(3, 80), uniform(0.05, 0.95)],
        "gaussian": [1, size(max(0.005, 1.5 / rows), 0.5), uniform(0.05, 0.95)],
        "sine": [1, 2 * np.pi * size(0.4, rows / 4), uniform(-3, 3)],
    }[curve]

    def model(p):
        return FORMULAS[curve](x, *p[: len(truth)]) + p[-1] * offset

    start = truth + [0] * offset
    spread = model(start).std()
    y = model(start) + spread * size(0.001, 0.4) * random.normal(size=rows)
    with warnings.catch_warnings(action="ignore"):
        best = least_squares(lambda p: model(p) - y, start, method="lm", x_scale="jac")
    x_unit, y_unit = size(1e-9, 1e9), sign() * size(1e-9, 1e9)
    x_shift = (curve in _MOVABLE) * random.choice([0, 1]) * sign() * size(0.1, 1e5)
    y_shift = offset * sign() * spread * size(0.1, 1e5)
    return Problem(
        (x + x_shift) * x_unit, (y + y_shift) * y_unit, offset, 2 * best.cost * y_unit**2
    )
