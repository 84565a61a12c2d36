from dataclasses import replace

import numpy as np
import pytest

from engine.digits.paper import Recipe
from engine.digits.paper.operations import multiplications
from engine.digits.paper.solver_race import SNAPSHOTS, race_solvers


@pytest.fixture(scope="module")
def race():
    recipe = Recipe("generated-persian", k=8, train_size=1000)
    return race_solvers(recipe, 3, ["anls", "hals", "mu", "als"])


def test_raced_solvers_share_a_start(race):
    hals, als = race.runs["hals"], race.runs["als"]
    assert hals.history[0] == als.history[0] and np.array_equal(hals.snapshots[0], als.snapshots[0])
    assert tuple(hals.snapshots) == SNAPSHOTS and race.shape == (256, 100)
    assert max(map(len, race.timings.values())) > 1


def test_iterations_and_operations_count_up_to_the_finish(race):
    counts = {method: race.iterations_to_finish(method) for method in race.timings}
    for method, count in counts.items():
        history = race.runs[method].history
        assert history[count] <= race.finish < history[:count].min()
        assert race.multiplications_to_finish(method) == count * multiplications(
            method, 256, 100, 8
        )
    assert {counts[method] for method in race.fewest_iterations} == {min(counts.values())}
    assert race.multiplications_to_finish("als") is None
    assert race.seconds_to_finish("als") == np.inf


def test_a_multiplicative_update_is_counted_product_by_product():
    m, n, k = 30, 50, 4
    for_h, for_w = k * m * n + k * m * k + k * k * n, m * n * k + k * n * k + m * k * k
    assert multiplications("mu", m, n, k) == for_h + for_w


def test_the_curve_of_als_does_not_jump_back_to_its_best(race):
    assert race.errors("als")[-1] > race.runs["als"].error == race.errors("als").min()
    assert np.array_equal(race.errors("hals"), race.runs["hals"].history)


@pytest.mark.parametrize(
    ("anls", "fastest"),
    [
        ([20, 21, 22], ["hals"]),
        ([12.1, 12.2, 12.3], ["hals", "anls"]),
        ([11, 30, 30], ["hals", "anls"]),
        ([5, 5, 6], ["anls"]),
    ],
)
def test_a_small_or_unsteady_lead_is_too_close_to_call(race, anls, fastest):
    assert replace(race, timings={"anls": anls, "hals": [10, 10, 12]}).fastest == fastest
