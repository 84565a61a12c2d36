"""The best weights for new samples, with the parts held fixed."""

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.kernels.threads import serial_blas
from engine.nmf.data import Data, dense
from engine.nnls import nnls


def weights(W: Floats, data: Data, sparsity: float = 0.0) -> Floats:
    """The H ≥ 0 that minimises ‖B − WH‖² over the known cells of B, plus the penalty."""
    (m, k), (rows, n) = W.shape, data.shape
    if rows != m:
        raise InputError(f"B has {rows:,} rows and W has {m:,}; pass one sample a column.")
    # The penalty is one more equation: the weights, summed, should be zero.
    extended = np.vstack([W, sparsity**0.5 * np.hypot.reduce(W, axis=0, dtype=np.float64)])
    if data.blanks is None:
        with serial_blas():
            q, r = np.linalg.qr(extended)  # so that sparse samples stay sparse
            return nnls(r, (data.values.T @ q[:m]).T)
    alike: dict[bytes, list[int]] = {}
    known = ~data.blanks.T.toarray()
    for column, cells in enumerate(known):
        alike.setdefault(cells.tobytes(), []).append(column)
    B, H = np.vstack([dense(data.values), np.zeros(n)]), np.empty((k, n))
    with serial_blas():
        for columns in alike.values():
            used = np.append(known[columns[0]], True)
            H[:, columns] = nnls(extended[used], B[:, columns][used])
    return H
