import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

from engine.regression import (
    correct_digits,
    infer,
    local_fit,
    normal_equation,
    qq_points,
    random_data,
)
from tests.regression.references import NIST_SETS, certified, design_matrix


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("rows", "features", "degree"), [(12, 1, 1), (80, 3, 2), (30_000, 4, 1)])
def test_agrees_with_statsmodels(intercept, rows, features, degree):
    X, y = random_data(rows, features, noise=9, correlation=0.5, centre=2)
    fit = normal_equation(X, y, intercept, degree)
    ours = infer(fit, X, y, level=0.9)
    theirs = sm.OLS(y, design_matrix(X, intercept, degree)).fit()
    assert_allclose(ours.standard_errors, theirs.bse, rtol=1e-9)
    assert_allclose(ours.p_values, theirs.pvalues, rtol=1e-7)
    assert_allclose(np.column_stack([ours.lower, ours.upper]), theirs.conf_int(0.1), rtol=1e-8)
    assert_allclose(
        [fit.r_squared, ours.adjusted_r_squared, ours.f_value, ours.f_p_value],
        [theirs.rsquared, theirs.rsquared_adj, theirs.fvalue, theirs.f_pvalue],
        rtol=1e-7,
    )
    bands = ours.bands(X[:5] * 2)
    expected = theirs.get_prediction(design_matrix(X[:5] * 2, intercept, degree)).summary_frame(0.1)
    assert_allclose(bands.confidence_edges, expected[["mean_ci_lower", "mean_ci_upper"]].T)
    assert_allclose(bands.prediction_edges, expected[["obs_ci_lower", "obs_ci_upper"]].T)


@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_certified_errors(real_data, name):
    nist = certified(real_data, name)
    result = infer(normal_equation(nist.X, nist.y, **nist.model), nist.X, nist.y)
    if nist.residual_sd == 0:
        assert "every standard error is zero" in result.reason
    else:
        assert correct_digits(result.standard_errors, nist.standard_errors) >= 12
        assert correct_digits(result.residual_sd, nist.residual_sd) >= 13


def test_faint_noise_on_the_fast_route():
    X, y = random_data(50_000, 2, noise=1e-10)
    assert infer(normal_equation(X, y), X, y).residual_sd == pytest.approx(1e-10, rel=0.02, abs=0)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_do_not_change_the_tests(unit):
    X, y = random_data(30)
    plain, scaled = (infer(normal_equation(X, t), X, t) for t in (y, y * unit))
    assert_allclose(scaled.t_values, plain.t_values)


@pytest.mark.parametrize(
    ("data", "fit", "reason"),
    [
        (random_data(), lambda X, y: normal_equation(X, y, ridge=1), "Ridge"),
        (random_data(), local_fit, "locally weighted"),
        (random_data(duplicate=True), normal_equation, "Dependent"),
        (random_data(rows=2), normal_equation, "every row"),
        (random_data(noise=0), normal_equation, "exact"),
        (random_data(100_000, 5, noise=0), normal_equation, "exact"),
        (random_data(noise=0, slope=0), normal_equation, "does not vary"),
    ],
)
def test_left_out_with_the_reason(data, fit, reason):
    assert reason in infer(fit(*data), *data).reason


def test_qq_points_keep_the_tails():
    residuals = np.random.default_rng(0).standard_t(3, 100_000)
    expected, observed = qq_points(residuals)
    assert len(expected) <= 1000
    assert_allclose(observed[-20:], np.sort(stats.zscore(residuals))[-20:])
    assert expected[0] == pytest.approx(stats.norm.ppf(0.5 / 100_000))
