"""A short NumPy script that reproduces a fit. Users' words enter it only through `ascii`."""

import numpy as np

from engine.arrays import Floats
from engine.regression.analysis.inference import AnyFit
from engine.regression.curves.result import CurveFit
from engine.regression.exact.result import Fit
from engine.regression.local import MAX_LOCAL_ROWS, SLOPE_DAMPING, LocalFit

_LOADING = '''\
"""Reproduces a fit from Least Squares Lab. Keep the data file beside this script."""

import csv
import sys
from pathlib import Path

import numpy as np

sys.stdout.reconfigure(errors="backslashreplace")  # names may be in any script
path = Path(__file__).with_name({file})
other = f"{{path.name}} is not the data that was fitted; download it again beside this script."
try:
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    data = np.array(rows, dtype=float)
except (OSError, ValueError):
    sys.exit(other)
if data.shape != {shape}:
    sys.exit(other)
{columns}
X, y = data[:, :-1], data[:, -1]

# Each column's sum of squares, and of products with y, tell these rows from any others.
B, shares = (data - {shift}) / {scale}, w / w.mean()
squares = np.array({squares})
products = np.array({products})
if not (
    np.allclose(shares @ B**2, squares, 1e-9, 0)
    and np.allclose(shares * B[:, -1] @ B, products, 0, 1e-9 * squares**0.5 * squares[-1] ** 0.5)
):
    sys.exit(other)
print("Fit of", {target})
'''
_WEIGHTED = "data, w = data[:, :-1], data[:, -1]  # the weights come last"
_UNWEIGHTED = "w = np.ones(len(data))  # every row has the same weight"

_CURVE = """
from numpy import exp, sin

x, root = X[:, 0], np.sqrt(w)


def curve({arguments}):
    return {formula}


def misses(p):
    return root * (y - curve(*p))


# The lab searched for the best start. Gauss-Newton steps from its answer confirm the minimum.
found = np.array({start})
with np.errstate(all="ignore"):
    for _ in range(20):
        steps = 1e-20 * np.where(found == 0, 1, abs(found))  # complex steps give exact slopes
        J = np.array([-misses(p).imag for p in found + 1j * np.diag(steps)]).T / steps
        lengths = np.linalg.norm(J, axis=0)
        if not np.isfinite(J / lengths).all():
            sys.exit("NumPy cannot evaluate this curve in the data's own units, as the lab does.")
        inverse = np.linalg.pinv(J / lengths, 1e-15) / lengths[:, None]
        moved = found + inverse @ misses(found)
        if not misses(moved) @ misses(moved) < misses(found) @ misses(found):
            break
        found = moved
    chi_squared, freedom = misses(found) @ misses(found), len(y) - len(found)
    errors = np.linalg.norm(inverse, axis=1){rescaling}
for name, value, error in zip({names}, found, errors):
    print(name, value, "+-", error)
print("chi-squared", chi_squared, "on", freedom, "degrees of freedom")
"""
_RESCALING = " * np.sqrt(chi_squared / freedom)  # rescaled by the scatter"

_COMPARISON = """
lab = np.array({estimates})
if not np.allclose(found, lab, rtol=1e-6, atol={negligible}):
    print("These differ from the lab's own figures, which NumPy's rounding cannot match here:")
    print(*lab)
"""
_POOLED = """\
print("These differ a little from the lab's own figures: it pools or samples so many rows.")
"""

_LOCAL = """
bandwidth = {bandwidth!r}  # in standard deviations of each feature
Z = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)


def predict(z):
    distances = ((Z - z) ** 2).sum(axis=1)
    weights = np.exp((distances.min() - distances) / (2 * bandwidth**2))
    weights /= weights.sum()
    A = Z - weights @ Z
    gram = (A.T * weights) @ A + {damping!r} * np.eye(len(z))
    slopes = np.linalg.solve(gram, (A.T * weights) @ (y - weights @ y))
    return weights @ y + (z - weights @ Z) @ slopes


for row in range(min(len(y), 20)):
    print("row", row + 1, "fitted", predict(Z[row]))
"""

# Raw powers are too alike for `lstsq`; powers of the centred feature are not.
_SHIFTED_POWERS = """
terms = {terms}  # (feature, power)
centre = X.mean(axis=0)
A = np.column_stack([np.ones(len(y))] + [(X[:, j] - centre[j]) ** k for j, k in terms])
A, b = A * np.sqrt(w)[:, None], y * np.sqrt(w)
scale = np.linalg.norm(A, axis=0)
weights = np.linalg.lstsq(A / scale, b, rcond=1e-15)[0] / scale

intercept, coefficients = weights[0], np.zeros(len(terms))
for weight, (j, k) in zip(weights[1:], terms):  # multiply out each (x - centre) ** k
    expanded = weight * np.polynomial.polynomial.polypow([-centre[j], 1], k)
    intercept += expanded[0]
    for power in range(1, k + 1):
        coefficients[terms.index((j, power))] += expanded[power]
"""

_POWERS = """\
terms = {terms}  # (feature, power)
X = np.column_stack([X[:, j] ** k for j, k in terms])
"""
_CENTRED = """\
x_mean, y_mean = w @ X / w.sum(), w @ y / w.sum()  # centring takes care of the intercept
A, b = (X - x_mean) * np.sqrt(w)[:, None], (y - y_mean) * np.sqrt(w)
"""
_UNCENTRED = "A, b = X * np.sqrt(w)[:, None], y * np.sqrt(w)\n"
_RIDGE = """\
ridge = {ridge!r}  # as extra rows whose targets are zero
A = np.vstack([A, np.sqrt(ridge) * np.eye(A.shape[1])])
b = np.append(b, np.zeros(A.shape[1]))
"""
_FULL_RANK = """\
scale = np.abs(A).max(axis=0)
coefficients = np.linalg.lstsq(A / scale, b, rcond=1e-15)[0] / scale
"""
_MINIMUM_NORM = """\
rank = {rank}  # the columns are dependent: take the shortest of the best coefficients
U, s, Vt = np.linalg.svd(A, full_matrices=False)
coefficients = Vt[:rank].T @ (U[:, :rank].T @ b / s[:rank])
"""
_REPORT = """
print("intercept", intercept)
for name, coefficient in zip({names}, coefficients):
    print(name, coefficient)
found = np.append(intercept, coefficients)
"""


def numpy_script(fit: AnyFit, target: str = "y", data_file: str = "data.csv") -> str:
    """Write a script that repeats a fit with NumPy alone, to NumPy's own accuracy.

    The script refuses any data but the fit's, and says so if its answer differs from the fit's.

    Parameters
    ----------
    fit
        From `normal_equation`, `fit_curve` or `local_fit`.
    target
        The name to print for the target.
    data_file
        The CSV file beside the script: one header row, the features in order, the target, and
        last the weights (1 / σ²) if the fit had any.

    Returns
    -------
    Python source, in ASCII.
    """
    loading = _loading(fit, target, data_file)
    if isinstance(fit, LocalFit):
        local = _LOCAL.format(bandwidth=float(fit.bandwidth), damping=SLOPE_DAMPING)
        return loading + local + _POOLED * (fit.rows > MAX_LOCAL_ROWS)
    if isinstance(fit, CurveFit):
        curve = _CURVE.format(
            arguments=", ".join(fit.parameters),
            formula=fit.formula,
            start=_listed(fit.estimates),
            rescaling=_RESCALING * fit.rescaled,
            names=list(fit.parameters),
        )
        return loading + curve + _COMPARISON.format(estimates=_listed(fit.estimates), negligible=0)
    estimates = np.append(fit.intercept, fit.coefficients)
    comparison = _COMPARISON.format(estimates=_listed(estimates), negligible=_negligible(fit))
    return loading + _solving(fit) + _REPORT.format(names=ascii(list(fit.terms))) + comparison


def _listed(values: Floats) -> str:
    return repr(values.tolist()).replace("inf", "np.inf").replace("nan", "np.nan")


def _loading(fit: AnyFit, target: str, data_file: str) -> str:
    known, design = fit.products, fit.products.design
    features, weighted = len(design.degrees), design.weighting is not None
    columns = np.append(np.arange(features) + design.intercept, -1)
    return _LOADING.format(
        file=ascii(data_file),
        target=ascii(target),
        shape=(known.rows, features + 1 + weighted),
        columns=_WEIGHTED if weighted else _UNWEIGHTED,
        shift=_listed(design.shift * design.intercept),
        scale=_listed(design.scale) if (design.scale != 1).any() else 1,
        squares=_listed(known.squares[columns]),
        products=_listed(known.moments[columns]),
    )


def _negligible(fit: Fit) -> str:
    """For each parameter, a size that is zero but for rounding."""
    design, lengths = fit.solution.design, fit.solution.lengths
    with np.errstate(all="ignore"):
        sizes = design.scale[:-1] * lengths[design.intercept :][: len(design.degrees)]
        sizes = np.hypot(sizes / np.sqrt(fit.rows), design.shift[:-1])
        powers, features = design.present.nonzero()
        target = np.hypot(lengths[-1] * design.scale[-1] / np.sqrt(fit.rows), design.shift[-1])
        return _listed(1e-12 * target / np.append(1, sizes[features] ** (powers + 1)))


def _solving(fit: Fit) -> str:
    design = fit.solution.design
    powers, features = design.present.nonzero()
    terms = list(zip(features.tolist(), (powers + 1).tolist(), strict=True))
    if not design.is_linear and design.intercept and not fit.ridge and not fit.dependent:
        return _SHIFTED_POWERS.format(terms=terms)
    lines = "\n" if design.is_linear else "\n" + _POWERS.format(terms=terms)
    lines += _CENTRED if design.intercept else _UNCENTRED
    if fit.ridge:
        lines += _RIDGE.format(ridge=fit.ridge) + _FULL_RANK
    elif fit.dependent:
        lines += _MINIMUM_NORM.format(rank=fit.rank - design.intercept)
    else:
        lines += _FULL_RANK
    intercept = "y_mean - x_mean @ coefficients" if design.intercept else "0.0"
    return f"{lines}intercept = {intercept}\n"
