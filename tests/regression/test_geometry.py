import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.regression import METHODS, Timing, gradient_descent, random_data
from engine.regression.geometry import all_lines, project

SHARES = st.floats(-2, 2)


@given(st.sampled_from([5, 500]), st.sampled_from([0, 1e4]), SHARES, SHARES)
def test_the_quadratic_form_is_the_sum_of_squares_over_all_rows(rows, centre, left, right):
    X, y = random_data(rows, 1, 1.2, 3, centre=centre)
    lines = all_lines(X[:, 0], y)
    intercept, slope = lines.theta([left, right])
    assert lines.total([left, right]) == pytest.approx(
        ((y - intercept - slope * X[:, 0]) ** 2).sum()
    )
    assert lines.theta(lines.best) == pytest.approx(np.polyfit(X[:, 0], y, 1)[::-1], rel=1e-6)
    assert abs(lines.contour).max(axis=0) == pytest.approx(1, abs=0.002)


@given(st.lists(st.integers(-30, 30), min_size=3, max_size=3))
def test_the_residual_stands_at_a_right_angle_on_a_level_plane(tenths):
    found = project([-1, 0, 2], np.array(tenths) / 10)
    assert found.X.T @ found.residual == pytest.approx(0, abs=1e-12)
    assert found.gram @ found.theta == pytest.approx(found.moments)
    assert found.rotation.T @ found.rotation == pytest.approx(np.eye(3))
    assert (np.vstack([found.plane, found.fitted]) @ found.rotation)[:, 2] == pytest.approx(0)


@pytest.mark.parametrize("draw", [all_lines, project])
def test_points_with_one_x_are_refused(draw):
    with pytest.raises(InputError):
        draw([1, 1, 1], [1, 2, 3])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [True, False])
def test_descent_starts_where_it_is_put_and_its_steps_add_up(method, scale):
    X, y = random_data(200, 2, 1.0, 1, centre=1)
    run = gradient_descent(X, y, steps=700, method=method, scale=scale, start=[3, -1, 2])
    steps = run.worked
    assert run.path[0] == pytest.approx([3, -1, 2])
    assert steps.before - steps.rates[:, None] * steps.directions == pytest.approx(steps.after)
    assert steps.before[1:50] == pytest.approx(steps.after[:49])
    assert run.landscape.in_own_units(steps.after) == pytest.approx(run.path)
    if method == "batch":
        columns = run.landscape.columns(X)
        gradients = 2 * (steps.before @ columns.T - y) @ columns / len(y)
        assert steps.directions[1:] == pytest.approx(gradients[1:], abs=1e-10)


@pytest.mark.parametrize("start", [[1, 2], [1, 2, np.nan], [0, 0, 1e200], "far"])
def test_a_bad_start_is_refused(start):
    with pytest.raises(InputError, match="start"):
        gradient_descent(*random_data(20, 2, 1.0, 1), start=start)


@pytest.mark.parametrize(
    ("exact", "descent", "winner"),
    [
        ((1.0, 1.1, 1.2), (2.0, 2.1, 2.5), "exact"),
        ((3.0, 3.1, 3.2), (2.0, 2.1, 2.5), "descent"),
        ((1.0, 1.01, 1.02), (1.1, 1.11, 1.12), None),
        ((1.0, 1.1, 2.2), (2.0, 2.1, 2.5), None),
        ((1.0,), (5.0,), None),
    ],
)
def test_a_winner_needs_a_clear_lead_in_every_run(exact, descent, winner):
    assert Timing(100, 5, exact, descent, 10).winner == winner
