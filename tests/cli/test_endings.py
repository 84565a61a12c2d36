"""How a command ends when it is stopped, or when its output has nowhere to go."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from engine.cli import fit, main

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")
PIPE = subprocess.PIPE

# A verb that stays in compiled code for ever.
ENDLESS = """
import numba
from engine.cli import download, main

@numba.njit("float64(float64)", nogil=True)
def spin(x):
    while x > 0:
        x = (x + 2) ** 0.5
    return x

def run(arguments):
    threading.Timer(0.3, lambda: print("running", flush=True)).start()
    try:
        {work}
    finally:
        print("tidied", flush=True)

import threading, time
download.run = run
raise SystemExit(main(["download", "hoda"]))
"""


@posix
@pytest.mark.parametrize(("work", "said"), [("spin(1.0)", b""), ("time.sleep(99)", b"tidied\n")])
def test_ctrl_c_ends_even_compiled_code_and_lets_other_code_tidy_up(work, said):
    command = [sys.executable, "-c", ENDLESS.format(work=work)]
    with subprocess.Popen(
        command,
        stdout=PIPE,
        stderr=PIPE,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job ignores it
    ) as process:
        try:
            assert process.stdout.readline() == b"running\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30) == (said, b"")
        finally:
            process.kill()
    assert process.returncode == 130


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_text("x,y\n1,2\n2,4\n3,7\n4,8\n")
    return tmp_path / "table.csv"


def run_into(output, *arguments, unbuffered=""):
    command = [sys.executable, "-m", "engine", *arguments]
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run(command, stdout=output, stderr=PIPE, text=True, env=environment)
    return done.returncode, done.stderr


@posix
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_ends_the_command_quietly(table, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert run_into(pipe, "fit", table, unbuffered=unbuffered) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("flag", ["--json", "--help"])
def test_a_full_disk_is_one_line(table, flag):
    with Path("/dev/full").open("wb") as full:
        status, said = run_into(full, "fit", table, flag)
    assert (status, said) == (2, "lsqlab: Cannot use the output: No space left on device.\n")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_whose_name_is_not_utf8_is_read_like_any_other(table, capsys):
    assert main(["fit", str(table), "--json"]) == 0
    expected = capsys.readouterr()
    renamed = table.rename(table.with_name(os.fsdecode(b"caf\xe9.csv")))
    assert main(["fit", str(renamed), "--json"]) == 0
    assert capsys.readouterr() == expected


def test_a_name_that_an_output_cannot_hold_is_shown(monkeypatch, capsys):
    monkeypatch.setattr(fit, "run", lambda arguments: "caf\udce9.png".encode())
    assert main(["fit", "any"]) == 2
    assert capsys.readouterr().err == (
        "lsqlab: The name 'caf\\udce9.png' is not UTF-8 text; rename it.\n"
    )
