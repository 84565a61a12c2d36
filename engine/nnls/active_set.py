"""The compiled exact solver: active set (Lawson and Hanson) or block pivoting (Kim and Park).

Each round solves every unfinished problem on its passive set, the variables allowed above zero,
and then changes that set. Problems that share a set share one factorisation (Van Benthem and
Keenan, 2004), and different sets are factorised side by side, one to a SIMD lane.
"""

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.kernels.jit import inner_kernel, kernel
from engine.kernels.simd import VECTOR_BYTES, load, store

WIDTH = VECTOR_BYTES // 8
# A gradient below this share of the problem's size is rounding, and admits no variable.
_GRADIENT_NOISE = 4e-15
# Block pivoting may fail to cut the number of violations this often; then the active-set rule,
# which cannot cycle, takes over.
_FAILED_EXCHANGES = 3
_NONE = -1
# How a passive set changes: the steepest variable enters, as in Lawson and Hanson's book; all that
# would lower the objective enter; or all that violate the optimality conditions change sides.
ONE_ENTERS, ALL_ENTER, BLOCK_PIVOTING = range(3)


@kernel
def most_rounds(k: int) -> int:
    """The rounds after which `solve` gives up on problems with k variables."""
    return 30 * k + 100


@kernel
def solve(
    gram: Floats,
    c: Floats,
    x: Floats,
    rule: int,
    share: bool,
    factor: Floats,
    work: Floats,
    record: Floats,
) -> int:
    """Move each row of `x` (n × k, feasible) to the minimum of ½xᵀGx − cᵀx.

    `gram` is positive definite with a unit diagonal, padded with zeros to a multiple of four rows.
    `factor` (k(k+1)/2 + k rows) and `work` (3 × padded rows) are scratch, `WIDTH` lanes wide.
    `c` is n × k like `x`. Without `share`, every problem has factorisations of its own.

    `record` (any number of rounds × 3 × k) gets the first problem's passive set, its minimum on
    that set, and its x after the round. Returns the number of factorisations, or −1 if some problem
    is left unfinished.
    """
    n, k = x.shape
    passive = np.empty((n, k), np.bool_)
    state = np.empty((8, n), np.int64)
    pending, next_in_group, leaders, sizes = state[0], state[1], state[2], state[3]
    fewest_violations, retries, finished = state[4], state[5], state[6]
    best_objective = np.empty(n)
    for problem in range(n):
        pending[problem], finished[problem], best_objective[problem] = problem, 0, np.inf
        fewest_violations[problem] = k + 1
        retries[problem] = _FAILED_EXCHANGES if rule == BLOCK_PIVOTING else _NONE
        for i in range(k):
            passive[problem, i] = x[problem, i] > 0
    variables = np.empty((WIDTH + 2, max(k, WIDTH)), np.int64)
    members, counts = variables[WIDTH], variables[WIDTH + 1]
    z, gradient = work[1], work[2]

    left, factorisations = n, 0
    for turn in range(most_rounds(k)):
        groups = _group(passive, pending, left, share, next_in_group, leaders, sizes, state[7])
        factorisations += groups
        for first in range(0, groups, WIDTH):
            for lane in range(WIDTH):
                members[lane] = leaders[first + lane] if first + lane < groups else _NONE
                counts[lane] = sizes[members[lane]] if first + lane < groups else 0
            size = counts[min(WIDTH, groups - first) - 1]
            _factorise(gram, passive, members, counts, size, variables, factor)
            more = True
            while more:
                _substitute(gram, c, members, counts, size, variables, factor, work)
                more = False
                for lane in range(WIDTH):
                    problem = members[lane]
                    if problem != _NONE:
                        recording = turn < len(record) and problem == 0
                        if recording:
                            for i in range(k):
                                record[turn, 0, i], record[turn, 1, i] = passive[0, i], z[i, lane]
                        finished[problem] = _advance(
                            problem,
                            lane,
                            rule,
                            c,
                            x,
                            z,
                            gradient,
                            passive,
                            fewest_violations,
                            retries,
                            best_objective,
                        )
                        if recording:
                            for i in range(k):
                                record[turn, 2, i] = x[0, i]
                        members[lane] = next_in_group[problem]
                        more |= members[lane] != _NONE
        tried, left = left, 0
        for place in range(tried):
            pending[left] = pending[place]
            left += 1 - finished[pending[place]]
        if left == 0:
            return factorisations
    return _NONE


@kernel
def solve_in_turn(
    gram: Floats,
    c: Floats,
    x: Floats,
    rule: int,
    share: bool,
    factor: Floats,
    work: Floats,
    record: Floats,
) -> int:
    """`solve`, one problem after another, to measure what solving them together saves."""
    factorisations = 0
    for first in range(len(x)):
        row = slice(first, first + 1)
        factorisations += solve(gram, c[row], x[row], rule, share, factor, work, record)
    return factorisations


@kernel
def _group(
    passive: Bools,
    pending: Ints,
    count: int,
    share: bool,
    next_in_group: Ints,
    leaders: Ints,
    sizes: Ints,
    found: Ints,
) -> int:
    """Chain problems that share a passive set; list the chains' heads, smallest set first."""
    k = passive.shape[1]
    slots = 4 * count + 1
    table = np.empty(slots + k + 2, np.int64)
    for slot in range(len(table)):
        table[slot] = _NONE if slot < slots else 0
    starts = table[slots:]
    groups = 0
    for place in range(count):
        problem = pending[place]
        code = size = 0
        for i in range(k):
            code ^= (1 if passive[problem, i] else 0) << (i & 63)
            size += passive[problem, i]
        slot = (((code ^ (code >> 32)) * 0x2545F4914F6CDD1D >> 24) & 0x7FFFFFFF) % slots
        while share and table[slot] != _NONE:
            differs = False
            for i in range(k):
                differs |= passive[problem, i] != passive[table[slot], i]
            if not differs:
                break
            slot = slot + 1 if slot + 1 < slots else 0
        leader = table[slot]
        if leader == _NONE or not share:
            table[slot], next_in_group[problem], sizes[problem] = problem, _NONE, size
            found[groups] = problem
            groups += 1
            starts[size + 1] += 1
        else:
            next_in_group[problem], next_in_group[leader] = next_in_group[leader], problem
    for size in range(k):
        starts[size + 1] += starts[size]
    for group in range(groups):
        size = sizes[found[group]]
        leaders[starts[size]] = found[group]
        starts[size] += 1
    return groups


@inner_kernel
def _factorise(
    gram: Floats,
    passive: Bools,
    members: Ints,
    counts: Ints,
    size: int,
    variables: Ints,
    factor: Floats,
) -> None:
    """LDLᵀ of each lane's passive block, padded with the identity; rows packed, D inverted."""
    for lane in range(WIDTH):
        count = 0
        if members[lane] != _NONE:
            for i in range(passive.shape[1]):
                variables[lane, count] = i
                count += passive[members[lane], i]
    scaled = size * (size + 1) // 2  # where the current row of LD is kept
    for i in range(size):
        row = i * (i + 1) // 2
        for j in range(i):
            store(factor, (row + j) * WIDTH, 0)
        for lane in range(WIDTH):
            if i < counts[lane]:
                source = np.uint64(variables[lane, i])
                for j in range(i):
                    factor[np.uint64(row + j), lane] = gram[source, np.uint64(variables[lane, j])]
        store(factor, (row + i) * WIDTH, 1)
        pivot = load(factor, (row + i) * WIDTH)
        for j in range(i):
            above = j * (j + 1) // 2
            entry = load(factor, (row + j) * WIDTH)
            for t in range(j):
                entry -= load(factor, (scaled + t) * WIDTH) * load(factor, (above + t) * WIDTH)
            store(factor, (scaled + j) * WIDTH, entry)
            multiplier = entry * load(factor, (above + j) * WIDTH)
            store(factor, (row + j) * WIDTH, multiplier)
            pivot -= entry * multiplier
        store(factor, (row + i) * WIDTH, 1 / pivot)


@inner_kernel
def _substitute(
    gram: Floats,
    c: Floats,
    members: Ints,
    counts: Ints,
    size: int,
    variables: Ints,
    factor: Floats,
    work: Floats,
) -> None:
    """Each lane's minimum z on its passive set into `work[1]`, and Gz into `work[2]`."""
    k = c.shape[1]
    packed, z, product = work[0], work[1], work[2]
    for i in range(k):
        store(packed, i * WIDTH, 0)
        store(z, i * WIDTH, 0)
    for lane in range(WIDTH):
        if members[lane] != _NONE:
            for i in range(counts[lane]):
                packed[i, lane] = c[np.uint64(members[lane]), np.uint64(variables[lane, i])]
    for i in range(size):
        row = i * (i + 1) // 2
        entry = load(packed, i * WIDTH)
        for j in range(i):
            entry -= load(factor, (row + j) * WIDTH) * load(packed, j * WIDTH)
        store(packed, i * WIDTH, entry)
    for i in range(size - 1, -1, -1):
        entry = load(packed, i * WIDTH) * load(factor, (i * (i + 1) // 2 + i) * WIDTH)
        for j in range(size - 1, i, -1):
            entry -= load(factor, (j * (j + 1) // 2 + i) * WIDTH) * load(packed, j * WIDTH)
        store(packed, i * WIDTH, entry)
    for lane in range(WIDTH):
        if members[lane] != _NONE:
            for i in range(counts[lane]):
                z[np.uint64(variables[lane, i]), lane] = packed[i, lane]
    for i in range(0, k, 4):
        sum0 = sum1 = sum2 = sum3 = load(z, 0) * 0
        for j in range(k):
            entry = load(z, j * WIDTH)
            sum0 += entry * gram[i, j]
            sum1 += entry * gram[i + 1, j]
            sum2 += entry * gram[i + 2, j]
            sum3 += entry * gram[i + 3, j]
        store(product, i * WIDTH, sum0)
        store(product, (i + 1) * WIDTH, sum1)
        store(product, (i + 2) * WIDTH, sum2)
        store(product, (i + 3) * WIDTH, sum3)


@inner_kernel
def _advance(
    problem: int,
    lane: int,
    rule: int,
    c: Floats,
    x: Floats,
    z: Floats,
    product: Floats,
    passive: Bools,
    fewest_violations: Ints,
    retries: Ints,
    best_objective: Floats,
) -> bool:
    """Judge the trial point z of one problem and choose its next passive set. True when optimal."""
    k = c.shape[1]
    negative = entering = 0
    for i in range(k):
        noise = _GRADIENT_NOISE * (abs(c[problem, i]) + abs(product[i, lane]))
        negative += z[i, lane] < 0
        entering += (c[problem, i] - product[i, lane] > noise) & (not passive[problem, i])
    if negative + entering == 0:
        for i in range(k):
            x[problem, i] = z[i, lane]
        return True

    if retries[problem] != _NONE:
        improved = negative + entering < fewest_violations[problem]
        retries[problem] = _FAILED_EXCHANGES if improved else retries[problem] - 1
        fewest_violations[problem] = min(fewest_violations[problem], negative + entering)
        for i in range(k):
            if retries[problem] == _NONE:
                passive[problem, i] = x[problem, i] > 0
            elif passive[problem, i]:
                passive[problem, i] = z[i, lane] > 0
            else:
                passive[problem, i] = c[problem, i] > product[i, lane]
        return False

    if negative:
        # Walk toward z as far as x stays non-negative, and drop the variables that stop the walk.
        step = 1.0
        for i in range(k):
            if z[i, lane] < 0:
                step = min(step, x[problem, i] / (x[problem, i] - z[i, lane]))
        for i in range(k):
            current, trial = x[problem, i], z[i, lane]
            blocking = trial < 0 and current / (current - trial) <= step
            x[problem, i] = 0 if blocking else max(current + step * (trial - current), 0.0)
            passive[problem, i] &= not blocking
        return False

    least_descent = 0.0
    if rule == ONE_ENTERS:
        for i in range(k):
            if not passive[problem, i]:
                least_descent = max(least_descent, c[problem, i] - product[i, lane])
    objective = 0.0
    for i in range(k):
        x[problem, i] = z[i, lane]
        objective -= z[i, lane] * c[problem, i]
        descent = c[problem, i] - product[i, lane]
        passive[problem, i] = (z[i, lane] > 0) | (
            (descent > 0) & (descent >= least_descent) & (not passive[problem, i])
        )
    # Each feasible minimum is lower than the last, unless the variables admitted were rounding.
    stalled = objective >= best_objective[problem]
    best_objective[problem] = objective
    return bool(stalled)
