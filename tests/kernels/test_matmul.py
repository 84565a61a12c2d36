import numpy as np
from hypothesis import given
from hypothesis import strategies as some

from engine.kernels.matmul import multiply, pack


@given(
    some.integers(0, 10**6),
    some.integers(1, 13),
    some.integers(1, 300),
    some.integers(1, 70),
    some.sampled_from("fd"),
)
def test_packed_products_match_numpy_in_any_layout(seed, k, m, n, dtype):
    rng = np.random.default_rng(seed)
    factor, matrix = rng.random((k, m), dtype), rng.random((m, n), dtype)
    for layout in (matrix, np.asfortranarray(matrix), matrix[::-1, ::2]):
        assert pack(layout).ctypes.data % 64 == 0
        product = multiply(factor, pack(layout), layout.shape[1])
        np.testing.assert_allclose(product, factor @ layout, rtol=100 * np.finfo(dtype).eps)
