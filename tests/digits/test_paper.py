import numpy as np
import pytest
import scipy.optimize
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from engine import InputError
from engine.digits.experiment import evaluate
from engine.digits.paper import (
    Recipe,
    baselines,
    draw_test,
    evaluate_subspaces,
    example_pixels,
    load_pixels,
    train_paper,
    training_pixels,
)
from engine.digits.paper.shared import coverage, shared_parts
from engine.digits.paper.subspaces import Subspaces
from engine.kernels.threads import limit_cores

RECIPE = Recipe("generated-persian", k=6, train_size=500)


@pytest.fixture(scope="module")
def model():
    return train_paper(RECIPE)


@pytest.fixture(scope="module")
def pixels():
    return load_pixels(RECIPE.dataset, "test", "moments")[0][:40]


def test_factors_rebuild_the_training_digits_to_the_stated_error(model):
    data = np.concatenate(training_pixels(RECIPE)) / 255
    rebuilt = np.concatenate([H.T @ basis for H, basis in zip(model.H, model.bases, strict=True)])
    assert model.error == pytest.approx(
        np.linalg.norm(data - rebuilt) / np.linalg.norm(data), rel=1e-4
    )
    assert model.bases.shape == (10, 6, 256) and model.bases.min() >= 0


def test_residuals_match_scipy(model, pixels):
    for digit, basis in enumerate(model.bases.astype(float)):
        free = np.linalg.lstsq(basis.T, pixels.T / 255)[1]
        bound = [scipy.optimize.nnls(basis.T, row / 255)[1] ** 2 for row in pixels]
        np.testing.assert_allclose(model.residuals(pixels)[:, digit], free, atol=1e-3)
        np.testing.assert_allclose(model.residuals(pixels, True)[:, digit], bound, atol=1e-3)
        assert model.reconstruct(pixels[0], digit).residual == pytest.approx(free[0], abs=1e-3)


def test_a_repeated_basis_image_explains_nothing_more(model, pixels):
    doubled = Subspaces(np.tile(model.bases, (1, 2, 1)), model.centres, model.error)
    np.testing.assert_allclose(doubled.residuals(pixels), model.residuals(pixels), atol=1e-3)


def test_building_up_ends_at_the_non_negative_fit(model, pixels):
    steps = model.build_up(pixels[0], 3)
    np.testing.assert_allclose(
        steps[-1].picture, model.reconstruct(pixels[0], 3, True).picture, atol=1e-9
    )
    assert np.all(np.diff(steps[-1].parts.sum(axis=1)) <= 0)


def test_baselines_match_scikit_learn(pixels):
    by_digit = training_pixels(RECIPE)
    data, labels = np.concatenate(by_digit) / 255, np.repeat(range(10), 50)
    for ours, peer in (
        (baselines.nearest_neighbour, KNeighborsClassifier(1)),
        (baselines.nearest_mean, NearestCentroid()),
    ):
        assert np.array_equal(ours(by_digit, pixels), peer.fit(data, labels).predict(pixels / 255))
    peer = PCA(6, svd_solver="full").fit(by_digit[2] / 255)
    missed = pixels / 255 - peer.inverse_transform(peer.transform(pixels / 255))
    ours = baselines.train_pca(RECIPE).residuals(pixels)[:, 2]
    np.testing.assert_allclose(ours, (missed**2).sum(axis=1), atol=1e-3)


def test_nmf_is_sparser_and_pca_closer(model):
    pca = baselines.train_pca(RECIPE)
    assert model.sparsity > pca.sparsity and model.error > pca.error


def test_a_shared_basis_has_strokes_where_one_digits_has_whole_digits(model):
    parts = shared_parts(RECIPE, 32)
    assert parts.nmf.bases.shape == parts.pca.bases.shape == (1, 32, 256)
    assert parts.nmf.bases.min() >= 0 > parts.pca.bases.min()
    wide = min(coverage(model.bases), coverage(parts.pca.bases), parts.picture_coverage)
    assert coverage(parts.nmf.bases) < wide / 2
    data = np.concatenate(training_pixels(RECIPE)) / 255
    peer = PCA(32, svd_solver="full").fit(data)
    missed = np.linalg.norm(data - peer.inverse_transform(peer.transform(data)))
    assert parts.nmf.error > parts.pca.error == pytest.approx(missed / np.linalg.norm(data))


def test_the_preview_fills_in_and_ends_at_the_model(model):
    seen = []
    with limit_cores(1):
        watched = train_paper(RECIPE, preview=lambda bases: seen.append(bases.copy()))
    assert np.array_equal(watched.bases, model.bases)
    assert seen[0][0].any() and not seen[0][1:].any()
    last = seen[-1] / seen[-1].max(axis=2, keepdims=True)
    np.testing.assert_allclose(np.sort(last, axis=1), np.sort(model.bases, axis=1), atol=1e-6)


def test_the_screen_and_the_command_agree(model):
    on_screen, by_command = evaluate_subspaces(model, RECIPE, 300), evaluate(RECIPE, test_size=300)
    assert np.array_equal(on_screen.confusion, by_command.confusion)
    assert on_screen.accuracy > 0.8


def test_a_sample_has_the_pixels_of_the_whole_split():
    whole, sample = draw_test(RECIPE), draw_test(RECIPE, 200)
    assert np.array_equal(sample.pixels, whole.pixels[sample.positions])
    assert np.array_equal(example_pixels(RECIPE, 3, 2), whole.pixels[whole.labels == 3][1])


def test_the_number_of_threads_changes_no_bit():
    def residuals(cores):
        with limit_cores(cores):
            return train_paper(RECIPE).residuals(draw_test(RECIPE).pixels)

    assert np.array_equal(residuals(1), residuals(3))


@pytest.mark.parametrize(
    ("bad", "cause"), [(np.full((2, 256), np.nan), "missing"), (np.zeros((2, 255)), "of 256")]
)
def test_bad_pixels_get_no_answer(model, bad, cause):
    with pytest.raises(InputError, match=cause):
        model.predict(bad)


def test_k_above_the_examples_is_refused():
    with pytest.raises(InputError, match="from 1 to 5"):
        train_paper(Recipe("generated-persian", k=6, train_size=50))


@pytest.mark.parametrize(
    ("normalisation", "low", "high"), [("moments", 0.96, 1), ("stretch", 0.9, 0.94)]
)
def test_the_papers_protocol_on_hoda(real_data, normalisation, low, high):
    recipes = (Recipe("hoda", 10, 1000, seed, normalisation=normalisation) for seed in range(10))
    assert low <= np.mean([evaluate(recipe, test_size=200).accuracy for recipe in recipes]) <= high
