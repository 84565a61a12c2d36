import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from engine import InputError
from engine.kernels import threads
from engine.regression import correct_digits, normal_equation, random_data, working
from tests.regression.references import NIST_SETS, certified, design_matrix, exact_parameters


def noisy(rows, features, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    return X, X @ random.uniform(1, 2, features) + 3 + random.normal(size=rows)


def test_tutorial_numbers():
    fit = normal_equation(*random_data())
    assert_allclose([fit.intercept, *fit.coefficients], [1.0388102, 1.90949642], atol=5e-9)
    assert fit.rank == 2
    assert fit.route == "Cholesky, refined"


@pytest.mark.parametrize("name", NIST_SETS)
@pytest.mark.parametrize("copies", [1, 3000])
def test_nist_certified_parameters(real_data, name, copies):
    nist = certified(real_data, name)
    fit = normal_equation(np.tile(nist.X, (copies, 1)), np.tile(nist.y, copies), **nist.model)
    assert correct_digits(fit.parameters, nist.parameters) >= (13 if copies == 1 else 12)
    assert fit.rank == len(nist.parameters)
    assert fit.r_squared == pytest.approx(nist.r_squared, abs=1e-12)


@pytest.mark.parametrize("name", ["Pontius", "Wampler1", "Wampler5", "Filip"])
def test_nist_with_the_powers_given_as_columns(real_data, name):
    nist = certified(real_data, name)
    powers = design_matrix(nist.X, False, nist.model["degree"])
    fit = normal_equation(powers, nist.y)
    assert correct_digits(fit.parameters, exact_parameters(powers, nist.y)) >= 12


@given(
    seed=st.integers(0, 10**6),
    features=st.integers(1, 3),
    degree=st.integers(1, 4),
    intercept=st.booleans(),
    offset=st.sampled_from([0, 3, 2000]),
    ridge=st.sampled_from([0, 0, 1e-3, 50]),
)
def test_agrees_with_exact_arithmetic(seed, features, degree, intercept, offset, ridge):
    X, y = noisy(30, features, seed)
    X = (X + offset) * 10.0 ** np.random.default_rng(seed).integers(-2, 3, features)
    model = {"intercept": intercept, "degree": degree, "ridge": ridge}
    fit = normal_equation(X, y, **model)
    assert correct_digits(fit.parameters, exact_parameters(X, y, **model)) >= (10 if ridge else 12)
    assert fit.mean_squared_error == pytest.approx(np.mean((fit.predict(X) - y) ** 2), rel=1e-8)


@pytest.mark.parametrize("closeness", [1e-2, 1e-5, 1e-8, 1e-11])
def test_nearly_dependent_columns_keep_their_digits(closeness):
    X, y = noisy(60, 3)
    X[:, 2] = X[:, 0] - X[:, 1] + closeness * X[:, 2]
    fit = normal_equation(X, y)
    assert fit.route == ("QR, refined" if closeness < 1e-3 else "Cholesky, refined")
    assert correct_digits(fit.parameters, exact_parameters(X, y)) >= 11


@pytest.mark.parametrize("degree", [12, 20])
def test_high_degree(degree):
    X, y = noisy(80, 1)
    fit = normal_equation(X, y, degree=degree)
    assert correct_digits(fit.parameters, exact_parameters(X, y, degree=degree)) >= 12


@pytest.mark.parametrize(("offset", "degree"), [(1.7e9, 1), (1.7e9, 4), (1e15, 1), (1e12, 2)])
def test_large_offsets(offset, degree):
    steps = np.arange(20.0)[:, None]
    y = np.sin(steps[:, 0] / 5) + 1e6
    fit = normal_equation(steps + offset, y, degree=degree)
    assert correct_digits(fit.parameters, exact_parameters(steps + offset, y, degree=degree)) >= 14
    near_zero = np.polyval(np.polyfit(steps[:, 0], y, degree), steps[:, 0])
    assert_allclose(fit.predict(steps + offset), near_zero, rtol=1e-14)


@pytest.mark.parametrize("rows", [40, 30_000])
@pytest.mark.parametrize(
    ("x_units", "y_unit"),
    [([1e-200, 1e200], 1), ([1e-12, 1e12], 1e12), ([1e160, 1e170], 1e250), ([1, 1e-90], 1e-200)],
)
def test_units_do_not_matter(rows, x_units, y_unit):
    X, y = noisy(rows, 2)
    plain, fit = normal_equation(X, y), normal_equation(X * x_units, y * y_unit)
    assert_allclose(fit.parameters / y_unit * [1, *x_units], plain.parameters, rtol=1e-12)
    assert fit.r_squared == pytest.approx(plain.r_squared)


@pytest.mark.parametrize("size", [1e-200, 1.0, 1e200])
def test_a_column_whose_only_value_the_sample_misses(size):
    X, y = noisy(5000, 2)
    X[:, 1] = 0
    X[1, 1] = 1
    expected = np.linalg.lstsq(design_matrix(X), y)[0]
    assert_allclose(normal_equation(X * [1, size], y).parameters * [1, 1, size], expected)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("extra", "made_of"),
    [
        (lambda X: X[:, 0], ("x1",)),
        (lambda X: 0.1 * X[:, 0] - 0.3 * X[:, 2], ("x1", "x3")),
        (lambda X: X[:, 1] * 2.0**40, ("x2",)),
        (lambda X: X[:, 1] * 0, ()),
    ],
)
def test_dependent_columns_are_named_and_get_the_minimum_norm(extra, made_of, intercept):
    X, y = noisy(50, 3)
    X = np.column_stack([X, extra(X)])
    fit = normal_equation(X, y, intercept)
    assert (fit.route, fit.rank, fit.dependent) == ("Minimum norm", 3 + intercept, {"x4": made_of})
    expected = exact_parameters(X, y, intercept, ridge=1e-7)
    assert_allclose(fit.parameters, expected, rtol=1e-6)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("rows", [30, 200_000])
def test_dependence_that_rounding_blurs(dtype, rows):
    X, y = noisy(rows, 1)
    both = np.column_stack([X + 20, X + 293.15]).astype(dtype)
    fit = normal_equation(both, y, names=["Celsius", "Kelvin"])
    assert fit.dependent == {"Kelvin": ("Celsius",)}
    assert_allclose(fit.coefficients, [normal_equation(X, y).coefficients[0] / 2] * 2, rtol=1e-4)


def test_a_constant_column_leaves_its_share_to_the_intercept():
    X, y = noisy(30, 1)
    almost = np.where(X > 0, 0.1 + 0.2, 0.3)
    fit = normal_equation(np.column_stack([np.full(30, 0.7), X, almost]), y)
    assert fit.dependent == {"x1": (), "x3": ()}
    assert_allclose(fit.parameters, np.insert(normal_equation(X, y).parameters, [1, 2], 0))


def test_every_level_of_a_category():
    levels = np.arange(60) % 3
    fit = normal_equation(np.eye(3)[levels], np.array([1.0, 2.0, 6.0])[levels])
    assert fit.dependent == {"x3": ("x1", "x2")}
    assert_allclose(fit.parameters, [3, -2, -1, 3])


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (2, 2), (5, 9), (40, 600)])
@pytest.mark.parametrize("intercept", [True, False])
def test_fewer_rows_than_parameters(shape, intercept):
    X, y = noisy(*shape)
    fit = normal_equation(X, y, intercept)
    expected = np.linalg.pinv(X - intercept * X.mean(0), 1e-12) @ (y - intercept * y.mean())
    assert_allclose(fit.coefficients, expected, atol=1e-11)
    assert_allclose(fit.predict(X), y)
    assert fit.rank == len(y)


def test_more_features_than_rows_that_are_all_alike():
    random = np.random.default_rng(0)
    spectra = np.exp(-((np.linspace(0, 1, 300) - np.linspace(0, 1, 15)[:, None]) ** 2) * 60)
    y = random.normal(size=15)
    assert_allclose(normal_equation(spectra, y, False).coefficients, np.linalg.pinv(spectra) @ y)


@pytest.mark.parametrize("offset", [0, 10, 2000])
def test_a_degree_too_high_for_the_distinct_values(offset):
    X, y = np.repeat([1.0, 2, 4], 2)[:, None] + offset, np.array([1.0, 3, 5, 7, 0, 2])
    fit = normal_equation(X, y, degree=5)
    assert fit.rank == 3
    assert_allclose(fit.predict(X), [2, 2, 6, 6, 1, 1])
    expected = exact_parameters(X, y, degree=5, ridge=1e-60)
    assert_allclose(fit.coefficients, expected[1:], rtol=1e-9)


@pytest.mark.parametrize("degree", [11, 12, 16, 20])
def test_more_powers_than_rows_still_pass_through_every_row(degree):
    X, y = random_data(12, curve=1)
    fit = normal_equation(X, y, degree=degree)
    assert_allclose(fit.predict(X), y, atol=1e-3)
    expected = exact_parameters(X, y, degree=degree, ridge=1e-80)
    assert_allclose(fit.parameters, expected, atol=1e-4 * abs(expected).max())


@pytest.mark.parametrize("ridge", [1e-40, 1e-6, 3.0])
def test_ridge_on_dependent_columns(ridge):
    X, y = random_data(40, 2, duplicate=True)
    fit = normal_equation(X, y, ridge=ridge)
    assert (fit.rank, fit.route) == (3, "QR with ridge")
    assert_allclose(fit.parameters, exact_parameters(X, y, ridge=ridge), rtol=1e-10)


@pytest.mark.parametrize("degree", [3, 8, 14])
def test_ridge_on_powers_of_years(degree):
    X, y = random_data(40, centre=2000, spread=10)
    fit = normal_equation(X, y, degree=degree, ridge=1)
    assert correct_digits(fit.parameters, exact_parameters(X, y, degree=degree, ridge=1)) >= 9
    assert fit.mean_squared_error == pytest.approx(np.mean((fit.predict(X) - y) ** 2))


def test_the_fit_is_kept_where_the_minimum_norm_would_ruin_it():
    x, y = noisy(30, 1)
    X = np.column_stack([x * 1e-3, x + 2000])
    fit = normal_equation(X, y, degree=8)
    assert fit.route == "QR, redundant terms dropped"
    assert_allclose(fit.predict(X), normal_equation(x, y, degree=8).predict(x), atol=1e-7)


def test_a_degree_for_each_feature():
    X, y = noisy(30, 3)
    fit = normal_equation(X, y, degree=[3, 1, 2], names=["a", "b", "c"])
    assert fit.terms == ("a", "b", "c", "a^2", "c^2", "a^3")
    columns = np.column_stack([X, X[:, [0, 2]] ** 2, X[:, 0] ** 3])
    assert_allclose(fit.parameters, exact_parameters(columns, y))


@pytest.mark.parametrize("value", [0.0, 0.1, -1e200])
def test_constant_target(value):
    fit = normal_equation(noisy(30, 2)[0], np.full(30, value))
    assert_array_equal(fit.parameters, [value, 0, 0])
    assert fit.r_squared is None


@pytest.mark.parametrize("kind", [list, np.uint8, np.int64, np.float32, np.float64])
def test_input_of_any_kind(kind):
    x, y = [1, 2, 3, 250], [3, 4, 5, 252]
    if kind is not list:
        x, y = np.array(x, kind), np.array(y, kind)[:, None]
        x.flags.writeable = y.flags.writeable = False
    fit = normal_equation(x, y)
    assert_array_equal(fit.parameters, [2, 1])
    assert_allclose(fit.predict([0, 10]), [2, 12])


def test_a_large_problem_takes_one_pass_and_no_copy():
    X, y = noisy(200_000, 30)
    X += 1000
    fit = normal_equation(X, y)
    assert fit.route == "Cholesky"
    assert_allclose(fit.coefficients, np.linalg.lstsq(X - X.mean(0), y - y.mean())[0], rtol=1e-12)
    with threads.limit_cores(1):
        tracemalloc.start()
        normal_equation(X, y)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < X.nbytes / 10


@pytest.mark.parametrize("options", [{}, {"correlation": 0.999}, {"duplicate": True}])
def test_the_number_of_threads_changes_no_bit(options):
    X, y = random_data(200_000, 20, **options)
    answers, workers = [], set()

    class Watched(np.ndarray):
        """Notes each thread that reads a block."""

        def __getitem__(self, rows):
            workers.add(threading.get_ident())
            return X[rows]

    for cores in (1, 4):
        with threads.limit_cores(cores):
            fit = normal_equation(X, y)
            workers.clear()
            gram = fit.solution.design.gram(X.view(Watched), y)
        assert (len(workers) > 1) == (cores > 1)
        answers.append(np.append(fit.parameters, gram))
    assert_array_equal(*answers)


def test_a_small_fit_imports_nothing_heavy():
    code = (
        "import sys; from engine.regression import *; normal_equation(*random_data(), degree=12);"
        "assert not {'numba', 'scipy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        ([1, np.nan, 3], [1, 2, 3], {}, "X is missing or infinite in row 2"),
        ([1, 2, 3], [1, 2, -np.inf], {}, "y is missing or infinite in row 3"),
        ([1, 2, 1.7e308], [1, 2, 3], {}, "larger units"),
        (np.ma.masked_equal([1, 2, 3], 2), [1, 2, 3], {}, "masked"),
        ([1, 2], [1, 2, 3], {}, "2 rows but y has 3"),
        ([], [], {}, "nothing to fit"),
        (["a", "b"], [1, 2], {}, "real numbers"),
        ([1, 2], [[1, 2], [3, 4]], {}, "one target value"),
        ([1, 2], [1, 2], {"degree": 0}, "degree is 0"),
        ([1, 2], [1, 2], {"degree": 1.5}, "degree is 1.5"),
        ([1, 2], [1, 2], {"ridge": -1}, "ridge penalty is -1"),
        ([1e200, 3e200, 4e200], [1, 2, 5], {"degree": 2}, "change the units"),
        (np.ones((2, 5000)), [1, 2], {}, "5,000 terms"),
    ],
)
def test_bad_input(X, y, options, message):
    with pytest.raises(InputError, match=message):
        normal_equation(X, y, **options)


def test_the_working_is_the_textbook_s():
    X, y = noisy(30, 2)
    A = design_matrix(X, degree=2)
    steps = working(normal_equation(X, y, degree=2), X, y)
    assert_allclose(steps.gram, A.T @ A)
    assert_allclose(steps.moments, A.T @ y)
    assert steps.condition == pytest.approx(np.linalg.cond(A))
    assert steps.textbook_digits > 12


def test_the_textbook_inverse_loses_digits_and_fails_when_singular():
    X, y = noisy(30, 1)
    far = working(normal_equation(X + 1e6, y), X + 1e6, y)
    assert 1 < far.textbook_digits < 7
    twice = [[1, 1], [2, 2], [3, 3], [6, 6]], [1, 2, 3, 5]
    singular = working(normal_equation(*twice), *twice)
    assert (singular.textbook, singular.condition, singular.rank) == (None, np.inf, 2)
