"""The numbers that the screens draw."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import InputError
from engine import regression as r
from engine.data.observations import Input, RegressionData
from tests.regression.references import design_matrix

FLATS = RegressionData(
    np.array([[0, 1, 50.123456], [1, 0, 20], [0, 0, 90]]),
    np.array([1.0, 2, 3]),
    (Input("size", ("small", "medium", "large")), Input("area")),
    "price",
    "flats",
)


def test_residuals_and_their_root_mean_square():
    X, y = r.random_data(300, 2)
    A, fit = design_matrix(X), r.normal_equation(X, y)
    expected = y - A @ np.linalg.lstsq(A, y)[0]
    assert_allclose(r.residuals(fit, X, y).values, expected, atol=1e-12)
    assert fit.rmse == pytest.approx(expected.std())
    assert r.normal_equation(X, y * 1e200).rmse == pytest.approx(expected.std() * 1e200)
    some = r.residuals(fit, X, y, limit=20)
    assert len(some.rows) == 20
    assert_allclose(some.values, expected[some.rows], atol=1e-12)
    local = r.local_fit(X, y)
    assert local.rmse == pytest.approx(np.sqrt(np.mean(r.residuals(local, X, y).values ** 2)))


def test_the_surface_has_a_row_for_each_value_of_the_second_feature():
    X = r.random_data(30, 2)[0]
    surface = r.prediction_surface(r.normal_equation(X, X @ [1, 10]), X, steps=4)
    assert_allclose(surface.heights, surface.first + 10 * surface.second[:, None])
    assert surface.first[0] < X[:, 0].min() < X[:, 0].max() < surface.first[-1]


def test_the_degrees_to_try():
    def top(degree=1, **recipe):
        return len(r.degrees_to_try(r.Recipe(**recipe).generate(), degree))

    assert (top(), top(17), top(rows=9), top(features=25), top(features=90)) == (12, 17, 6, 4, 2)
    assert r.degrees_to_try(FLATS) == [[1, 1, 1], [1, 1, 2]]


def test_spans_and_typed_values():
    assert FLATS.spans() == {"area": (20, 50.12, 90)}
    assert_array_equal(FLATS.encode({"size": "large", "area": 7}), [[0, 1, 7]])
    for typed in ({"size": "Large", "area": 7}, {"size": "large", "area": "big"}, {"area": 7}):
        with pytest.raises(InputError):
            FLATS.encode(typed)


def test_a_fit_without_noise_finds_the_recipe_s_truth():
    recipe = r.Recipe(noise=0, features=3, curve=0.5, slope=-3)
    data = recipe.generate()
    fit = r.normal_equation(data.X, data.y, degree=2, names=data.names)
    expected = [recipe.true_parameters.get(name, 0) for name in fit.parameter_names]
    assert_allclose(fit.parameters, expected, atol=1e-12)
    assert r.Recipe(duplicate=True).generate().names == ["x", "copy of x"]
    assert_array_equal(r.Recipe().generate().y, r.random_data()[1])


def test_the_ladder_of_rates_straddles_the_limit():
    X, y = r.random_data()
    ladder = r.learning_rates(r.loss_landscape(X, y), X).ladder()
    assert ladder == sorted(set(ladder))
    assert {0.002, 0.1, 0.98, 1.0, 1.02, 7.0} <= set(ladder)
    assert 0.001 <= ladder[0] < ladder[-1] <= 10


def test_elongation_is_the_condition_number():
    X, y = r.random_data(features=2, centre=5)
    landscape = r.loss_landscape(X, y, scale=False)
    assert landscape.elongation == pytest.approx(np.linalg.cond(design_matrix(X)))


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def test_memory_estimates_are_near_the_real_peaks():
    recipe = r.Recipe(rows=200_000, features=8, duplicate=True, correlation=0.5)
    tall, wide = r.random_data(500_000), r.random_data(1500, 500, duplicate=True)
    cases = [
        (recipe.megabytes, recipe.generate),
        (r.fit_megabytes(1500, 501), lambda: r.normal_equation(*wide)),
        (r.descent_megabytes(1500, 501), lambda: r.gradient_descent(*wide, steps=9)),
        (
            r.descent_megabytes(500_000, 1),
            lambda: r.gradient_descent(*tall, steps=9, method="stochastic"),
        ),
    ]
    for estimate, work in cases:
        work()  # imports are no part of it
        assert estimate / 4 < peak_megabytes(work) <= estimate
