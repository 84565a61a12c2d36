"""What is refused: unknown options, another fit's rows, and values that are no numbers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import InputError
from engine import regression as r

X, Y = r.random_data(40, 3)
FRAME = pd.DataFrame(X, columns=["a", "b", "c"])

PREDICTORS = {
    "exact": lambda X: r.normal_equation(X, Y, degree=2).predict,
    "local": lambda X: r.local_fit(X, Y).predict,
    "descent": lambda X: r.gradient_descent(X, Y).predict,
    "bands": lambda X: lambda new: r.infer(r.normal_equation(X, Y), X, Y).bands(new).prediction,
}
ROW_TAKERS = {
    "infer": (r.normal_equation, r.infer),
    "infer on ridge": (lambda X, y: r.normal_equation(X, y, ridge=1), r.infer),
    "infer on a local fit": (r.local_fit, r.infer),
    "working": (r.normal_equation, r.working),
    "residuals": (r.normal_equation, r.residuals),
    "descent": (r.loss_landscape, lambda made, X, y: r.gradient_descent(X, y, landscape=made)),
    "moving line": (r.gradient_descent, r.moving_line),
}


def changed(values, by):
    values = values.copy()
    values.flat[17] += by
    return values


@pytest.mark.parametrize("rows", [40, 100_000])
@pytest.mark.parametrize("name", ROW_TAKERS)
def test_only_the_fitted_rows_are_taken(name, rows):
    make, use = ROW_TAKERS[name]
    X, y = r.random_data(rows, 3, centre=100)
    made = make(X, y)
    use(made, np.asfortranarray(X[::-1]), y[::-1])
    others = [
        (changed(X, 1e-5), y),
        (X, changed(y, 1e-5)),
        (changed(X, np.nan), y),
        (X, y[np.r_[1, 0, 2:rows]]),
        (X[:, ::-1], y),
        (X[1:], y[1:]),
        r.random_data(rows, 3, seed=1, centre=100),
    ]
    for other in others:
        with pytest.raises(InputError, match="rows that were fitted"):
            use(made, *other)
    y[0] += 1
    with pytest.raises(InputError, match="rows that were fitted"):
        use(made, X, y)


@pytest.mark.parametrize("rows", [2, 3, 9, 1000, 200_000])
def test_rounding_never_disowns_the_fitted_rows(rows):
    random = np.random.default_rng(0)
    X, y = np.sort(random.integers(2, size=(rows, 30)), axis=0), random.normal(size=rows)
    order = random.permutation(rows)
    missed = r.residuals(r.normal_equation(X, y), X[order].astype(float, order="F"), y[order])
    assert len(missed.values) == rows


def test_a_landscape_belongs_to_its_features_and_its_scaling():
    landscape = r.loss_landscape(X, Y, scale=False)
    run = r.gradient_descent(X, Y, method="stochastic", steps=9, scale=False, landscape=landscape)
    assert r.learning_rates(landscape, X, "stochastic") == run.rates
    with pytest.raises(InputError, match="rows that were fitted"):
        r.learning_rates(landscape, changed(X, 1e-6))
    with pytest.raises(InputError, match="scale=False"):
        r.gradient_descent(X, Y, landscape=landscape)


@pytest.mark.parametrize("name", PREDICTORS)
def test_columns_are_matched_by_name(name):
    predict, expected = PREDICTORS[name](FRAME), PREDICTORS[name](X)(X)
    assert_allclose(predict(FRAME[["c", "a", "b"]].assign(note="text")), expected)
    assert_allclose(predict(FRAME.iloc[3][::-1]), expected[3:4])
    assert_allclose(predict(X), expected)
    assert_allclose(predict(pd.DataFrame(X)), expected)
    with pytest.raises(InputError, match="no column 'b'"):
        predict(FRAME.rename(columns={"b": "B"}))
    with pytest.raises(InputError, match="share a name"):
        predict(FRAME[["a", "b", "c", "a"]])
    with pytest.raises(InputError, match="missing or infinite in row 6"):
        predict(changed(X, np.nan))


def test_given_names_numbers_and_a_series_name_count_as_names():
    fit = r.normal_equation(X, Y, names=["a", "b", "c"])
    assert_allclose(fit.predict(FRAME[["b", "c", "a"]]), fit.predict(X))
    assert_allclose(r.working(fit, FRAME[["b", "c", "a"]], Y).moments[1:], Y @ X)
    numbered = pd.DataFrame(X)
    assert_allclose(r.normal_equation(numbered, Y).predict(numbered[[2, 0, 1]]), fit.predict(X))
    single = r.normal_equation(FRAME["b"], Y)
    for new in (FRAME, FRAME["b"], pd.Series(X[:, 1])):
        assert_array_equal(single.predict(new), single.predict(X[:, 1]))
    with pytest.raises(InputError, match="no column 'b'"):
        single.predict(FRAME["a"])


DAYS = pd.Series(pd.to_datetime(["2020-01-01", None, "2020-01-03"]))
NO_NUMBERS = {
    "dates": (DAYS.to_numpy(), "dates"),
    "series of dates": (DAYS, "dates"),
    "time zone": (DAYS.dt.tz_localize("UTC"), "dates"),
    "categories of dates": (DAYS.astype("category"), "dates"),
    "durations": (DAYS - DAYS[0], "durations"),
    "mixed frame": (pd.DataFrame({"n": [1, 2, 3], "day": DAYS}), "dates"),
    "NumPy's NaT": ([1.0, np.datetime64("NaT"), 3.0], "dates"),
    "pandas' NaT": ([1.0, pd.NaT, 3.0], "dates"),
    "records": (np.zeros(3, [("day", "M8[D]")]), "records"),
    "NA": (pd.Series([1, pd.NA, 3]), "missing"),
    "nullable integers": (pd.Series([1, None, 3], dtype="Int64"), "missing"),
    "nullable flags": (pd.Series([True, None, False], dtype="boolean"), "missing"),
    "masked integers": (np.ma.masked_equal([1, 2, 3], 2), "masked"),
    "masked rows": (list(np.ma.masked_equal([[1.0], [2], [3]], 2)), "masked"),
}


@pytest.mark.parametrize("name", NO_NUMBERS)
@pytest.mark.parametrize("fit", [r.normal_equation, r.local_fit, r.gradient_descent])
def test_dates_gaps_and_masks_are_not_numbers(fit, name):
    values, message = NO_NUMBERS[name]
    plain = [1, 2, 4]
    with pytest.raises(InputError, match=message):
        fit(values, plain)
    with pytest.raises(InputError, match=message):
        fit(plain, values)
    with pytest.raises(InputError, match=message):
        fit(plain, plain).predict(values)


def test_a_frame_of_mixed_numeric_types_is_fitted():
    frame = pd.DataFrame({"n": pd.array([1, 2, 4, 8], "Int64"), "on": [True, False, False, True]})
    assert_allclose(r.normal_equation(frame, [6, 5, 9, 20]).parameters, [1, 2, 3])


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.normal_equation(X, Y, intercept="False"),
        lambda: r.normal_equation(X, Y, intercept=None),
        lambda: r.normal_equation(X, Y, names="abc"),
        lambda: r.normal_equation(X, Y, degree="2"),
        lambda: r.gradient_descent(X, Y, scale="no"),
        lambda: r.gradient_descent(X, Y, method="Adam"),
        lambda: r.gradient_descent(X, Y, method=["adam"]),
        lambda: r.gradient_descent(X, Y, start="Zero"),
        lambda: r.gradient_descent(X, Y, batch_size=0),
        lambda: r.learning_rates(r.loss_landscape(X, Y), X, "sgd"),
        lambda: r.moving_line(r.gradient_descent(X, Y), X, Y, feature=-1),
        lambda: r.error_by_degree(X, Y, [1], intercept="no"),
        lambda: r.random_data(duplicate="no"),
        lambda: r.measure_crossover(row_counts=[0]),
        lambda: r.working(r.local_fit(X, Y), X, Y),
        lambda: r.prediction_surface(r.normal_equation(X, Y), X),
        lambda: r.plot_sample(X, Y, 0),
        lambda: r.qq_points([]),
    ],
)
def test_unknown_options(call):
    with pytest.raises(InputError):
        call()
