import numpy as np
import pytest
import scipy.sparse

from engine.kernels import sparse
from engine.kernels.threads import limit_cores


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("k", [1, 8, 17, 40])
@pytest.mark.parametrize(("m", "n", "density"), [(1, 1, 1), (7, 5, 0), (70, 130, 0.1)])
def test_products_and_samples_match_dense_ones(dtype, k, m, n, density):
    rng = np.random.default_rng(k)
    A = scipy.sparse.random_array((m, n), density=density, format="csc", dtype=dtype, rng=rng)
    w, h = rng.random((k, m), dtype), rng.random((k, n), dtype)
    pattern, slabs = sparse.Pattern(A.indptr, A.indices), sparse.interleave(w)
    close = {"rtol": 50 * np.finfo(dtype).eps}
    np.testing.assert_allclose(sparse.multiply(slabs, k, pattern, A.data), w @ A.toarray(), **close)
    sampled = sparse.sample(slabs, sparse.interleave(h), pattern)
    np.testing.assert_allclose(sampled, (w.T @ h)[A.tocoo().coords], **close)


def test_threads_share_uneven_and_empty_columns_without_changing_a_bit():
    rng = np.random.default_rng(0)
    dense = rng.random((200_000, 12), "f")
    dense[:, [0, 1, 5, 6, 11]] = 0
    dense[100:, 7:] = 0
    A, w = scipy.sparse.csc_array(dense), rng.random((48, len(dense)), "f")
    results = []
    for cores in (1, 2, 5):
        with limit_cores(cores):
            pattern = sparse.Pattern(A.indptr, A.indices)
            results.append(sparse.multiply(sparse.interleave(w), 48, pattern, A.data))
    assert all(np.array_equal(results[0], other) for other in results)
    np.testing.assert_allclose(results[0], w @ dense, rtol=1e-4)
