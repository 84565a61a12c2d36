import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

from engine import InputError
from engine.regression import error_by_degree, infer, normal_equation, random_data, working
from tests.regression.references import design_matrix


def weighted(rows=60, features=2, **options):
    X, y = random_data(rows, features, **options)
    return X, y, np.random.default_rng(0).lognormal(3, 2, rows)


@pytest.mark.parametrize("rows", [60, 150_000])
@pytest.mark.parametrize("model", [{}, {"intercept": False}, {"degree": 3}])
def test_agrees_with_statsmodels(rows, model):
    X, y, w = weighted(rows)
    A, fit = design_matrix(X, **model), normal_equation(X, y, weights=w, **model)
    peer, tests = sm.WLS(y, A, w).fit(), infer(fit, X, y)
    assert_allclose([fit.parameters, tests.standard_errors], [peer.params, peer.bse], rtol=1e-8)
    ours = fit.chi_squared, fit.r_squared, tests.adjusted_r_squared, tests.f_value
    assert_allclose(ours, [peer.ssr, peer.rsquared, peer.rsquared_adj, peer.fvalue], rtol=1e-9)
    new, bands = peer.get_prediction(A[:5], weights=w[:5]), tests.bands(X[:5], w[:5])
    assert_allclose(bands.confidence_edges, new.conf_int().T, rtol=1e-8)
    assert_allclose(bands.prediction_edges, new.conf_int(obs=True).T, rtol=1e-8)
    given, fixed = infer(fit, X, y, rescale=False), sm.WLS(y, A, w).fit(cov_type="fixed scale")
    assert_allclose([given.lower, given.upper], fixed.conf_int().T, rtol=1e-8)
    assert_allclose(given.p_values, fixed.pvalues, rtol=1e-5, atol=1e-300)
    steps = working(fit, X, y)
    assert_allclose(steps.gram, A.T * w @ A)
    assert steps.condition == pytest.approx(np.linalg.cond(A * w[:, None] ** 0.5))


def test_cooks_distances_agree_with_statsmodels():
    X, y, w = weighted(outliers=0.05)
    peer = sm.OLS(y * w**0.5, design_matrix(X) * w[:, None] ** 0.5).fit().get_influence()
    tests = infer(normal_equation(X, y, weights=w), X, y)
    assert_allclose(tests.cooks_distances(X, y, w), peer.cooks_distance[0])


@pytest.mark.parametrize("shape", [(60, 3), (20, 30), (20, 200)])
def test_ridge_agrees_with_scikit_learn(shape):
    X, y, w = weighted(*shape)
    fit, peer = normal_equation(X, y, ridge=30, weights=w), Ridge(30, solver="svd").fit(X, y, w)
    assert_allclose(fit.parameters, [peer.intercept_, *peer.coef_], atol=1e-10)


@pytest.mark.parametrize("options", [{"centre": 1e9}, {"duplicate": True}, {"correlation": 0.9999}])
def test_whole_weights_are_repeated_rows(options):
    X, y = random_data(40, 2, **options)
    w = np.arange(40) % 4
    fit, repeated = normal_equation(X, y, weights=w), normal_equation(X.repeat(w, 0), y.repeat(w))
    assert_allclose(fit.parameters, repeated.parameters, rtol=1e-11)
    assert (fit.rank, fit.degrees_of_freedom) == (3, 27)


def test_held_out_error_is_weighted():
    X, y = random_data(100)
    y[::10] += 1000
    errors = error_by_degree(X, y, [1], weights=np.where(np.arange(100) % 10, 1, 1e-12))
    assert 1 < errors.held_out[0] < 2


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1, -1, 1], "negative in row 2"), ([0, 0, 0], "Every weight"), ([1, np.inf, 1], "row 2")],
)
def test_bad_weights(weights, message):
    with pytest.raises(InputError, match=message):
        normal_equation([1, 2, 3], [1, 2, 4], weights=weights)
