"""Dependent 0/1 columns, whose rounding errors add up over the rows instead of cancelling."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.regression import gradient_descent, infer, normal_equation


def categories(rows, levels, order="shuffled"):
    """Every level's 0/1 column, a target, and its mean at each level."""
    random = np.random.default_rng(rows)
    level = np.arange(rows) % levels if order == "cyclic" else random.integers(levels, size=rows)
    if order == "sorted":
        level.sort()
    y = level + random.normal(size=rows)
    return np.eye(levels, dtype=np.uint8)[level], y, np.bincount(level, y) / np.bincount(level)


@pytest.mark.parametrize("order", ["shuffled", "sorted", "cyclic"])
@pytest.mark.parametrize(
    ("rows", "levels"), [(1000, 3), (30_000, 7), (20_000, 60), (300_000, 7), (2_000_000, 2)]
)
def test_every_level_of_a_category(rows, levels, order):
    X, y, means = categories(rows, levels, order)
    fit = normal_equation(X, y)
    assert (fit.rank, fit.route) == (levels, "Minimum norm")
    assert [len(sources) for sources in fit.dependent.values()] == [levels - 1]
    assert_allclose(fit.parameters, [means.mean(), *(means - means.mean())], atol=1e-10)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("order", ["shuffled", "sorted"])
def test_nested_categories(order, intercept):
    groups = np.repeat(np.eye(3), 3, axis=0)
    towns, y, means = categories(200_000, 9, order)
    fit = normal_equation(np.hstack([towns, towns @ groups])[:, 1:], y, intercept)
    distinct = np.hstack([np.eye(9), groups])[:, 1:]
    centred = distinct - intercept * distinct.mean(axis=0)
    assert fit.rank == 9
    assert_allclose(fit.coefficients, np.linalg.pinv(centred, 1e-10) @ means, atol=1e-10)


@pytest.mark.parametrize("degree", [1, 3])
def test_other_columns_are_not_named(degree):
    X, y, _ = categories(100_000, 3, "sorted")
    X = np.column_stack([np.random.default_rng(0).normal(size=len(y)), X])
    fit = normal_equation(X, y, degree=[degree, 1, 1, 1])
    assert (fit.route, fit.dependent) == ("Minimum norm", {"x4": ("x2", "x3")})
    assert fit.coefficients[1:4].sum() == pytest.approx(0, abs=1e-10)


@pytest.mark.parametrize("closeness", [1e-7, 1e-11, 1e-13])
def test_close_columns_beside_dependent_ones_stay_independent(closeness):
    X, y, _ = categories(300_000, 3, "sorted")
    x, other = np.random.default_rng(0).normal(size=(2, len(y)))
    fit = normal_equation(np.column_stack([X, x, x + closeness * other]), y)
    assert (fit.rank, list(fit.dependent)) == (5, ["x3"])


def test_one_row_in_a_million_makes_a_column_independent():
    X, y, _ = categories(1_000_000, 3)
    X[77] = 0
    fit = normal_equation(X, y)
    assert fit.rank == 4
    assert fit.intercept == pytest.approx(y[77], abs=1e-8)


@pytest.mark.parametrize("ridge", [1e-30, 1e-22, 1e-18, 1e-12, 1e-6, 50])
def test_ridge_of_any_strength(ridge):
    X, y, means = categories(30_000, 7, "sorted")
    counts = X.sum(axis=0)
    shrinkage = counts / (counts + ridge)
    intercept = np.average(means, weights=shrinkage)
    fit = normal_equation(X, y, ridge=ridge)
    assert (fit.rank, fit.route) == (7, "QR with ridge")
    assert_allclose(fit.parameters, [intercept, *shrinkage * (means - intercept)], atol=1e-8)
    assert fit.mean_squared_error == pytest.approx(np.mean((y - fit.predict(X)) ** 2))
    with_curve = np.column_stack([X, np.cos(np.arange(len(y)))])
    effects = normal_equation(with_curve, y, degree=[1] * 7 + [3], ridge=ridge).coefficients[:7]
    assert_allclose(effects, fit.coefficients, atol=1e-3)
    assert effects.sum() == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("scale", [True, False])
def test_descent_and_inference_see_the_dependence(scale):
    X, y, means = categories(300_000, 7, "sorted")
    run = gradient_descent(X, y, scale=scale)
    assert run.stop_reason == "converged"
    assert run.landscape.elongation < 4
    assert_allclose(run.predict(np.eye(7)), means, atol=1e-9)
    assert "Dependent columns" in infer(run.landscape.exact, X, y).reason
