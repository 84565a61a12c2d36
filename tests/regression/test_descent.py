from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import InputError
from engine.regression import (
    METHODS,
    gradient_descent,
    loss_contours,
    measure_crossover,
    moving_line,
    normal_equation,
    random_data,
)
from engine.regression.descent import landscape
from engine.regression.descent.crossover import crossing
from tests.regression.references import design_matrix

RUNAWAY_X = np.array([[1.0], [2], [3], [4], [35]])
RUNAWAY = RUNAWAY_X, 1 - RUNAWAY_X[:, 0]


def losses(X, y, thetas):
    return ((design_matrix(X) @ thetas.T - y[:, None]) ** 2).mean(axis=0)


def assert_converges(X, y, **options):
    run = gradient_descent(X, y, **options)
    A = design_matrix(X - X.mean(axis=0))
    gap = run.predict(X) - A @ np.linalg.lstsq(A, y)[0]
    assert run.stop_reason == "converged"
    assert np.sqrt(np.mean(gap**2)) <= max(run.tolerance, 1e-9) * 1.001 * (y.std() or 1)


def test_tutorial_numbers():
    run = gradient_descent(*random_data())
    assert_allclose([run.intercept, *run.coefficients], [1.0388102, 1.90949642], atol=5e-9)
    assert (np.diff(run.history) <= 0).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("start", ["zero", "random"])
@pytest.mark.parametrize(
    "data",
    [
        RUNAWAY,
        random_data(features=4, correlation=0.8, centre=1e4, spread=50),
        random_data(features=2, duplicate=True),
        random_data(rows=4, features=9),
        random_data(spread=0),
        random_data(noise=0, slope=0),
    ],
    ids=["five points", "offset", "duplicate", "wide", "constant x", "constant y"],
)
def test_the_defaults_converge(method, start, data):
    assert_converges(*data, method=method, start=start)


@pytest.mark.parametrize("method", METHODS)
def test_the_defaults_converge_on_a_real_table(real_data, method):
    lines = (real_data / "tables" / "Auto.csv").read_text().splitlines()[1:]
    table = np.loadtxt([line for line in lines if "?" not in line], delimiter=",", usecols=range(8))
    assert_converges(table[:, 1:], table[:, 0], method=method)


@pytest.mark.parametrize(("method", "memory"), [("batch", 0), ("momentum", 0.9)])
def test_steps_are_the_textbook_s(method, memory):
    X, y = random_data(40, 2, centre=1)
    A, theta, velocity, path = design_matrix(X), np.zeros(3), np.zeros(3), [np.zeros(3)]
    for _ in range(60):
        velocity = memory * velocity - 0.01 * 2 / 40 * A.T @ (A @ theta - y)
        path.append(theta := theta + velocity)
    run = gradient_descent(X, y, 0.01, 60, method=method, scale=False)
    assert (run.stop_reason, run.steps) == ("step limit", 60)
    assert_allclose(run.path, path)


def test_a_pass_of_tiny_stochastic_steps_uses_every_row_once():
    X, y = random_data(70)
    whole = gradient_descent(X, y, 70e-9, 1).path[-1]
    assert_allclose(gradient_descent(X, y, 1e-9, 70, method="stochastic").path[-1], whole, 1e-5)
    sevenths = gradient_descent(X, y, 11e-9, 7, method="minibatch", batch_size=11)
    assert_allclose(sevenths.path[-1], whole, 1e-5)


def test_adam_s_first_step_is_the_rate():
    run = gradient_descent(*random_data(), 0.05, 1, method="adam", scale=False)
    assert_allclose(run.path[1], [0.05, 0.05])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [True, False])
def test_the_path_is_in_the_data_s_units(method, scale):
    X, y = random_data(centre=20, spread=5)
    options = {"method": method, "scale": scale, "start": "random", "steps": 777, "tolerance": 0}
    run = gradient_descent(X, y, **options)
    assert run.path_steps[-1] == run.steps
    assert_allclose(run.history[run.path_steps], losses(X, y, run.path))
    assert_array_equal(gradient_descent(X, y, **options).history, run.history)


@pytest.mark.parametrize("method", ["batch", "momentum"])
@pytest.mark.parametrize("scale", [True, False])
def test_the_limit_is_where_divergence_begins(method, scale):
    options = {"method": method, "scale": scale}
    limit = gradient_descent(*RUNAWAY, steps=0, **options).rates.limit
    assert gradient_descent(*RUNAWAY, 0.99 * limit, **options).stop_reason == "converged"
    assert gradient_descent(*RUNAWAY, 1.01 * limit, **options).stop_reason == "diverged"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rate", [0.1, 1e12])
def test_divergence_stays_finite(method, rate):
    run = gradient_descent(*RUNAWAY, rate, 2000, method=method, scale=False)
    contours = loss_contours(run)
    assert (run.stop_reason == "diverged") == (method != "adam")
    assert all(np.isfinite(a).all() for a in (run.history, run.path, contours.ellipses))


def test_scaling_saves_steps():
    X, y = random_data(centre=5, spread=2)
    assert gradient_descent(X, y, scale=False).steps > 20 * gradient_descent(X, y).steps


@pytest.mark.parametrize("scale", [True, False])
def test_contours_have_the_loss_they_claim(scale):
    X, y = random_data(centre=1)
    contours = loss_contours(gradient_descent(X, y, scale=scale))
    for loss, ellipse in zip(contours.losses, contours.ellipses, strict=True):
        assert_allclose(losses(X, y, ellipse.T), loss)


def test_the_moving_line_of_one_feature_among_several():
    X, y = random_data(features=3, noise=0, correlation=0.5, centre=4)
    line = moving_line(gradient_descent(X, y), X, y, feature=1)
    assert_allclose(np.interp(line.x, line.ends, line.exact), line.y)
    assert_allclose(line.path[[0, -1]], [[0, 0], line.exact])


@pytest.mark.parametrize(
    "options", [{"rate": 0}, {"rate": np.nan}, {"steps": -1}, {"method": "x"}, {"start": "x"}]
)
def test_bad_settings(options):
    with pytest.raises(InputError):
        gradient_descent(*RUNAWAY, **options)


def test_crossing():
    assert crossing([10, 1000], [4, 0.25]) == pytest.approx(100)
    assert crossing([1, 10, 1000], [0.9, 2, 0.5]) == pytest.approx(100)
    assert crossing([10, 1000], [4, 2]) is None


def test_the_crossover_measures_each_size_and_heeds_its_budget():
    sizes = {"row_counts": [100, 400], "feature_counts": [2, 8]}
    loose = measure_crossover(600, 1e-2, **sizes)
    tight = measure_crossover(0, 1e-8, **sizes)
    assert [(t.rows, t.features) for t in loose.by_rows.timings] == [(100, 20), (400, 20)]
    assert (loose.by_features.complete, tight.by_features.complete) == (True, False)
    assert tight.by_rows.timings[0].steps > 2 * loose.by_rows.timings[0].steps


def test_the_exact_time_is_that_of_the_solve_that_is_shown(monkeypatch):
    clock, fits = [0.0], []

    def solve(*arguments, **options):
        clock[0] += 7
        fits.append(normal_equation(*arguments, **options))
        return fits[-1]

    monkeypatch.setattr(landscape, "normal_equation", solve)
    monkeypatch.setattr(landscape, "time", SimpleNamespace(perf_counter=lambda: clock[0]))
    made = landscape.loss_landscape(*RUNAWAY)
    assert (made.exact_seconds, made.setup_seconds) == (7, 0)
    assert made.exact.coefficients is fits[0].coefficients
