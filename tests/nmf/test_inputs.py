"""Sparse, masked and labelled matrices, the sparsity penalty, and new samples."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.optimize
import scipy.sparse
from threadpoolctl import threadpool_limits

from engine import InputError
from engine.kernels.threads import limit_cores
from engine.nmf import METHODS, STARTS, factorize
from tests.nmf.test_factorize import DESCENDING, error, matrix


def counts(m, n, entries):
    rng = np.random.default_rng(0)
    cells = (m * rng.random(entries) ** 2).astype(int), rng.integers(n, size=entries)
    return scipy.sparse.coo_array((np.ones(entries, int), cells), (m, n))


def with_blanks(A, share, seed=0):
    return np.ma.array(A, mask=np.random.default_rng(seed).random(A.shape) < share)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("start", STARTS)
def test_sparse_gives_what_dense_gives(method, start):
    A = counts(40, 30, 500)
    ours, dense = (factorize(B, 4, method, start=start, max_iterations=8) for B in (A, A.toarray()))
    np.testing.assert_allclose(ours.W @ ours.H, dense.W @ dense.H, atol=1e-7)
    np.testing.assert_allclose(ours.history, dense.history, rtol=1e-8)


@pytest.mark.parametrize("kind", ["csr_matrix", "csc_array", "lil_array", "dok_array", "bsr_array"])
def test_every_sparse_format_and_float32(kind):
    A = getattr(scipy.sparse, kind)(counts(40, 30, 500).astype("f"))
    f = factorize(A, 3, "hals")
    assert f.W.dtype == "f" and f.error == pytest.approx(error(A.toarray(), f), rel=1e-4)


def test_duplicates_are_summed_in_a_copy():
    A = scipy.sparse.csr_array(([2.0, -1.0, 3.0], [1, 1, 0], [0, 2, 3]))
    f = factorize(A, 2, target_error=1e-7)
    np.testing.assert_allclose(f.W @ f.H, [[0, 1], [3, 0]], atol=1e-6)
    assert A.data.tolist() == [2, -1, 3]
    assert factorize(scipy.sparse.csr_array((3, 4)), 2).error == 0


@pytest.mark.parametrize(
    ("data", "indices", "cause"),
    [
        ([1, -1], [0, 1], "negative"),
        ([1, np.nan], [0, 1], "row 2"),
        ([1, 1j], [0, 1], "complex"),
        ([1, 1], [0, 7], "damaged"),
    ],
)
def test_bad_sparse_input(data, indices, cause):
    with pytest.raises(InputError, match=cause):
        factorize(scipy.sparse.csr_array((data, indices, [0, 1, 2]), (2, 2)), 1)


def test_memory_follows_the_stored_entries():
    A = counts(50_000, 40_000, 250_000).tocsr()
    factorize(A, 4, "hals", max_iterations=1)
    tracemalloc.start()
    factorize(A, 4, "hals", start="nndsvd", max_iterations=3).transform(A)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80e6  # dense, it would take 16 GB


@pytest.mark.parametrize("kind", ["sparse", "masked"])
def test_the_same_bits_on_any_number_of_threads(kind):
    A = counts(3000, 2000, 600_000) if kind == "sparse" else with_blanks(matrix(m=900, n=1500), 0.4)
    results = []
    for count in (1, 3):
        with limit_cores(count), threadpool_limits(count):
            results.append(factorize(A, 30, "hals", sparsity=0.01, max_iterations=3))
    assert np.array_equal(results[0].W, results[1].W) and np.array_equal(results[0].H, results[1].H)


@pytest.mark.parametrize("noise", [0, 0.5])
def test_mixed_precision_ends_in_full_precision(noise):
    A = matrix(noise=noise)
    mixed, full = (factorize(A, 4, precision=p, tolerance=1e-6) for p in ("mixed", "full"))
    assert mixed.W.dtype == "d" and mixed.stop_reason == "converged"
    assert error(A, mixed) == pytest.approx(full.error, abs=1e-9)
    assert mixed.error == pytest.approx(error(A, mixed), abs=1e-12)


@pytest.mark.parametrize("method", DESCENDING)
def test_missing_cells_count_for_nothing_and_are_estimated(method):
    truth = matrix(m=60, n=70, noise=0)
    A = with_blanks(truth.copy(), 0.4)
    A.data[A.mask] = np.nan
    f = factorize(A, 4, method)
    residual = f.W @ f.H - truth
    assert np.linalg.norm(residual[A.mask]) < 0.02 * np.linalg.norm(truth[A.mask])
    known = np.linalg.norm(residual[~A.mask]) / np.linalg.norm(truth[~A.mask])
    assert f.error == pytest.approx(known, rel=1e-3, abs=1e-14)
    assert np.diff(f.history).max() <= 1e-12 and np.isnan(A.data[A.mask]).all()


def test_a_masked_fit_is_stationary_and_a_wholly_missing_line_gets_zeros():
    A = with_blanks(matrix(), 0.2)
    A[2], A[:, 3] = np.ma.masked, np.ma.masked
    f = factorize(A, 3, tolerance=1e-6, max_iterations=5000)
    residual = (f.W @ f.H - A).filled(0)
    assert np.abs(np.minimum(f.W, residual @ f.H.T)).max() < 1e-4
    assert np.abs(np.minimum(f.H, f.W.T @ residual)).max() < 1e-4
    assert not f.W[2].any() and not f.H[:, 3].any()


@pytest.mark.parametrize("method", ["anls", "hals"])
def test_sparsity_reaches_a_minimum_of_its_stated_objective(method):
    A, beta = matrix(), 0.2
    f = factorize(A, 4, method, sparsity=beta, tolerance=1e-7, max_iterations=5000)
    lengths = np.linalg.norm(f.W, axis=0)
    residual, sums = f.W @ f.H - A, lengths @ f.H
    for factor, gradient in (
        (f.H, f.W.T @ residual + beta * np.outer(lengths, sums)),
        (f.W, residual @ f.H.T + beta * f.W / lengths * (f.H @ sums)),
    ):
        assert np.abs(np.minimum(factor, gradient)).max() < 1e-4
    assert f.error == pytest.approx(error(A, f))
    np.testing.assert_allclose(f.transform(A), f.H, atol=1e-5)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_more_sparsity_gives_more_zeros_and_loses_no_part(scale):
    fits = [factorize(scale * matrix(m=50, n=80), 6, sparsity=s) for s in (0, 0.03, 1)]
    assert np.diff([(f.H == 0).mean() for f in fits]).min() > 0.1
    assert all(f.H.any(axis=1).all() for f in fits)


def test_transform_is_exact_for_every_kind_of_input():
    f, B = factorize(matrix(), 4), with_blanks(matrix(1, n=9), 0.3)
    best = np.array([scipy.optimize.nnls(f.W, b)[0] for b in B.data.T]).T
    np.testing.assert_allclose(f.transform(B.data), best, atol=1e-10)
    np.testing.assert_allclose(f.transform(scipy.sparse.csr_array(B.data)), best, atol=1e-10)
    np.testing.assert_allclose(f.transform(B.data[:, 0].tolist()), best[:, 0], atol=1e-10)
    best = np.array([scipy.optimize.nnls(f.W[~b.mask], b.compressed())[0] for b in B.T]).T
    np.testing.assert_allclose(f.transform(B), best, atol=1e-10)
    with pytest.raises(InputError, match="one sample a column"):
        f.transform(B.T)


def test_labels_are_kept_and_matched():
    A = pd.DataFrame(matrix(), [f"g{i}" for i in range(20)], [f"s{j}" for j in range(30)])
    f = factorize(A, 3)
    fitted = f.W @ f.H
    assert fitted.index.equals(A.index) and fitted.columns.equals(A.columns)
    assert np.array_equal(f.W, factorize(A.to_numpy(), 3).W)
    pd.testing.assert_frame_equal(f.transform(A[::-1]), f.transform(A))
    pd.testing.assert_series_equal(f.transform(A["s4"]), f.transform(A)["s4"])
    with pytest.raises(InputError, match="row 'g0'"):
        f.transform(A[1:])
    stored = factorize(A.astype(pd.SparseDtype(float, 0)), 3)
    pd.testing.assert_frame_equal(stored.H, f.H, atol=1e-6)
    A.iloc[0, 0] = np.nan
    summary = repr(factorize(A.convert_dtypes(), 3))
    assert "20 × 30 with 1 missing" in summary and len(summary) < 250


def test_a_factorisation_can_be_watched():
    seen = []
    f = factorize(1e30 * matrix(), 3, on_iterate=lambda *state: seen.append(state))
    assert [(count, error) for count, _, error in seen] == list(enumerate(f.history))
    assert np.array_equal(seen[-1][1], f.W) and not seen[0][1].flags.writeable
