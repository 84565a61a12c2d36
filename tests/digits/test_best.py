import dataclasses

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.optimize import nnls
from sklearn.kernel_ridge import KernelRidge

from engine import InputError
from engine.data.cache import ArrayCache
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits import best, datasets, strokes
from engine.digits.best import BestModel, load_best, train_best
from engine.digits.best.cholesky import solve_gram
from engine.digits.best.distortion import distort
from engine.digits.best.features import DIRECTIONS, features
from engine.digits.best.readout import fit_read_out
from engine.digits.best.settings import SETTINGS
from engine.digits.datasets import load_split
from engine.digits.strokes import generate
from engine.kernels.threads import limit_cores


@pytest.fixture(scope="module")
def digits():
    return generate("persian", 1000, 5)


@pytest.fixture(scope="module")
def model(digits):
    return train_best(digits)


def accuracy(model, digits):
    return np.mean(model.predict(digits.bitmaps) == digits.labels)


def ring(side, pen):
    image = Image.new("L", (side, side))
    ImageDraw.Draw(image).ellipse((0, 0, side - 1, side - 1), outline=255, width=pen)
    return np.asarray(image)


def test_features_are_non_negative_unit_rows(digits):
    rows = features(digits.bitmaps)
    assert rows.min() >= 0 and np.allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)


def test_the_edges_of_an_upright_bar_face_left_and_right():
    bar = np.full((60, 6), 255, np.uint8)
    by_direction = (features(Bitmaps.of([bar])) ** 2).reshape(DIRECTIONS, -1).sum(axis=1)
    assert by_direction[[0, DIRECTIONS // 2]] == pytest.approx([0.37, 0.37], abs=0.07)


def test_features_ignore_size_place_and_shade(digits):
    picture = digits.bitmaps[3]
    larger = np.asarray(
        Image.fromarray(np.pad(picture, 2)).resize(
            (9 * (picture.shape[1] + 4), 9 * (picture.shape[0] + 4)), Image.Resampling.BICUBIC
        )
    )
    rows = features(Bitmaps.of([picture, larger, np.pad(picture, ((40, 0), (3, 9))), picture // 2]))
    assert (rows[1:] @ rows[0] > 0.98).all()


def test_distances_are_those_between_exact_nmf_reconstructions(model, digits):
    few, basis = digits.bitmaps.take(slice(0, 10)), model.parts.basis
    rebuilt = np.array([basis @ nnls(basis, row)[0] for row in features(few)])
    points = model.parts.describe(few)
    assert basis.min() >= 0
    assert np.linalg.norm(points - points[0], axis=1) == pytest.approx(
        np.linalg.norm(rebuilt - rebuilt[0], axis=1), abs=0.02
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("size", [4, 900])
def test_solve_gram(dtype, size):
    data = np.random.default_rng(0).standard_normal((3 * size, size + 2)).astype(dtype)
    X, targets = np.hsplit(data, [size])
    gram, moments = X.T @ X, X.T @ targets
    expected = np.linalg.solve(gram + 2 * np.eye(size), moments)
    solution = solve_gram(np.triu(gram), moments, 2.0)
    assert solution.dtype == dtype
    np.testing.assert_allclose(solution, expected, atol=20 * np.finfo(dtype).eps)


@pytest.mark.parametrize("gram_type", [int, np.float32, float])
@pytest.mark.parametrize("ridge", [0, 0.5])
def test_solve_gram_does_not_truncate_integers(gram_type, ridge):
    gram, moments = np.array([[4, 1], [1, 3]], gram_type), np.array([1, 2])
    expected = np.linalg.solve(gram + ridge * np.eye(2), moments)
    np.testing.assert_allclose(solve_gram(gram, moments, ridge), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("gram", "moments", "cause"),
    [
        (np.eye(2), [1, 2, 3], "as many rows"),
        (np.eye(2), [1, np.nan], "row 2"),
        (np.ones((2, 2)), [1, 2], "dependent"),
    ],
)
def test_solve_gram_refuses_what_has_no_answer(gram, moments, cause):
    with pytest.raises(InputError, match=cause):
        solve_gram(gram, moments)


def test_the_read_out_is_kernel_ridge_regression():
    random = np.random.default_rng(0)
    points, others = random.random((2, 900, 12), np.float32) / 2
    labels, ridges = random.integers(0, 10, 900), random.uniform(0.1, 1, 900)
    peer = KernelRidge(alpha=1, kernel="rbf", gamma=SETTINGS.gamma)
    peer.fit(points.astype(float), np.eye(10)[labels], sample_weight=1 / ridges)
    scores = fit_read_out(points, labels, ridges).scores(others)
    assert np.allclose(scores, peer.predict(others), atol=1e-3)


def test_distorted_digits_differ_but_stay_the_same_digit(model, digits):
    copies = distort(digits.bitmaps, np.random.default_rng(0))
    assert 0.1 < np.linalg.norm(features(copies) - features(digits.bitmaps), axis=1).mean() < 0.5
    assert np.mean(model.predict(copies) == digits.labels) > 0.98


@pytest.mark.parametrize("pen", [0.025, 0.2])
def test_hairline_and_marker_pens_are_read(model, monkeypatch, pen):
    hand = dataclasses.replace(strokes.HANDS["persian"], pen=pen, pen_spread=0)
    monkeypatch.setitem(strokes.HANDS, "persian", hand)
    assert accuracy(model, generate("persian", 500, 6)) > 0.94


def test_ten_digits_are_enough_to_train_on(digits):
    small = train_best(digits.take(slice(0, 10)), "persian")
    assert accuracy(small, digits.take(slice(0, 10))) == 1 and accuracy(small, digits) > 0.5
    with pytest.raises(InputError, match="no digits"):
        train_best(digits.take(slice(0, 0)))


def test_one_seed_gives_one_model_and_progress_only_rises(model, digits):
    shares = []
    again = train_best(digits, progress=lambda share, message: shares.append(share))
    assert np.array_equal(again.read_out.weights, model.read_out.weights)
    assert (np.diff(shares) > -1e-9).all() and shares[-1] > 0.9


def test_the_number_of_threads_changes_no_bit():
    def trained(cores):
        with limit_cores(cores):
            digits = generate("western", 1200, 3)
            return train_best(digits, "western").scores(digits.bitmaps)

    assert np.array_equal(trained(1), trained(3))


def test_odd_pictures_get_finite_scores(model):
    shapes = [(1, 1), (1, 500), (500, 1), (300, 300)]
    pictures = [np.full(shape, shade, np.uint8) for shape in shapes for shade in (0, 1, 255)]
    assert np.isfinite(model.scores(Bitmaps.of(pictures))).all()
    assert model.scores(Bitmaps.of([])).shape == (0, 10)


def test_nearest_agrees_with_a_plain_search(model):
    queries = generate("persian", 5, 7).bitmaps
    indices, distances = model.nearest(queries, 4)
    plain = np.linalg.norm(model.parts.describe(queries)[:, None] - model.examples, axis=2)
    assert np.array_equal(indices, plain.argsort(axis=1)[:, :4])
    assert np.allclose(distances, np.sort(plain, axis=1)[:, :4])


def test_a_model_is_trained_once_and_again_when_its_file_is_damaged(tmp_path, monkeypatch, digits):
    monkeypatch.setenv("LSQLAB_CACHE", str(tmp_path))
    monkeypatch.setitem(datasets.GENERATED_SIZES, "train", 100)

    def in_a_new_process():
        monkeypatch.setattr(best, "_models", ArrayCache(BestModel.from_arrays))
        runs = []
        monkeypatch.setattr(
            best, "train_best", lambda *a, **k: runs.append(1) or train_best(*a, **k)
        )
        return load_best("generated-persian").scores(digits.bitmaps).tobytes(), bool(runs)

    scores, trained = in_a_new_process()
    assert trained and in_a_new_process() == (scores, False)
    (stored,) = tmp_path.glob("*best*")
    stored.write_bytes(stored.read_bytes()[:-5000])
    assert in_a_new_process() == (scores, True)


@pytest.mark.parametrize(
    ("train", "test", "least"),
    [
        ("hoda", "hoda", 0.996),
        ("mnist", "mnist", 0.995),
        ("generated-persian", "hoda", 0.97),
        ("generated-western", "mnist", 0.97),
    ],
)
def test_accuracy_on_real_digits(real_data, train, test, least):
    assert accuracy(load_best(train), load_split(test, "test")) >= least


@pytest.mark.parametrize("name", ["hoda", "generated-persian"])
def test_a_ring_of_any_size_and_pen_is_a_persian_zero(real_data, name):
    rings = [ring(*form) for form in [(12, 3), (40, 1), (40, 4), (300, 6), (300, 30), (300, 150)]]
    assert not load_best(name).predict(Bitmaps.of(rings)).any()
