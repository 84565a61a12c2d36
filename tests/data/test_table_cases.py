"""A small file for each kind of misreading, and the fit that it should give."""

from pathlib import Path

import numpy as np
import pytest

from engine import InputError
from engine.data.tables import load_table, select

CASES = Path(__file__).with_name("table_cases")
LINE = 2.0043

# The target, the rows used, some coefficients, and R².
FITS = {
    "year-header.csv": ("2021", 6, {"2019": 0.816959, "2020": -0.0998211}, 0.99835),
    "sentinel.csv": ("level", 7, {"month": 2.00135}, 0.99982),
    "number-as-category.csv": ("signal", 6, {"conc": 1.99762}, 0.99942),
    "merged-cells.xlsx": ("yield", 9, {"water": 1.97738, "plot=C": 10.2702}, 0.99989),
    "date-number.csv": ("sales", 9, {"date": 0.5}, 0.99996),
    "jalali.csv": ("قیمت", 7, {"تاریخ": 1}, 1),
    "side-notes.xlsx": ("y", 9, {"x": LINE}, 0.99972),
    "id-target.csv": ("score", 9, {"hours": LINE}, 0.99972),
    "rownames.csv": ("y", 9, {"x": LINE}, 0.99972),
    "inner-total.csv": ("teachers", 9, {"schools": LINE}, 0.99972),
    "level-lost.csv": ("growth", 9, {"dose": 2.00333, "serum=-": -5.11833}, 0.99981),
    "label-dropped.csv": ("freq", 24, {"chr=2": 7, "chr=X": 5}, 0.99478),
    "case-merge.csv": ("yield", 8, {"trt=NpK": -1, "trt=nPK": -1.9, "trt=npk": -4}, 0.99543),
    "two-row-header.xlsx": ("after", 9, {"Dose": 2.01005, "before": -0.0194833}, 0.99975),
    "year-index.csv": ("sales", 9, {"year": 3.005}, 0.99466),
    "date-spelling.csv": ("riders", 9, {"Month": 0.0987834}, 0.99446),
    "iso-timestamp.csv": ("level", 9, {"time": LINE}, 0.99972),
    "date-footer.csv": ("level", 9, {"date": LINE}, 0.99972),
    "clock-time.csv": ("temp", 9, {"time": LINE}, 0.99972),
    "mixed-blanks.txt": ("mpg", 9, {"weight": LINE}, 0.99972),
    "text-last.csv": ("y", 9, {"x": LINE}, 0.99972),
    "label-unit.csv": ("y", 9, {"x": 2.00663, "smoker=1_yes": -0.0488845}, 0.99973),
    "format.ods": ("y", 9, {"x": LINE}, 0.99972),
    "total-lookalike.csv": ("score", 6, {"hours": 5.12857}, None),
    "pounds.csv": ("Sales", 9, {"Spend": 0.203333}, None),
}


def check(data, rows, slopes, r_squared):
    design = np.column_stack([data.X, np.ones(len(data.y))])
    theta = np.linalg.lstsq(design, data.y)[0]
    assert len(data.y) == rows
    assert {name: theta[data.names.index(name)] for name in slopes} == pytest.approx(slopes, 1e-4)
    if r_squared:
        explained = 1 - np.var(data.y - design @ theta) / np.var(data.y)
        assert explained == pytest.approx(r_squared, abs=1e-5)


@pytest.mark.parametrize("file", FITS)
def test_the_fit_is_right_by_default(file):
    target, *expected = FITS[file]
    data = select(load_table(CASES / file), target if file == "mixed-blanks.txt" else None)
    assert data.target == target
    check(data, *expected)


def test_comments_that_do_not_line_up_are_no_names():
    table = load_table(CASES / "shifted-names.txt")
    check(select(table, "column 4", ["column 3"]), 8, {"column 3": 2.0619}, 0.99744)
    with pytest.raises(InputError, match="no column 'mean'"):
        select(table, "mean")


def test_formulas_without_values_are_named():
    with pytest.raises(InputError, match="'total' holds formulas without saved values"):
        select(load_table(CASES / "uncomputed-formula.xlsx"))


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("sentinel.csv", "'-99.99', taken as a code for a missing value"),
        ("number-as-category.csv", "Dropped 3 rows (2, 3, 4): 'conc' is not a number"),
        ("rownames.csv", "Left out 'rownames'"),
        ("inner-total.csv", "Dropped row 2: totals"),
        ("side-notes.xlsx", "Read columns A to B"),
        ("pounds.csv", "is in '£'"),
    ],
)
def test_each_guess_is_told(file, words):
    assert words in " ".join(select(load_table(CASES / file)).account())
