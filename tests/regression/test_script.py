import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.data.export import csv_bytes
from engine.regression import (
    CURVES,
    fit_curve,
    local_fit,
    normal_equation,
    numpy_script,
    random_data,
)
from tests.regression.test_curves import measured


def run_script(folder, fit, X, y, names=None, target="y", weights=None):
    columns = dict(zip(names or map(str, range(X.shape[1])), X.T, strict=True))
    weighted = {} if weights is None else {"weight": weights}
    (folder / "data.csv").write_bytes(csv_bytes(columns | {target: y} | weighted))
    (folder / "fit.py").write_text(numpy_script(fit, target), encoding="ascii")
    command = [sys.executable, "-X", "utf8", folder / "fit.py"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def numbers(output):
    return [float(line.split()[-1]) for line in output.splitlines()[1:]]


@pytest.mark.parametrize(
    ("data", "model"),
    [
        ({}, {}),
        ({"features": 3, "centre": 1e6}, {}),
        ({"features": 2}, {"degree": [3, 2]}),
        ({"centre": 2000, "spread": 10}, {"degree": 8}),
        ({}, {"degree": 3, "intercept": False}),
        ({"features": 2}, {"degree": 2, "ridge": 4.0}),
        ({"features": 2, "duplicate": True}, {}),
        ({"rows": 3, "features": 6}, {"intercept": False}),
        ({"rows": 1}, {}),
    ],
)
def test_the_script_reproduces_the_fit(tmp_path, data, model):
    X, y = random_data(**{"rows": 50} | data)
    fit = normal_equation(X, y, **model)
    printed = numbers(run_script(tmp_path, fit, X, y))
    assert_allclose(printed, [fit.intercept, *fit.coefficients], rtol=1e-8)


def test_the_script_reproduces_a_local_fit(tmp_path):
    X, y = random_data(50, 2, curve=1)
    fit = local_fit(X, y, 0.4)
    assert_allclose(numbers(run_script(tmp_path, fit, X, y)), fit.predict(X[:20]), rtol=1e-6)


@pytest.mark.parametrize("model", [{}, {"degree": 3}, {"ridge": 5}, {"intercept": False}])
def test_the_script_reproduces_a_weighted_fit(tmp_path, model):
    (X, y), w = random_data(50, 2), np.arange(1, 51.0)
    fit = normal_equation(X, y, weights=w, **model)
    printed = numbers(run_script(tmp_path, fit, X, y, weights=w))
    assert_allclose(printed, [fit.intercept, *fit.coefficients], rtol=1e-8)


@pytest.mark.parametrize("curve", CURVES)
def test_the_script_reproduces_a_curve(tmp_path, curve):
    x, y, sigma = measured(curve, offset=3)
    fit = fit_curve(x, y, curve, True, sigma, rescale=curve == "sine")
    *lines, last = run_script(tmp_path, fit, x[:, None], y, weights=sigma**-2).splitlines()[1:]
    printed = np.array([line.split()[1::2] for line in lines], float)
    assert_allclose(printed.T, [fit.estimates, [*fit.standard_errors.values()]], rtol=1e-6)
    assert float(last.split()[1]) == pytest.approx(fit.chi_squared)


@pytest.mark.parametrize(
    "other", [lambda X, y: (X[1:], y[1:]), lambda X, y: (X[:, ::-1], y), lambda X, y: (X, y[::-1])]
)
def test_the_script_refuses_other_data(tmp_path, other):
    X, y = random_data(50, 2)
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        run_script(tmp_path, normal_equation(X, y), *other(X, y))
    assert "not the data that was fitted" in refusal.value.stderr and not refusal.value.stdout


def test_the_script_says_where_it_cannot_match(tmp_path):
    X, y = random_data(50, centre=2000, spread=10)
    assert "differ" in run_script(tmp_path, normal_equation(X, y, degree=9, ridge=1), X, y)


def test_names_stay_text(tmp_path):
    names = ['"""\nraise SystemExit(3)\n"""', "'); raise SystemExit(3) #\\", "{0} قد"]
    target = "y\rraise SystemExit(3)"
    X, y = random_data(20, 3)
    fit = normal_equation(X, y, names=names)
    output = run_script(tmp_path, fit, X, y, names, target)
    assert all(name in output for name in names)
    assert np.isclose(float(output.split()[-1]), fit.coefficients[-1])
