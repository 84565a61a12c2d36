"""The solver's record of its moves, and its counts of factorisations."""

import numpy as np
import pytest
import scipy.optimize

from engine.nnls import nnls
from engine.nnls.sharing import Way, measure_sharing
from engine.nnls.trace import trace


@pytest.mark.parametrize("one_at_a_time", [True, False])
@pytest.mark.parametrize("from_zero", [True, False])
def test_every_move_follows_the_rule_and_the_last_is_the_answer(one_at_a_time, from_zero):
    rng = np.random.default_rng(0)
    A, B = rng.standard_normal((12, 9)) + 0.5, rng.standard_normal((12, 60)) + 1
    start = rng.standard_normal((9, 60)).clip(0) * (not from_zero)
    traces, norms = trace(A, B, start, one_at_a_time), np.linalg.norm(A, axis=0)
    assert any(moves.left.any() and moves.entered.any() for moves in traces)
    for moves, b, answer in zip(traces, B.T, nnls(A, B).T, strict=True):
        np.testing.assert_allclose(moves.x[-1], answer, atol=1e-10)
        np.testing.assert_allclose(moves.x[-1], scipy.optimize.nnls(A, b)[0], atol=1e-10)
        assert np.flatnonzero(moves.conditions.all(axis=1)).tolist() == [len(moves.x) - 1]
        assert (np.diff(moves.squared_errors) < 1e-12).all()
        for move in range(1, len(moves.x)):
            passive, slopes = moves.passive[move], moves.gradient[move - 1] / norms
            least_squares = np.linalg.lstsq(A[:, passive], b)[0]
            np.testing.assert_allclose(moves.trial[move, passive], least_squares, atol=1e-10)
            assert moves.left[move].any() == (least_squares < 0).any()
            if entered := np.flatnonzero(moves.entered[move]).tolist():
                rule = [slopes.argmin()] if one_at_a_time else np.flatnonzero(slopes < 0).tolist()
                assert entered == rule


def test_a_start_that_is_already_best_takes_no_move():
    (moves,) = trace(np.eye(2), -np.ones((2, 1)), np.zeros((2, 1)))
    assert moves.x.tolist() == [[0, 0]] and moves.conditions.all()


def test_groups_are_the_passive_sets_of_the_answer():
    B = np.random.default_rng(0).standard_normal((3, 200))
    sharing = measure_sharing(np.eye(3), B)
    assert np.array_equal(sharing.passive, B > 0)
    assert sorted(np.concatenate(sharing.groups)) == list(range(200))
    assert all(np.unique(B[:, group] > 0, axis=1).shape[1] == 1 for group in sharing.groups)
    assert sharing.in_turn.factorisations == sharing.side_by_side.factorisations == 200
    assert sharing.grouped.factorisations == len(sharing.groups) == 8


def test_only_a_clear_difference_is_a_speed_up():
    quick, near, uneven, slow = (
        Way(1, np.array(times)) for times in ([1, 1, 1], [1.1] * 3, [0.9, 4, 4], [3, 4, 5])
    )
    assert quick.speed_up(near) is quick.speed_up(uneven) is None
    assert (quick.speed_up(slow), slow.speed_up(quick)) == (4, 0.25)
