"""NMF on users' matrices: sparse speed, the defaults' speed, and what the parts recover."""

import os
import statistics
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import scipy.sparse
from sklearn.decomposition import NMF

from benchmarks.harness import Row, median_seconds, once
from benchmarks.nmf import MARGIN, STRIDE, digit_matrices, peer_fit
from engine.data.matrices import load_matrix
from engine.data.picture_sets import as_columns, read_pictures
from engine.nmf import factorize
from engine.nmf.analysis import choose_rank, find_parts, match

MATRICES = Path(os.environ.get("LSQLAB_DATA", ""), "matrices")
MARGINS = (MARGIN, 1.001)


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


def planted(rng, m, n, rank, noise):
    clean = rng.random((m, rank)) ** 2 @ rng.random((rank, n)) ** 2
    return np.abs(clean + noise * clean.mean() * rng.standard_normal((m, n)))


def relative_error(A, W, H):
    squared_norm = (A * A).sum()
    return np.sqrt(1 + (np.vdot(W.T @ W, H @ H.T) - 2 * np.vdot(A @ H.T, W)) / squared_norm)


def sparse_race(A, k, peer_iterations):
    """By margin, the seconds that hals and scikit-learn take to the target from one start."""
    first = factorize(A, k, max_iterations=0)
    start = W, H = first.W, first.H
    errors = []
    for _ in range(peer_iterations // STRIDE):
        W, H = peer_fit(A, W, H, STRIDE)
        errors.append(relative_error(A, W, H))
    seconds = {}
    for margin in MARGINS:
        target = margin * float(errors[-1])
        needed = STRIDE * int(np.argmax(np.array(errors) <= target)) + 1  # in the peer's favour
        call = partial(factorize, A, k, "hals", start=start, target_error=target, max_iterations=80)
        reached = call().stop_reason == "target_error"
        ours = min(once(call) for _ in range(3)) if reached else np.inf
        seconds[margin] = ours, min(once(partial(peer_fit, A, *start, needed)) for _ in range(2))
    return seconds


def sparse_rows(A, ranks, peer_iterations):
    name = f"{A.shape[0]:,} × {A.shape[1]:,} word counts, {A.nnz / 1e6:.1f} million stored"
    races = [sparse_race(A, k, peer_iterations) for k in ranks]
    for margin in MARGINS:
        ours, peer = zip(*(race[margin] for race in races), strict=True)
        ratios = [f"{b / a:.1f} at k = {k}" for a, b, k in zip(ours, peer, ranks, strict=True)]
        feature = f"`hals`, {name}, to within {margin - 1:.1%}"
        ours, peer = statistics.median(ours), statistics.median(peer)
        yield Row(feature, "Python", ours, "scikit-learn", peer, ", ".join(ratios))
    tracemalloc.start()
    factorize(A, ranks[-1], "hals", max_iterations=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Row(f"Memory, {name}, k = {ranks[-1]}", figure=f"peak {peak / 1e6:.0f} MB")


def default_row(name, A, k):
    """`find_parts` is what the screen and the command call."""
    model = NMF(k, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        peer = once(partial(model.fit, A))
        peer = min(peer, once(partial(model.fit, A))) if peer < 1 else peer
    excess = find_parts(A, k).error / (model.reconstruction_err_ / np.sqrt((A * A).sum())) - 1
    ours = median_seconds(partial(find_parts, A, k), 3)
    feature = f"Defaults, {name}, {A.shape[0]:,} × {A.shape[1]:,}, k = {k}"
    return Row(feature, "Python", ours, "scikit-learn", peer, f"error {excess:+.2%}")


def default_rows(words):
    rng = np.random.default_rng(2024)
    faces = as_columns(read_pictures(MATRICES / "faces.zip").pictures, 4096)[0].astype(float)
    mnist = digit_matrices("mnist")[8].astype(float)
    for name, A, k in (
        ("small", planted(rng, 50, 30, 3, 0.1), 3),
        ("small", planted(rng, 100, 150, 6, 0.05), 6),
        ("tall", planted(rng, 20_000, 50, 10, 0.1), 10),
        ("wide", planted(rng, 120, 8000, 15, 0.1), 15),
        ("large", planted(rng, 3000, 2000, 20, 0.2), 20),
        ("faces", faces, 25),
        ("MNIST's 8", mnist[:, :2429], 49),
        ("leukaemia", load_matrix(MATRICES / "leukaemia.csv").values, 3),
        *(("word counts", words, k) for k in (10, 20, 30)),
    ):
        yield default_row(name, A, k)


def accuracy_rows():
    genes = load_matrix(MATRICES / "leukaemia.csv")
    known = np.array([1 * ("T-cell" in name) + 2 * ("AML" in name) for name in genes.columns])
    groups = [find_parts(genes.values, 3, seed=seed).groups for seed in range(10)]
    right = [sum(np.bincount(known[g == part]).max() for part in range(3)) for g in groups]
    yield Row("Leukaemia, k = 3", figure=f"{min(right)} to {max(right)} of 38, seeds 0 to 9")

    swimmer = load_matrix(MATRICES / "swimmer.zip").values
    patterns, pixels = np.unique(swimmer, axis=0, return_inverse=True)
    limbs = pixels[:, None] == np.flatnonzero(patterns.sum(axis=1) == 64)
    moving = limbs.any(axis=1)  # the torso is in every picture, so any part may carry it
    for k in (16, 17):
        bases = [find_parts(swimmer, k, seed=seed).W for seed in range(10)]
        found = [int((match(limbs[moving] * 1.0, W[moving])[2] > 0.99).sum()) for W in bases]
        yield Row(f"Swimmer, k = {k}", figure=f"all 16 limbs from {found.count(16)} of 10 seeds")

    rng = np.random.default_rng(2025)
    for noise in (0.01, 0.1, 0.2):
        ranks = rng.integers(2, 13, 20)
        matrices = (planted(rng, *rng.integers(50, 300, 2), rank, noise) for rank in ranks)
        hits = sum(choose_rank(A).k == rank for A, rank in zip(matrices, ranks, strict=True))
        yield Row(f"Planted ranks 2 to 12, {noise:.0%} noise", figure=f"{hits} of 20 found")


def run():
    words = word_counts(20_000, 10_000, 930_000)
    yield from accuracy_rows()
    yield from default_rows(words)
    yield from sparse_rows(words, (10, 20, 30), 200)
    yield from sparse_rows(word_counts(60_000, 100_000, 8_600_000), (20,), 50)
