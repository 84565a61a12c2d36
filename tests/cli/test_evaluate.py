import json

import numpy as np
import pytest

from engine.cli import main
from tests.digits.picture_folders import photographs, zipped

SMALL = ["evaluate", "--dataset", "generated-persian", "--train-size", "300", "--test-size", "100"]


@pytest.mark.parametrize("model", ["paper", "best"])
def test_json(capsys, model):
    assert main([*SMALL, "--model", model, "--json"]) == 0
    output = capsys.readouterr()
    report = json.loads(output.out)
    assert np.sum(report["confusion"], axis=1).tolist() == [10] * 10
    assert report["accuracy"] == np.trace(report["confusion"]) / 100 > 0.7
    assert not output.err


def test_another_test_set_is_named_and_used(capsys):
    assert main([*SMALL, "--test-on", "generated-western"]) == 0
    report = capsys.readouterr().out
    assert "Tested on   Generated Western, 100 digits" in report
    assert float(report.split("Accuracy")[1].split("%")[0]) < 50


@pytest.mark.parametrize("classes", [2, 15])
def test_your_own_pictures(capsys, tmp_path, classes):
    names = [f"kind\x1b {n}" for n in range(classes)]
    path = tmp_path / "mine.zip"
    path.write_bytes(zipped(photographs(dict.fromkeys(names, 5)) | {".DS_Store": b""}))
    assert main(["evaluate", "--dataset", str(path), "--seed", "2", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["confusion"] == np.eye(classes).tolist() and report["classes"] == names
    assert (report["k"], report["kind"], report["skipped"]) == (4, "photographs", 1)
    assert main(["evaluate", "--dataset", str(path)]) == 0
    printed = capsys.readouterr().out
    assert "1 stray" in printed and "100.00%" in printed and "\x1b" not in printed


def test_a_cdb_file_is_tested_whole(capsys, real_data):
    assert (
        main([*SMALL[:5], "--test-on", str(real_data / "hoda" / "Test 20000.cdb"), "--json"]) == 0
    )
    assert np.sum(json.loads(capsys.readouterr().out)["confusion"]) == 20_000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--dataset", "hoda"], "lsqlab download hoda"),
        (["--test-on", "mnist"], "lsqlab download mnist"),
        (["--test-on", "nowhere.cdb"], "neither a file nor a data set"),
        (["--dataset", "Hoda"], "choose one of hoda"),
        (["--kind", "photographs"], "your own pictures"),
        (["--k", "0"], "k is 0"),
        (["--k", "31"], "from 1 to 30"),
        (["--k", "ten"], "invalid int"),
        (["--seed", "-1"], "seed is -1"),
        (["--train-size", "305"], "multiple of 10"),
        (["--model", "best", "--method", "mu"], "--method"),
    ],
)
def test_bad_input_is_one_line_and_status_two(capsys, arguments, cause):
    assert main(SMALL + arguments) == 2
    output = capsys.readouterr()
    assert cause in output.err and output.err.count("\n") == 1 and not output.out
