"""A short NumPy script that reproduces a fit. Users' words enter it only through `ascii`."""

from engine.regression.exact.result import Fit
from engine.regression.local import SLOPE_DAMPING, LocalFit

_LOADING = '''\
"""Reproduces a fit from Least Squares Lab. Keep the data file beside this script."""

import csv
import sys
from pathlib import Path

import numpy as np

sys.stdout.reconfigure(errors="backslashreplace")  # names may be in any script
with Path(__file__).with_name({file}).open(encoding="utf-8-sig", newline="") as file:
    header, *rows = csv.reader(file)
data = np.array(rows, dtype=float)
X, y = data[:, :-1], data[:, -1]
print("Fit of", {target})
'''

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
scale = np.linalg.norm(A, axis=0)
weights = np.linalg.lstsq(A / scale, y, rcond=1e-15)[0] / scale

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
_CENTRED = "A, b = X - X.mean(axis=0), y - y.mean()  # centring takes care of the intercept\n"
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
"""


def numpy_script(fit: Fit | LocalFit, target: str = "y", data_file: str = "data.csv") -> str:
    """Write a script that repeats a fit with NumPy alone, to NumPy's own accuracy.

    Parameters
    ----------
    fit
        From `normal_equation` or `local_fit`.
    target
        The name to print for the target.
    data_file
        The CSV file beside the script: one header row, the features in order, and the target last.

    Returns
    -------
    Python source, in ASCII.
    """
    loading = _LOADING.format(file=ascii(data_file), target=ascii(target))
    if isinstance(fit, LocalFit):
        return loading + _LOCAL.format(bandwidth=float(fit.bandwidth), damping=SLOPE_DAMPING)
    return loading + _solving(fit) + _REPORT.format(names=ascii(list(fit.terms)))


def _solving(fit: Fit) -> str:
    design = fit.solution.design
    powers, features = design.present.nonzero()
    terms = list(zip(features.tolist(), (powers + 1).tolist(), strict=True))
    if not design.is_linear and design.intercept and not fit.ridge and not fit.dependent:
        return _SHIFTED_POWERS.format(terms=terms)
    lines = "\n" if design.is_linear else "\n" + _POWERS.format(terms=terms)
    lines += _CENTRED if design.intercept else "A, b = X, y\n"
    if fit.ridge:
        lines += _RIDGE.format(ridge=fit.ridge) + _FULL_RANK
    elif fit.dependent:
        lines += _MINIMUM_NORM.format(rank=fit.rank - design.intercept)
    else:
        lines += _FULL_RANK
    intercept = "y.mean() - X.mean(axis=0) @ coefficients" if design.intercept else "0.0"
    return f"{lines}intercept = {intercept}\n"
