import numpy as np

from engine.digits.paper import choose_k
from engine.digits.paper.choose_k import Spread, Study, Trial, recommend


def test_the_smallest_k_within_one_standard_error_is_recommended():
    scores = {2: [0.80, 0.82], 5: [0.93, 0.94], 10: [0.95, 0.96], 20: [0.95, 0.97]}
    advice = recommend(
        [Trial(k, Spread(np.array(s)), Spread(np.zeros(2))) for k, s in scores.items()]
    )
    assert (advice.chosen.k, advice.best.k) == (10, 20)


def test_the_study_never_loads_test_digits(monkeypatch):
    splits, load = [], choose_k.load_pixels
    monkeypatch.setattr(
        choose_k, "load_pixels", lambda *args: splits.append(args[1]) or load(*args)
    )
    study = Study("generated-western", 1000, seeds=2)
    one, ten, baselines = (
        choose_k.try_rank(study, 1),
        choose_k.try_rank(study, 10),
        choose_k.try_baselines(study),
    )
    assert set(splits) == {"train"}
    assert ten.accuracy.mean > one.accuracy.mean
    assert baselines.svd[choose_k.RANKS.index(10)].error.mean < ten.error.mean < one.error.mean


def test_validation_digits_are_not_trained_on():
    by_class, held_out = next(choose_k._splits(Study("generated-western", None), choose_k.silent))
    assert not {row.tobytes() for group in by_class for row in group} & {
        row.tobytes() for row in held_out.pixels
    }
