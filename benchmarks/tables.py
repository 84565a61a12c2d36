"""From a file to a fit, beside pandas and statsmodels, which are told the file's dialect."""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm

from benchmarks.harness import Row, command, median_seconds
from engine.data.export import csv_bytes
from engine.data.tables import load_table, read_table, select
from engine.process import configure_process
from engine.regression import normal_equation

PEER = "pandas and statsmodels"
PEER_SCRIPT = """
import pandas as pd, statsmodels.api as sm
frame = pd.{reader}({path!r}, **{options!r}).dropna()
y = frame.pop("y")
print(sm.OLS(y, sm.add_constant(pd.get_dummies(frame, drop_first=True, dtype=float))).fit().params)
"""


def columns(rows, features=10):
    generator = np.random.default_rng(1)
    X = 100 * generator.standard_normal((rows, features))
    y = X.sum(axis=1) + generator.standard_normal(rows)
    return {f"x{j}": column for j, column in enumerate(X.T)} | {"y": y}


def rounded(rows):
    return {name: values.round(4) for name, values in columns(rows).items()}


def with_gaps_and_categories(rows):
    table = rounded(rows)
    table["x0"][::97] = np.nan
    return {"town": np.array(["Amol", "Qom", "Rey", "Yazd"])[np.arange(rows) % 4]} | table


def workbook(rows):
    file = io.BytesIO()
    pd.DataFrame(rounded(rows)).to_excel(file, index=False)
    return file.getvalue()


def files():
    """A title, the content, and how pandas reads it."""
    yield "500 rows", csv_bytes(rounded(500)), "read_csv", {}
    yield "a million rows of 17 digits", csv_bytes(columns(10**6)), "read_csv", {}
    european = csv_bytes(rounded(10**6)).translate(bytes.maketrans(b",.", b";,"))
    yield "a million rows, decimal commas", european, "read_csv", {"sep": ";", "decimal": ","}
    mixed = csv_bytes(with_gaps_and_categories(10**6))
    yield "a million rows, gaps and categories", mixed, "read_csv", {}
    noted = csv_bytes(rounded(10**6)) + b"Source: a survey\n"
    yield "a million rows and a footnote", noted, "read_csv", {"comment": "S"}
    yield "50,000 rows of XLSX", workbook(50_000), "read_excel", {"engine": "calamine"}


def ours(path):
    data = select(load_table(path))
    return normal_equation(data.X, data.y).coefficients


def theirs(path, reader, options):
    frame = getattr(pd, reader)(path, **options).dropna()
    y = frame.pop("y")
    X = sm.add_constant(pd.get_dummies(frame, drop_first=True, dtype=float))
    return sm.OLS(y, X).fit().params.to_numpy()[1:]


def dates():
    """Reading alone, since pandas must be told the format."""
    days = pd.date_range("1990-01-01", periods=200_000, freq="h").strftime("%d/%m/%Y %H:%M")
    content = csv_bytes({"day": days.to_numpy(str), "y": rounded(len(days))["y"]})

    def peer():
        return pd.read_csv(io.BytesIO(content), parse_dates=["day"], date_format="%d/%m/%Y %H:%M")

    np.testing.assert_allclose(select(read_table(content)).X[:, 0], np.arange(len(days)) / 24)
    seconds = median_seconds(partial(read_table, content), 3)
    return Row(
        "Read 200,000 dates, day first", "Python", seconds, "pandas", median_seconds(peer, 3)
    )


def run():
    configure_process()
    yield dates()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        for title, content, reader, options in files():
            path.write_bytes(content)
            feature, peer = (
                f"Read and fit {title} (10 features)",
                partial(theirs, path, reader, options),
            )
            np.testing.assert_allclose(np.sort(ours(path)), np.sort(peer()), atol=1e-8)
            seconds = median_seconds(partial(ours, path), 3)
            yield Row(feature, "Python", seconds, PEER, median_seconds(peer, 3))
            script = PEER_SCRIPT.format(reader=reader, path=str(path), options=options)
            started = partial(subprocess.check_output, [sys.executable, "-c", script])
            seconds, megabytes, _ = sorted(
                (command("fit", path) for _ in range(3)), key=lambda r: r[0]
            )[1]
            yield Row(
                feature,
                "command line",
                seconds,
                PEER,
                median_seconds(started, 1),
                f"{megabytes:.0f} MB",
            )
