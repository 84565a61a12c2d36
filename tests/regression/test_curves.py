import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit
from scipy.stats import norm

from engine import InputError
from engine.regression import CURVES, correct_digits, fit_curve, infer, log_line, residuals
from tests.regression.curve_problems import FORMULAS, NIST_CURVES, nist_curve, noisy_problem

TRUTHS = {
    "exponential": [50, -0.4],
    "double-exponential": [20, -0.2, 60, -2],
    "saturation": [50, 0.4],
    "power": [3, 1.5],
    "michaelis-menten": [50, 2],
    "logistic": [50, -1.5, 4],
    "gaussian": [-50, 0.8, 6],
    "sine": [20, 3, -2],
}


def measured(curve, offset=0, rows=80):
    random = np.random.default_rng(0)
    x, sigma = random.uniform(0, 10, rows), random.uniform(0.1, 0.5, rows)
    return x, FORMULAS[curve](x, *TRUTHS[curve]) + offset + sigma * random.normal(size=rows), sigma


@pytest.mark.parametrize("name", ["BoxBOD", "DanWood", "Rat42", "Eckerle4", "MGH17"])
def test_nist_with_no_start(real_data, name):
    curve, offset, as_nist = NIST_CURVES[name]
    x, y, parameters, errors, squares = nist_curve(real_data / "nist-curves" / f"{name}.dat")
    fit = fit_curve(x, y, curve, offset)
    assert correct_digits(fit.chi_squared, squares) >= 10
    assert correct_digits(as_nist(**fit.parameters), parameters) >= 7
    shared = [
        (fit.standard_errors[ours], error)
        for ours, value in fit.parameters.items()
        for theirs, error in zip(parameters, errors, strict=True)
        if np.isclose(abs(value), abs(theirs), rtol=1e-6)
    ]
    assert len(shared) >= 2 and correct_digits(*zip(*shared, strict=True)) >= 6
    assert not fit.undetermined


@pytest.mark.parametrize("curve", CURVES)
def test_the_best_fit_at_any_scale_and_offset(curve):
    for seed in range(15):
        problem = noisy_problem(curve, seed)
        fit = fit_curve(problem.x, problem.y, curve, problem.offset)
        squares = np.sum((fit.predict(problem.x) - problem.y) ** 2)
        assert squares <= problem.squares * (1 + 1e-6), seed
        assert fit.chi_squared == pytest.approx(squares, rel=1e-6)


@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize(("offset", "rescale"), [(0, False), (7, True)])
def test_errors_and_bands_agree_with_scipy_from_the_truth(curve, offset, rescale):
    x, y, sigma = measured(curve, offset)
    start = TRUTHS[curve] + [offset] * bool(offset)

    def model(x, *p):
        return FORMULAS[curve](x, *p[: len(TRUTHS[curve])]) + p[-1] * bool(offset)

    best, covariance = curve_fit(model, x, y, start, sigma, not rescale, ftol=1e-14, xtol=1e-14)
    fit = fit_curve(x, y, curve, bool(offset), sigma, rescale)
    assert_allclose(fit.estimates, best, rtol=1e-5)
    assert_allclose([*fit.standard_errors.values()], covariance.diagonal() ** 0.5, rtol=1e-4)
    assert fit.chi_squared == pytest.approx(np.sum(((y - model(x, *best)) / sigma) ** 2))
    tests = infer(fit, x, y)
    assert_allclose(tests.standard_errors, [*fit.standard_errors.values()])
    assert rescale or tests.critical_t == pytest.approx(norm.ppf(0.975))
    slopes = np.array(
        [(model(x, *p) - model(x, *best)) * 1e7 for p in best + 1e-7 * np.eye(len(best))]
    )
    spread = np.einsum("ik,ij,jk->k", slopes, covariance, slopes) ** 0.5
    assert_allclose(tests.bands(x).confidence, tests.critical_t * spread, rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize("curve", ["exponential", "gaussian", "sine"])
def test_many_rows(curve):
    x, y, _ = measured(curve, rows=30_000)
    best = curve_fit(FORMULAS[curve], x, y, TRUTHS[curve], ftol=1e-14, xtol=1e-14)[0]
    assert_allclose(fit_curve(x, y, curve).estimates, best, rtol=1e-7)


@pytest.mark.parametrize("curve", CURVES)
def test_exact_data_gives_its_parameters(curve):
    x = np.linspace(0, 10, 41)
    fit = fit_curve(x, FORMULAS[curve](x, *TRUTHS[curve]), curve)
    assert_allclose(fit.estimates, TRUTHS[curve], rtol=1e-9)
    assert not fit.notes


def test_an_exponential_far_from_zero_is_given_from_its_first_x():
    t = np.arange(30.0)
    fit = fit_curve(t + 1.7e9, 5 * np.exp(-0.2 * t), "exponential")
    assert fit.parameters == pytest.approx({"a": 5, "b": -0.2})
    assert fit.formula == "a * exp(b * (x - 1700000000.0))" and "1700000000" in fit.notes[0]


@pytest.mark.parametrize(
    ("curve", "truth", "vague"),
    [
        ("saturation", lambda x: 3 * x, {"a", "b"}),
        ("michaelis-menten", lambda x: 3 * x, {"a", "b"}),
        ("logistic", lambda x: np.exp(0.4 * x), {"a", "c"}),
        ("double-exponential", lambda x: 30 * np.exp(-0.4 * x), {"c"}),
        ("gaussian", lambda x: 0 * x, {"b", "c"}),
        ("sine", lambda x: 0 * x, {"b", "c"}),
    ],
)
def test_what_the_data_cannot_determine_is_named(curve, truth, vague):
    x = np.linspace(0, 10, 40)
    fit = fit_curve(x, truth(x) + 0.1 * np.random.default_rng(1).normal(size=40), curve)
    assert vague & set(fit.undetermined) if "double" in curve else vague <= set(fit.undetermined)
    assert "cannot determine" in fit.notes[0]


@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize("offset", [False, True])
@pytest.mark.parametrize("y", [[0] * 6, [7] * 6, [0, 0, 0, 0, 0, 1e200], [1, -1, 1, -1, 1, -1]])
def test_hopeless_data_still_gives_a_curve(curve, offset, y):
    x, y = np.arange(6.0), np.array(y, float)
    fit = fit_curve(x, y, curve, offset)
    assert fit.rmse <= abs(y).max() and np.isfinite(residuals(fit, x, y).values).all()
    infer(fit, x, y)


def test_a_line_through_log_y_is_another_answer():
    x, y, _ = measured("exponential")
    fit = fit_curve(x, y, "exponential")
    line, (b, log_a) = log_line(fit, x, y), np.polyfit(x, np.log(y), 1)
    assert line.parameters == pytest.approx({"a": np.exp(log_a), "b": b})
    assert line.chi_squared == pytest.approx(np.sum((y - line.predict(x)) ** 2))
    assert line.chi_squared > 1.1 * fit.chi_squared
    with pytest.raises(InputError, match="no logarithm"):
        log_line(fit_curve(x, y - 2, "exponential"), x, y - 2)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([1, 2, 3], {"curve": "__import__('os')"}, "choose one of exponential"),
        ([1, 1, 2], {"curve": "gaussian"}, "3 different values of x"),
        ([1, np.nan, 2], {}, "row 2"),
        ([-1, 1, 2], {"curve": "power"}, "negative x"),
        ([[1, 2]] * 3, {}, "one feature"),
        ([1, 2, 3], {"sigma": [1, 0, 1]}, "zero or negative in row 2"),
        ([1, 2, 3], {"sigma": [1, 1]}, "each of 3 rows"),
        ([1, 2, 3], {"offset": "no"}, "True or False"),
    ],
)
def test_bad_input(x, options, message):
    with pytest.raises(InputError, match=message):
        fit_curve(x, [1, 2, 4], **{"curve": "exponential"} | options)
