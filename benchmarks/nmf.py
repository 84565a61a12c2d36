"""NNLS against SciPy, NMF against scikit-learn, and the paper's classifier."""

import statistics
import tracemalloc
import warnings
from functools import partial

import numpy as np
import scipy.optimize
from sklearn.decomposition import NMF

from benchmarks.harness import Row, command, median_seconds, once
from engine.digits.experiment import evaluate
from engine.digits.paper import Recipe, as_ink, training_pixels
from engine.nmf import factorize
from engine.nnls import nnls

RANKS = (10, 25, 40)
PEER_ITERATIONS = 200
MARGIN = 1.005
STRIDE = 2


def digit_matrices(dataset):
    return [np.ascontiguousarray(as_ink(p).T) for p in training_pixels(Recipe(dataset))]


def peer_fit(A, W, H, iterations):
    model = NMF(W.shape[1], init="custom", max_iter=iterations, tol=0)
    with warnings.catch_warnings(action="ignore"):
        return model.fit_transform(A, W=W.copy(), H=H.copy()), model.components_


def race(A, k, seed):
    """Seconds to the target for scikit-learn, hals and anls; infinite if it is not reached."""
    first = factorize(A, k, seed=seed, max_iterations=0)
    start = W, H = first.W, first.H
    errors = []
    for _ in range(PEER_ITERATIONS // STRIDE):
        W, H = peer_fit(A, W, H, STRIDE)
        errors.append(np.linalg.norm(A - W @ H) / np.linalg.norm(A))
    target = MARGIN * float(errors[-1])
    # Rounded down, in the peer's favour.
    needed = STRIDE * int(np.argmax(np.array(errors) <= target)) + 1
    seconds = {"peer": min(once(partial(peer_fit, A, *start, needed)) for _ in range(2))}
    for method in ("hals", "anls"):
        call = partial(factorize, A, k, method, start=start, target_error=target)
        reached = call().stop_reason == "target_error"
        seconds[method] = min(once(call) for _ in range(2)) if reached else np.inf
    return seconds


def race_rows(name, races):
    for method in ("hals", "anls"):
        ratios = [r["peer"] / r[method] for r in races]
        ours, peer = (statistics.median(r[side] for r in races) for side in (method, "peer"))
        figure = f"median ratio {statistics.median(ratios):.1f} of {len(races)}"
        figure += f"; target missed in {ratios.count(0)}" if 0 in ratios else ""
        yield Row(f"`{method}`, {name}", "Python", ours, "scikit-learn", peer, figure)


def nnls_rows(B):
    for k in (10, 40):
        for name, A in (
            ("an NMF basis", factorize(B, k, "hals").W),
            ("other digits", B[:, :k] + 0),
        ):

            def loop(A=A):
                return np.array([scipy.optimize.nnls(A, b)[0] for b in B.T]).T

            difference = np.abs(nnls(A, B) - loop()).max()
            ours, peer = median_seconds(partial(nnls, A, B), 15), median_seconds(loop, 3)
            yield Row(
                f"`nnls`, 256 × 6,000, k = {k}, on {name}",
                "Python",
                ours,
                "SciPy loop",
                peer,
                f"differs by {difference:.0e}",
            )


def growth_rows(large):
    for A in (large[:, ::10].copy(), large):
        call = partial(factorize, A, 25, "hals", max_iterations=30, tolerance=0)
        seconds = median_seconds(call, 3)
        tracemalloc.start()
        call()
        figure = f"peak {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
        tracemalloc.stop()
        yield Row(
            f"`hals`, 30 iterations, k = 25, 256 × {A.shape[1]:,}", seconds=seconds, figure=figure
        )


def classifier_rows():
    for normalisation in ("moments", "stretch"):
        recipes = [
            Recipe("hoda", 10, 1000, seed, normalisation=normalisation) for seed in range(10)
        ]
        scores = [evaluate(recipe, test_size=200).accuracy for recipe in recipes]
        figure = f"{np.mean(scores):.2%} over seeds 0 to 9 ({min(scores):.1%} to {max(scores):.1%})"
        yield Row(f"The paper's protocol on Hoda, {normalisation}", figure=figure)
    for name, sizes in (
        ("the paper's sample", ["--train-size=1000", "--test-size=200"]),
        ("all of Hoda", []),
    ):
        seconds, megabytes, report = command("evaluate", "--dataset=hoda", "--model=paper", *sizes)
        figure = f"{report['accuracy']:.2%}; peak {megabytes:.0f} MB"
        yield Row(f"`evaluate`, k = 10, {name}", "command line", seconds, figure=figure)


def run():
    yield from classifier_rows()
    hoda = digit_matrices("hoda")
    yield from nnls_rows(hoda[3].astype(float))
    races = {k: [race(A, k, 100 + digit) for digit, A in enumerate(hoda)] for k in RANKS}
    for k in RANKS:
        yield from race_rows(f"each Hoda digit, k = {k}", races[k])
    yield from race_rows("each Hoda digit, all three k", [r for k in RANKS for r in races[k]])
    mnist = digit_matrices("mnist")
    yield from race_rows(
        "MNIST's 2, 5 and 8, all three k", [race(mnist[d], k, d) for d in (2, 5, 8) for k in RANKS]
    )
    large = np.hstack(hoda)
    yield from race_rows(
        "all of Hoda (256 × 60,000), all three k", [race(large, k, 0) for k in RANKS]
    )
    yield from growth_rows(large)
