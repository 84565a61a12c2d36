import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.optimize import curve_fit

from engine.cli import main


@pytest.fixture
def table(tmp_path):
    def save(text):
        path = tmp_path / "table.csv"
        path.write_text(text, encoding="utf-8")
        return str(path)

    return save


@pytest.fixture
def fit(capsys):
    def run(*arguments):
        assert main(["fit", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_last_column_is_the_target(table, fit):
    report = fit(table("a;b;y\n1;0;3,5\n2;1;2,5\n3;5;-7,5\n?;1;1\n4;2;3,5\n"))
    assert report["intercept"] == pytest.approx(1.5)
    assert report["coefficients"] == pytest.approx({"a": 2, "b": -3})
    assert (report["rows_used"], report["rows_dropped"]) == (4, {"'a' is missing": 1})
    assert report["r_squared"] == pytest.approx(1)


def test_target_features_and_degree(table, fit):
    rows = "".join(f"{1 + x * x + 5 * (x % 2)},{x},{bool(x % 2)},{x % 3}\n" for x in range(8))
    path = table(f'y,"x, m",odd,other\n{rows}')
    report = fit(path, "--target", "y", "--features", '"x, m", odd', "--degree", 2)
    assert report["coefficients"] == pytest.approx({"x, m": 0, "odd": 5, "x, m^2": 1})


def test_fewer_rows_than_features_give_the_shortest_answer(table, fit):
    report = fit(table("a,b,c,y\n1,2,4,1\n3,1,7,5\n"))
    direction = np.array([2, -1, 3])
    assert list(report["coefficients"].values()) == pytest.approx(4 * direction / 14)
    assert (report["rank"], report["route"]) == (2, "Minimum norm")


def test_a_constant_target_has_no_r_squared(table, fit):
    report = fit(table("x,y\n1,7\n2,7\n4,7\n"))
    assert (report["intercept"], report["coefficients"]) == (7, {"x": 0})
    assert report["r_squared"] is None


def test_the_readable_report_accounts_for_everything(table, capsys):
    main(["fit", table("id,x\x07,y\n1,1,2\n2,2,4.5\n3,inf,1\n4,3,6\n5,5,9\n")])
    report = capsys.readouterr().out
    for words in "Dropped row 4: 'x' is infinite", "Left out 'id'", "p-value", "R-squared: 0.98":
        assert words in report


@pytest.mark.parametrize(
    ("text", "options", "named"),
    [
        (None, [], "Cannot read"),
        ("x,y\n1,2\n2,3\n", ["--degree", "0"], "degree is 0"),
        ("x,y\n1,2\n2,3\n", ["--features", ""], "no features"),
        ("x,y\n1,2\n2,3\n", ["--curve", "cubic"], "choose one of exponential"),
        ("x,y\n1,2\n2,3\n", ["--offset"], "--curve"),
        ("x,y\n1,2\n2,3\n", ["--exclude", "9"], "Row 9"),
        ("x,y\n1,2\n2,3\n", ["--log", "z"], "choose one of x"),
        ("x,y\n1,2\n2,3\n", ["--predict", "absent.csv"], "absent.csv"),
        ("x;y\n1,234;2\n2,345;3\n", [], "--decimal"),
    ],
)
def test_bad_input_is_one_line_and_status_2(table, capsys, text, options, named):
    assert main(["fit", table(text) if text else "absent.csv", *options]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert named in printed.err


def test_a_curve_with_uncertainties(table, fit, capsys):
    t = np.arange(12.0)
    counts = np.random.default_rng(0).poisson(900 * np.exp(-0.3 * t) + 20)
    path = table(pd.DataFrame({"t": t, "counts": counts, "s": counts**0.5}).to_csv(index=False))
    options = "--target", "counts", "--curve", "exponential", "--offset", "--sigma", "s"
    for more, errors in ([], "as given"), (["--rescale"], "rescaled"):
        best, covariance = curve_fit(
            lambda t, a, b, c: a * np.exp(b * t) + c,
            t,
            counts,
            [900, -0.3, 20],
            counts**0.5,
            not more,
        )
        report = fit(path, *options, *more)
        assert [*report["parameters"].values()] == pytest.approx(best, rel=1e-4)
        assert [*report["standard_errors"].values()] == pytest.approx(
            covariance.diagonal() ** 0.5, rel=1e-4
        )
        assert (report["errors"], report["degrees_of_freedom"]) == (errors, 9)
    main(["fit", path, *options])
    assert "taken as given" in capsys.readouterr().out


def test_logs_interactions_exclusion_and_predictions(table, fit, tmp_path, capsys):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.uniform(1, 9, 40), "kind": random.choice([*"pqr"], 40)})
    frame["y"] = frame.a**2 * random.lognormal(0, 0.1, 40)
    frame.loc[5, "y"] = 0
    (new := tmp_path / "new.csv").write_text("kind,other,a\nq,1,2.5\nz,1,3\nr,5,4\n")
    options = ["--log", "y", "--log", "a", "--interaction", "a", "kind", "--exclude", "2"]
    arguments = [table(frame.to_csv(index=False)), *options, "--predict", str(new)]
    report, peer = (
        fit(*arguments),
        smf.ols("np.log(y) ~ np.log(a) * kind", frame.drop([0, 5])).fit(),
    )
    assert report["coefficients"]["ln a × kind=r"] == pytest.approx(peer.params.iloc[-1])
    assert [*report["rows_dropped"].values()] == [1, 1]
    expected = peer.get_prediction(pd.DataFrame({"a": [2.5, 4], "kind": ["q", "r"]}))
    for name, is_new in ("confidence_interval", False), ("prediction_interval", True):
        ends = np.array([row[name] for row in report["predictions"]])
        assert ends == pytest.approx(np.exp(expected.conf_int(obs=is_new)))
    assert [row["row"] for row in report["predictions"]] == [2, 4]
    assert [*report["not_predicted"].values()] == [[3]]
    main(["fit", *arguments])
    assert "Predictions of 'y', with 95% intervals" in capsys.readouterr().out


def test_an_interaction_in_real_data(real_data, fit):
    path = real_data / "tables" / "insurance.csv"
    both = fit(path), fit(path, "--interaction", "bmi", "smoker")
    assert [report["r_squared"] for report in both] == pytest.approx([0.751, 0.841], abs=5e-4)


def test_a_small_table_waits_for_no_heavy_import(table):
    code = "import sys; from engine.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "fit", table("k,y\na,1%\nb,2%\na,?\nb,4%\na,3%\n")]
    printed = subprocess.check_output([*command, "--json"], text=True)
    assert '"k=b"' in printed
    assert not {"pandas", "numba", "streamlit"} & set(printed.split())


@pytest.mark.parametrize(
    ("file", "target", "reading", "unused"),
    [
        ("Advertising.csv", "sales", {"index_col": 0}, []),
        ("Auto.csv", "mpg", {"na_values": "?"}, ["name"]),
        ("winequality-red.csv", "quality", {"sep": ";", "decimal": ","}, ["Id"]),
        ("insurance.csv", "charges", {}, []),
    ],
)
def test_real_tables_agree_with_statsmodels(real_data, fit, file, target, reading, unused):
    path = real_data / "tables" / file
    frame = pd.read_csv(path, **reading).drop(columns=unused).dropna()
    y = frame.pop(target)
    X = pd.get_dummies(frame, prefix_sep="=", drop_first=True, dtype=float)
    peer = sm.OLS(y, sm.add_constant(X)).fit()
    report = fit(path, "--target", target)
    found = {"const": report["intercept"], **report["coefficients"]}
    assert found == pytest.approx(peer.params.to_dict(), rel=1e-8)
    assert report["r_squared"] == pytest.approx(peer.rsquared, rel=1e-10)
