import json

import numpy as np
import pandas as pd
import pytest

from engine.cli import main
from engine.data.matrices import load_matrix
from engine.nmf.analysis import match
from tests.nmf.test_factorize import matrix


@pytest.fixture
def report(capsys):
    def run(*arguments):
        assert main(["factorize", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("samples", ["rows", "columns"])
def test_results_are_laid_out_as_the_file_is(tmp_path, report, samples):
    truth = matrix(m=40, n=30, rank=3, noise=0)
    table = pd.DataFrame(
        truth.copy(), [f"gene {i}" for i in range(40)], [f"s{j}" for j in range(30)]
    )
    table.iloc[5, 7] = table.iloc[20, 3] = np.nan
    table.to_csv(tmp_path / "t.csv")
    found = report(tmp_path / "t.csv", "--samples", samples, "--out", tmp_path / "out")
    assert (found["k"], found["blanks"]) == (3, 2)
    assert (found["rows"], found["columns"]) == (list(table.index), list(table.columns))
    np.testing.assert_allclose(np.array(found["W"]) @ found["H"], truth, atol=1e-3)
    W, H, filled, groups = (
        pd.read_csv(tmp_path / "out" / f"{name}.csv", index_col=0)
        for name in ("W", "H", "filled", "groups")
    )
    pd.testing.assert_frame_equal(W @ H, filled, atol=1e-3, check_names=False, check_dtype=False)
    assert list(groups.index) == found[samples]


def test_bad_input_is_explained_and_nothing_is_lost(tmp_path, capsys):
    (source := tmp_path / "W.csv").write_text(table := "id,a,b\nx,1,-2\ny,3,4\nz,2,5\n")
    for arguments, cause in (
        ([], "row 'x', column 'b' is -2"),
        (["--negatives=zero", "--k=3"], "from 1 to 2"),
        (["--negatives=zero", "--k=1", "--starts=0"], "number of starts"),
        (["--negatives=zero", f"--out={tmp_path}"], "would replace"),
        (["--negatives=zero", f"--out={source}"], "Cannot write"),
    ):
        assert main(["factorize", str(source), *arguments]) == 2
        assert cause in capsys.readouterr().err
    assert source.read_text() == table
    assert main(["factorize", str(source), "--negatives=zero", "--k=1", "--stability"]) == 0
    assert "Largest in 2 of the samples" in capsys.readouterr().out


def test_leukaemia_falls_into_its_known_groups(real_data_folder, report):
    found = report(real_data_folder / "matrices" / "leukaemia.csv", "--k=3")
    known = [name[:3] if name.startswith("AML") else name[-6:] for name in found["columns"]]
    counts = pd.crosstab(np.argmax(found["H"], axis=0), np.array(known))
    assert counts.max(axis=1).sum() >= 36 and counts.idxmax(axis=1).is_unique


@pytest.mark.parametrize("arguments", [[], ["--k=16"], ["--k=17"]])
def test_the_swimmers_sixteen_limb_positions_are_recovered(real_data_folder, report, arguments):
    path = real_data_folder / "matrices" / "swimmer.zip"
    patterns, pixels = np.unique(load_matrix(path).values, axis=0, return_inverse=True)
    limbs = pixels[:, None] == np.flatnonzero(patterns.sum(axis=1) == 64)
    moving = limbs.any(axis=1)  # the torso is in every picture, so any part may carry it
    cosines = match(1.0 * limbs[moving], np.array(report(path, *arguments)["W"])[moving])[2]
    assert len(cosines) == 16 and cosines.min() > 0.99
