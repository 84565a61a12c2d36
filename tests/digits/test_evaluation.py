import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from engine import InputError
from engine.digits.evaluation import Evaluation
from engine.digits.sampling import balanced_sample

TRUTH = np.repeat(np.arange(10), 300)


def answers(share_right):
    rng = np.random.default_rng(0)
    guesses = np.where(rng.random(len(TRUTH)) < share_right, TRUTH, rng.integers(0, 10, len(TRUTH)))
    return Evaluation(np.arange(len(TRUTH)), TRUTH, guesses, 10)


@pytest.mark.parametrize("share_right", [0.1, 0.9, 1])
def test_figures_match_scipy_and_scikit_learn(share_right):
    result = answers(share_right)
    assert np.array_equal(result.confusion, metrics.confusion_matrix(TRUTH, result.predicted))
    precision, recall, *_ = metrics.precision_recall_fscore_support(TRUTH, result.predicted)
    np.testing.assert_allclose([result.precision, result.recall], [precision, recall])
    wilson = binomtest(len(TRUTH) - result.misread, len(TRUTH)).proportion_ci(method="wilson")
    assert result.interval == pytest.approx(tuple(wilson))
    assert len(result.in_cell(3, 2)) == result.confusion[3, 2]
    counts = [result.confusion[cell] for cell in result.mistakes()]
    assert sum(counts) == result.misread and counts == sorted(counts, reverse=True)


def test_subsample_accuracy_matches_real_draws():
    result = answers(0.9)
    draws = [balanced_sample(TRUTH, 200, seed) for seed in range(1000)]
    scores = [np.mean(TRUTH[draw] == result.predicted[draw]) for draw in draws]
    found = result.subsample_accuracy(200)
    assert (found.low, found.high) == pytest.approx(np.quantile(scores, [0.025, 0.975]), abs=0.006)


def test_samples_are_balanced_distinct_and_seeded():
    sample = balanced_sample(TRUTH, 200, 1)
    assert np.bincount(TRUTH[sample]).tolist() == [20] * 10 and len(set(sample)) == 200
    assert np.array_equal(sample, balanced_sample(TRUTH, 200, 1))
    assert not np.array_equal(sample, balanced_sample(TRUTH, 200, 2))


@pytest.mark.parametrize("size", [0, -10, 205, 3010])
def test_impossible_sizes_are_refused(size):
    with pytest.raises(InputError, match="multiple of 10 from 10 to 3,000"):
        balanced_sample(TRUTH, size, 0)
