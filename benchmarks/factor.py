"""NMF on users' matrices: sparse speed, the defaults' speed, and what the parts recover."""

import numpy as np
import scipy.sparse


def word_counts(words, documents, entries, seed=0, topics=40):
    """Documents that mix a few topics, each with its own long-tailed use of a shared vocabulary."""
    rng = np.random.default_rng(seed)
    use = rng.gamma(0.15, size=(topics, words)) / rng.permutation(np.arange(words) + 30.0)
    mixes = rng.dirichlet(np.full(topics, 0.08), documents)
    lengths = rng.lognormal(0, 0.5, documents)
    counts = rng.poisson(mixes * (1.22 * entries * lengths / lengths.sum())[:, None])
    rows = [rng.choice(words, n, p=p / p.sum()) for n, p in zip(counts.sum(0), use, strict=True)]
    columns = [np.repeat(np.arange(documents), column) for column in counts.T]
    cells = np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32)
    return scipy.sparse.csr_array((np.ones(len(cells[0])), cells), (words, documents))
