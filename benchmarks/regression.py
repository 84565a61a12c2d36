"""Regression beside NumPy and scikit-learn: speed, memory and NIST's certified digits."""

import tracemalloc
import warnings
from functools import partial

import numpy as np
from scipy.optimize import curve_fit
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from statsmodels.api import OLS, WLS
from statsmodels.nonparametric.kernel_regression import KernelReg

from benchmarks.harness import Row, median_seconds, once
from engine.data.folders import data_folder
from engine.regression import (
    CURVES,
    Recipe,
    correct_digits,
    degrees_to_try,
    error_by_degree,
    fit_curve,
    gradient_descent,
    grid,
    infer,
    local_fit,
    normal_equation,
    random_data,
    working,
)
from tests.regression.curve_problems import FORMULAS, NIST_CURVES, nist_curve, noisy_problem
from tests.regression.references import NIST_SETS, certified, design_matrix


def run():
    yield from _million_rows()
    yield from _other_shapes()
    yield from _wide()
    yield from _curves()
    yield from _nist_curves()
    yield from _descent()
    yield from _statistics()
    if (data_folder() / "nist").is_dir():
        yield from _nist()


def _beside(feature, ours, peer, theirs, figure=""):
    seconds, peer_seconds = median_seconds(ours), median_seconds(theirs, 3)
    return Row(feature, seconds=seconds, peer=peer, peer_seconds=peer_seconds, figure=figure)


def _million_rows():
    X, y = random_data(1_000_000, 50)
    ours, feature = partial(normal_equation, X, y), "Normal equation, 1,000,000 × 50"
    ours()
    tracemalloc.start()
    ours()
    memory = f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB beyond X"
    tracemalloc.stop()
    yield _beside(feature, ours, "lstsq", partial(np.linalg.lstsq, X, y), memory)
    yield _beside(feature, ours, "bare X.T @ X", lambda: X.T @ X)


def _other_shapes():
    cases = {
        "500 × 1": (random_data(), 1),
        "100,000 × 10": (random_data(100_000, 10), 1),
        "1,000,000 × 1, degree 5": (random_data(1_000_000), 5),
        "10,000 × 1,000": (random_data(10_000, 1000), 1),
        "300,000 × 50, correlation 0.999": (random_data(300_000, 50, correlation=0.999), 1),
        "300,000 × 50 and a duplicate": (random_data(300_000, 50, duplicate=True), 1),
    }
    for name, ((X, y), degree) in cases.items():
        ours = partial(normal_equation, X, y, degree=degree)
        theirs = partial(LinearRegression().fit, design_matrix(X, False, degree), y)
        yield _beside(f"Normal equation, {name}", ours, "scikit-learn", theirs, ours().route)


def _wide():
    X, y = random_data(120, 2500)
    kinds = {"": X, ", a row repeated": X[[1, *range(1, 120)]]}
    kinds[", one column 10⁷ times the others"] = X * np.append(1e7, np.ones(2499))
    for kind, A in kinds.items():
        ours, theirs = partial(normal_equation, A, y), partial(np.linalg.lstsq, A, y)
        yield _beside(f"Normal equation, 120 × 2,500{kind}", ours, "lstsq", theirs)
        with warnings.catch_warnings(action="ignore"):
            ours, theirs = partial(ours, ridge=1), partial(Ridge().fit, A, y)
            row = _beside(f"Ridge, 120 × 2,500{kind}", ours, "scikit-learn", theirs)
        yield row
    data = Recipe(rows=100, features=12).generate()
    degrees = degrees_to_try(data, 20)
    seconds = median_seconds(partial(error_by_degree, data.X, data.y, degrees))
    tried = f"degrees 1 to {len(degrees)}"
    yield Row("Held-out error, 100 × 12 at degree 20", seconds=seconds, figure=tried)


def _scipy_squares(curve, offset, x, y):
    """The residual sum that `curve_fit` reaches with no start."""
    count = len(CURVES[curve].names)

    def model(x, *p):
        return FORMULAS[curve](x, *p[:count]) + p[-1] * offset

    with warnings.catch_warnings(action="ignore"):
        try:
            return np.sum((model(x, *curve_fit(model, x, y, np.ones(count + offset))[0]) - y) ** 2)
        except RuntimeError:
            return np.inf


def _curves():
    """Problems at any scale and offset. The best fit is SciPy's from the truth, to 1 in 10⁶."""
    for curve in CURVES:
        ours = theirs = 0
        for seed in range(1000, 1100):
            p = noisy_problem(curve, seed)
            best = p.squares * (1 + 1e-6)
            ours += fit_curve(p.x, p.y, curve, p.offset).chi_squared <= best
            theirs += _scipy_squares(curve, p.offset, p.x, p.y) <= best
        large = [noisy_problem(curve, seed, 1000) for seed in range(2000, 2020)]
        times = [once(partial(fit_curve, p.x, p.y, curve, p.offset)) for p in large]
        figure = (
            f"slowest {max(times) * 1000:.0f} ms; best fit in {ours} of 100 (curve_fit: {theirs})"
        )
        yield Row(f"Curve, {curve}, 1,000 rows", seconds=np.median(times), figure=figure)


def _nist_curves():
    for name, (curve, offset, _) in NIST_CURVES.items():
        if (path := data_folder() / "nist-curves" / f"{name}.dat").exists():
            x, y, _, _, squares = nist_curve(path)
            ours = correct_digits(fit_curve(x, y, curve, offset).chi_squared, squares)
            theirs = correct_digits(_scipy_squares(curve, offset, x, y), squares)
            figure = f"{ours:.1f} (fit_curve); {theirs:.1f} (curve_fit)"
            yield Row(f"Correct digits of the residual sum, NIST {name}", figure=figure)


def _descent():
    X, y = random_data(centre=50)
    ours = partial(gradient_descent, X, y, steps=10_000, scale=False)
    yield Row("Gradient descent, 10,000 recorded steps", seconds=median_seconds(ours))
    X, y = random_data(1_000_000, 10)
    ours, theirs = partial(gradient_descent, X, y), partial(SGDRegressor(random_state=0).fit, X, y)
    yield _beside("Gradient descent, 1,000,000 × 10", ours, "SGDRegressor", theirs)


def _statistics():
    X, y = random_data(200_000, 20)
    A = design_matrix(X)
    yield _beside(
        "Fit with standard errors, 200,000 × 20",
        lambda: infer(normal_equation(X, y), X, y),
        "statsmodels",
        lambda: OLS(y, A).fit().bse,
    )
    w = np.random.default_rng(0).uniform(0.1, 10, len(y))
    yield _beside(
        "Weighted fit with standard errors, 200,000 × 20",
        lambda: infer(normal_equation(X, y, weights=w), X, y),
        "statsmodels",
        lambda: WLS(y, A, w).fit().bse,
    )
    x, target = random_data(20_000, curve=1)
    points = grid(x)
    yield _beside(
        "Locally weighted curve, 20,000 rows",
        lambda: local_fit(x, target, 0.3).predict(points),
        "statsmodels",
        lambda: KernelReg(target, x, "c", bw=[0.3], rng=0).fit(points),
    )


def _nist():
    for name in NIST_SETS:
        nist = certified(data_folder(), name)
        fit = normal_equation(nist.X, nist.y, **nist.model)
        textbook = working(fit, nist.X, nist.y).textbook
        answers = {
            fit.route: fit.parameters,
            "lstsq": np.linalg.lstsq(design_matrix(nist.X, **nist.model), nist.y)[0],
            "inv(XᵀX)": 0 * fit.parameters if textbook is None else textbook,
        }
        digits = (f"{correct_digits(a, nist.parameters):.1f} ({by})" for by, a in answers.items())
        yield Row(f"Correct digits, NIST {name}", figure="; ".join(digits))
