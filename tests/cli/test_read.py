import csv
import json

import pytest
from PIL import Image

from engine.cli import main
from engine.cli import read as verb
from engine.digits.examples import written
from engine.digits.reading.ink.pad import draw_strokes

PERSIAN = ["--dataset", "generated-persian"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draw_strokes(written("7", "persian")).save("seven.png")
    draw_strokes(written("205", "persian", 100)).save("=number.jpg")
    Image.new("L", (50, 50), 200).save("blank.png")
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.png").write_text("no picture")


def test_json_is_in_order(capsys):
    assert main(["read", "=number.jpg", "blank.png", "seven.png", *PERSIAN, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [(row["file"], row["text"], row["sure"], len(row["boxes"])) for row in report] == [
        ("=number.jpg", "205", True, 3),
        ("blank.png", "", False, 0),
        ("seven.png", "7", True, 1),
    ]


@pytest.mark.parametrize("model", ["best", "paper"])
def test_the_report(capsys, model):
    assert main(["read", "seven.png", "blank.png", "--model", model]) == 0
    assert capsys.readouterr().out == "seven.png  7  (sure)\nblank.png  -  (no ink)\n"


def test_a_folder_and_a_pattern_are_read_in_either_script(capsys, tmp_path):
    (tmp_path / "scans").mkdir()
    draw_strokes(written("-3.5", "western", 100)).save("scans/a.PNG")
    (tmp_path / "scans" / "notes.txt").write_text("no picture")
    assert main(["read", "scans", "sev*.png", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [(row["rows"], row["script"], row["alternative"]) for row in report] == [
        ([["-3.5"]], "western", None),
        ([["7"]], "persian", None),
    ]
    assert main(["read", "scans", "--csv"]) == 0
    (row,) = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (row["text"], row["script"]) == ("-3.5", "western")


def test_csv_holds_no_formula(capsys):
    assert main(["read", "=number.jpg", *PERSIAN, "--csv"]) == 0
    (row,) = csv.DictReader(capsys.readouterr().out.lstrip("\ufeff").splitlines())
    assert (row["file"], row["text"], row["verdict"]) == ("'=number.jpg", "205", "sure")


def test_a_bad_file_does_not_stop_the_others(capsys):
    assert main(["read", "notes.png", "seven.png", *PERSIAN, "--json"]) == 2
    output = capsys.readouterr()
    bad, good = json.loads(output.out)
    assert (bad["text"], bad["sure"], good["text"]) == ("", False, "7")
    assert output.err == f"lsqlab: notes.png: {bad['error']}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["notes.png"], "not a picture"),
        (["absent.png"], "Cannot read"),
        (["empty"], "holds no pictures"),
        (["*.gif"], "Cannot read"),
        (["seven.png", "--dataset", "hoda"], "lsqlab download hoda"),
        (["seven.png", "--csv", "--json"], "choose one"),
    ],
)
def test_bad_input_is_refused_before_training(capsys, monkeypatch, arguments, message):
    monkeypatch.delattr(verb, "Reader")
    assert main(["read", *arguments]) == 2
    output = capsys.readouterr()
    assert output.out == ""
    assert message in output.err
    assert output.err.count("\n") == 1
