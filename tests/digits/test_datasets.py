import numpy as np
import pytest

from engine import InputError
from engine.digits.datasets import DATASETS, default_dataset, load_file, load_split


def test_without_data_the_generated_sets_are_the_defaults():
    assert [default_dataset(script) for script in ("persian", "western")] == [
        name for name, dataset in DATASETS.items() if dataset.generated
    ]


def test_an_absent_set_is_an_error_with_both_remedies():
    with pytest.raises(InputError, match=r"lsqlab download hoda.*Test 20000\.cdb"):
        load_split("hoda", "test")
    with pytest.raises(InputError, match="choose one of hoda, mnist"):
        load_split("usps", "test")


def test_generated_splits_are_loaded_once_and_share_no_digit():
    train, test = (load_split("generated-western", split) for split in ("train", "test"))
    assert load_split("generated-western", "train") is train
    seen = {train.bitmaps[index].tobytes() for index in range(len(train))}
    assert not any(test.bitmaps[index].tobytes() in seen for index in range(len(test)))


def test_real_sets_have_their_published_sizes(real_data):
    assert (default_dataset(), default_dataset("western")) == ("hoda", "mnist")
    assert np.bincount(load_split("hoda", "train").labels).tolist() == [6000] * 10
    test = load_file(real_data / "hoda/Test 20000.cdb")
    assert np.array_equal(test.labels, np.repeat(range(10), 2000))
    assert all(
        test.bitmaps[i][0].any() and test.bitmaps[i][:, -1].any() for i in range(0, 20000, 7)
    )
    assert len(load_split("mnist", "train")) == 60_000
    assert load_split("mnist", "test").labels[:5].tolist() == [7, 2, 1, 0, 4]
