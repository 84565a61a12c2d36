"""Many more features than rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import InputError
from engine.regression import Recipe, degrees_to_try, normal_equation, residuals
from tests.regression.references import exact_parameters


def wide(kind):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(8, 66)), random.normal(size=8)
    if kind == "far from zero":
        X += 1e9
    elif kind == "a repeated row":
        X[1] = X[0]
    elif kind != "plain":
        X[:, 3] *= float(kind)
    return X, y


@pytest.mark.parametrize(
    "kind", ["plain", "far from zero", "a repeated row", "1e7", "1e13", "1e45"]
)
@pytest.mark.parametrize("ridge", [0, 2.0])
def test_agrees_with_exact_arithmetic(kind, ridge):
    X, y = wide(kind)
    fit = normal_equation(X, y, ridge=ridge)
    expected = exact_parameters(X, y, ridge=ridge or 1e-30)
    assert_allclose(fit.parameters, expected, rtol=1e-8)
    assert fit.mean_squared_error == pytest.approx(np.mean((fit.predict(X) - y) ** 2), abs=1e-12)
    assert fit.rank == 8 - (kind == "a repeated row") == 67 - len(fit.dependent)


def test_the_fit_knows_its_rows_in_any_order():
    X, y = wide("plain")
    fit = normal_equation(X, y)
    assert_allclose(residuals(fit, X[::-1], y[::-1]).values, 0, atol=1e-12)
    with pytest.raises(InputError, match="not the 8 rows"):
        residuals(fit, X, y[::-1])
    X[2, 5] = np.nan
    with pytest.raises(InputError, match="row 3"):
        normal_equation(X, y)


@pytest.mark.parametrize(("rows", "features", "top"), [(100, 12, 6), (12, 1, 20), (20, 300, 1)])
def test_degrees_stop_where_the_rows_cannot_support_them(rows, features, top):
    assert len(degrees_to_try(Recipe(rows=rows, features=features).generate(), 20)) == top
