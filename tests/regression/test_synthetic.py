import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import InputError
from engine.regression import Recipe, grid, plot_sample, random_data


def test_the_defaults_are_the_tutorial_s_draws():
    legacy = np.random.RandomState(42)
    x = legacy.randn(500, 1)
    X, y = random_data()
    assert_array_equal(X, x)
    assert_array_equal(y, (2 * x + 1 + 1.2 * legacy.randn(500, 1))[:, 0])


def test_the_options_shape_the_data():
    truth = {"slope": 6, "intercept": -1, "curve": 0.5, "duplicate": True}
    X, y = random_data(50_000, 3, 0, correlation=0.8, centre=10, spread=2, **truth)
    assert_allclose(y, -1 + X[:, :3] @ [6, -3, 2] + 0.5 * X[:, 0] ** 2)
    assert_array_equal(y, Recipe(features=3, **truth).truth(X))
    assert_allclose(np.corrcoef(X.T)[1], [0.8, 1, 0.8, 0.8], atol=0.01)
    assert_allclose([X.mean(), X.std()], [10, 2], atol=0.03)
    assert_array_equal(X[:, 3], X[:, 0])


def test_outliers_move_only_their_share():
    moved = random_data(outliers=0.1)[1] - random_data()[1]
    assert (moved != 0).sum() == (moved > 5).sum() == 50


@pytest.mark.parametrize(
    "options", [{"rows": 0}, {"noise": np.nan}, {"seed": -1}, {"rows": 10**6, "features": 1000}]
)
def test_bad_settings(options):
    with pytest.raises(InputError):
        random_data(**options)


def test_a_plot_sample_keeps_the_extremes():
    X, y = random_data(100_000)
    rows = plot_sample(X, y, 500)
    assert len(set(rows)) == 500
    assert {X.argmin(), X.argmax(), y.argmin(), y.argmax()} <= set(rows)


def test_a_grid_around_one_value_has_width():
    assert_allclose(grid(np.array([5.0, 5.0]), 3), [4, 5, 6])
