import numpy as np
import pytest

from engine import InputError
from engine.digits.anls_steps import HALF_STEPS, column_moves, half_steps, opening_column
from engine.nmf import factorize
from engine.nnls import nnls

DATASET = "generated-persian"


def test_the_half_steps_are_those_of_factorize():
    steps, iterations = half_steps(DATASET, 3, 10), HALF_STEPS // 2
    fit = factorize(steps.A, 10, "anls", extrapolate=False, tolerance=0, max_iterations=iterations)
    np.testing.assert_allclose(steps.errors[::2], fit.history, atol=1e-9)
    np.testing.assert_allclose(steps.rebuilt(2 * iterations), fit.W @ fit.H, atol=1e-8)
    assert (np.diff(steps.errors) < 0).all()
    np.testing.assert_array_equal(steps.W[::2], steps.W[1::2])
    assert not any(map(steps.restarted, range(HALF_STEPS + 1)))


def test_a_basis_image_that_no_picture_uses_is_restarted():
    steps = half_steps(DATASET, 1, 20)
    assert steps.restarted(2) == np.sum(~steps.H[1].any(axis=1)) > 0
    assert steps.W[-1].any(axis=0).all()
    assert (np.diff(steps.errors) < 0).all()


@pytest.mark.parametrize("k", [2, 10, 20])
def test_every_route_ends_on_the_answer_of_nnls(k):
    steps = half_steps(DATASET, 5, k)
    for options in ((False, False), (False, True), (True, False), (True, True)):
        last = np.array([moves.x[-1] for moves in column_moves(steps, *options)]).T
        np.testing.assert_allclose(last, nnls(steps.W[-1], steps.A), atol=1e-10)
        np.testing.assert_allclose(last, steps.H[-1], atol=1e-10)


@pytest.mark.parametrize("digit", range(10))
def test_the_opening_column_has_a_variable_enter_and_one_leave(digit):
    steps = half_steps(DATASET, digit, 10)
    moves = column_moves(steps)[opening_column(steps)]
    assert moves.entered.any() and moves.left.any()


@pytest.mark.parametrize("arguments", [("none", 3, 10), (DATASET, 10, 10), (DATASET, 3, 21)])
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        half_steps(*arguments)
