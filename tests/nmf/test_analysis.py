import numpy as np
import pytest
import scipy.sparse

from engine import InputError
from engine.kernels.threads import limit_cores
from engine.nmf.analysis import choose_rank, find_parts, match, stability
from engine.nmf.analysis.example import mixed_spectra
from tests.nmf.test_factorize import error, matrix
from tests.nmf.test_inputs import with_blanks


def test_parts_are_scaled_alike_and_ordered_by_weight():
    A = matrix()
    A[:, 4] = 0
    parts = find_parts(A, 4)
    np.testing.assert_allclose(np.linalg.norm(parts.W, axis=0), 1)
    assert (np.diff(parts.shares) <= 0).all() and parts.shares.sum() == pytest.approx(1)
    assert parts.error == pytest.approx(error(A, parts), rel=1e-4)
    assert parts.groups[4] == -1 and parts.by_group[-1] == 4
    assert (np.diff(parts.groups[parts.by_group[:-1]]) >= 0).all()


def test_the_examples_true_parts_are_found_from_every_start():
    spectra, truth = mixed_spectra()
    parts = find_parts(spectra.known, choose_rank(spectra.known).k)
    assert parts.k == 4 and match(parts.W, truth)[2].min() > 0.995
    steady = stability(spectra.known, parts)
    assert steady.similarity.min() > 0.99 and steady.same_group.min() > 0.9


def test_parts_of_noise_are_unstable():
    A = np.random.default_rng(0).random((60, 60))
    assert stability(A, find_parts(A, 8)).same_group.mean() < 0.75
    assert choose_rank(A).k == 1


@pytest.mark.parametrize(
    "form", [np.asarray, scipy.sparse.csr_array, lambda A: with_blanks(A, 0.2)]
)
def test_planted_ranks_are_found(form):
    ranks = range(1, 11)
    found = [choose_rank(form(matrix(k, 90, 70, k, noise=0.1 * (k % 2)) + 0)).k for k in ranks]
    # Uniform noise has a mean, which is one more part.
    assert sum(f in (k, k + k % 2) for f, k in zip(found, ranks, strict=True)) >= 9


def test_the_choice_depends_on_neither_threads_nor_scale():
    choices = []
    for cores, scale in ((1, 1), (3, 2.0**600)):
        with limit_cores(cores):
            choices.append(choose_rank(scale * matrix()))
    assert np.array_equal(choices[0].held_out, choices[1].held_out)


def test_the_limits_of_the_search():
    assert choose_rank(matrix(m=60, n=60, rank=8), most=3).at_limit
    assert choose_rank(np.zeros((4, 5))).k == choose_rank([[1, 2]]).k == 1
    with pytest.raises(InputError, match="too few cells"):
        choose_rank([[1]])
