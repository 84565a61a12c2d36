import numpy as np
import pytest
from sklearn.decomposition import PCA

from engine import InputError
from engine.digits.experiment import evaluate, small_test_accuracy
from engine.digits.own_pictures import own_pictures, prepare_picture
from engine.digits.paper import Recipe, choose_k, train_paper, training_pixels
from engine.digits.paper.baselines import train_pca
from engine.digits.paper.solver_race import race_solvers
from tests.digits.picture_folders import encoded, handwriting, photograph, photographs, zipped

SIZES = {"few": 3, "many": 30, "one": 1, "some": 8}
BLANK = encoded(np.full((50, 50), 240))


@pytest.fixture(scope="module")
def photos():
    return own_pictures(zipped(photographs(SIZES) | {"loose.png": BLANK, "a.txt": b"a"}))


def test_a_seeded_fifth_of_each_class_is_held_out(photos):
    assert (photos.kind, photos.classes, photos.shape) == ("photographs", tuple(SIZES), (26, 39))
    assert photos.skipped == ("a.txt", "loose.png")
    train, test = photos.positions("train", 1), photos.positions("test", 1)
    assert sorted([*train, *test]) == list(range(42))
    assert np.bincount(photos.labels[test]).tolist() == [1, 6, 0, 2]
    assert not np.array_equal(test, photos.positions("test", 2))
    result = evaluate(Recipe(photos, seed=1))
    assert result.confusion.tolist() == np.diag([1, 6, 0, 2]).tolist()
    assert small_test_accuracy(Recipe(photos)).size == 3


@pytest.mark.parametrize("non_negative", [False, True])
def test_a_class_smaller_than_k_keeps_its_pictures(photos, non_negative):
    recipe = Recipe(photos)
    model, groups = train_paper(recipe), training_pixels(recipe)
    assert model.bases.any(axis=2).sum(axis=1).tolist() == [2, 10, 1, 6]
    assert np.allclose(model.H[3].T @ model.bases[3], groups[3] / 255, atol=1e-5)
    for label in range(4):
        picture = prepare_picture(photograph(label, 99, (300, 200)), recipe)
        assert model.predict(picture[None], non_negative) == [label]
    if not non_negative:
        expected = np.linalg.lstsq(groups[0].T / 255, picture / 255)[1]
        assert model.residuals(picture[None])[0, 0] == pytest.approx(expected[0], rel=1e-3)


def test_pca_of_fewer_pictures_than_pixels_matches_scikit_learn(photos):
    recipe = Recipe(photos, 4)
    pixels, peer = recipe.load("test")[0], PCA(4).fit(training_pixels(recipe)[3] / 255)
    missed = pixels / 255 - peer.inverse_transform(peer.transform(pixels / 255))
    ours = train_pca(recipe).residuals(pixels)[:, 3]
    np.testing.assert_allclose(ours, (missed**2).sum(axis=1), rtol=1e-3, atol=1e-3)


def test_hundreds_of_classes_leave_nothing_in_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LSQLAB_CACHE", str(tmp_path))
    many = own_pictures(zipped(photographs({f"c{n}": 3 + n % 2 for n in range(300)})))
    recipe, study = Recipe(many), choose_k.Study(many, None, seeds=2)
    result = evaluate(recipe)
    assert recipe.k == 3 and result.confusion.shape == (300, 300) and result.accuracy > 0.99
    assert choose_k.plan(study) == choose_k.Plan((1, 2), 300)
    assert choose_k.try_rank(study, 1).accuracy.mean > 0.99
    assert [trial.k for trial in choose_k.try_baselines(study).svd] == [1, 2]
    assert race_solvers(recipe, None, ["hals"], k=5).shape == (26 * 39, 750)
    assert not list(tmp_path.iterdir())


def test_handwriting_is_found_wherever_it_lies_on_the_paper():
    files = handwriting(["two", "three", "four"], 25)
    data = zipped(files | {"two/blank.png": BLANK})
    written = own_pictures(data)
    assert (written.kind, written.shape) == ("handwriting", (16, 16))
    assert written.blank == ("two/blank.png",)
    recipe = Recipe(written)
    row = written.pixels["moments"][0]
    assert np.array_equal(prepare_picture(files[written.names[0]], recipe), row)
    as_photographs = evaluate(Recipe(own_pictures(data, "photographs")))
    assert evaluate(recipe).accuracy > 0.9 > as_photographs.accuracy
    with pytest.raises(InputError, match="blank"):
        prepare_picture(BLANK, recipe)


@pytest.mark.parametrize(
    ("files", "kind", "cause"),
    [
        (photographs({"a": 3}), None, "one folder for each class"),
        (photographs({"a": 1, "b": 1}), None, "none to test on"),
        ({f"{n}/1": BLANK for n in range(501)}, None, "2 to 500 classes"),
        (handwriting("a", 2) | {"b/1": BLANK}, "handwriting", "class 'b'"),
        (photographs({"a": 2, "b": 2}), "photo", "choose one of"),
    ],
)
def test_unusable_sets_are_refused(files, kind, cause):
    with pytest.raises(InputError, match=cause):
        own_pictures(zipped(files), kind)


def test_what_a_set_cannot_give_is_refused(photos):
    pairs = own_pictures(zipped(photographs({"a": 2, "b": 2})))
    for attempt, cause in (
        (lambda: Recipe(photos, 25), "from 1 to 24"),
        (lambda: evaluate(Recipe(photos), "best"), "only digits"),
        (lambda: evaluate(Recipe(photos), test_on="generated-persian"), "held-out share"),
        (lambda: choose_k.plan(choose_k.Study(pairs, None)), "three pictures"),
    ):
        with pytest.raises(InputError, match=cause):
            attempt()


def test_real_faces_at_the_defaults(real_data):
    faces = own_pictures(real_data / "matrices" / "faces.zip")
    assert faces.kind == "photographs"
    assert np.mean([evaluate(Recipe(faces, seed=seed)).accuracy for seed in range(10)]) >= 0.95
