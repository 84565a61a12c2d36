"""Compiling, with a kernel in a file of the test's own."""

import errno
import os
import runpy
import subprocess
import sys

import pytest
from numba.core.caching import IndexDataCacheFile

SOURCE = """
from engine.kernels.jit import kernel

@kernel
def scale(x):
    return {factor} * x
"""


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Makes the kernel anew, as another process would."""
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    (tmp_path / "own.py").write_text(SOURCE.format(factor=2))
    return lambda: runpy.run_path(str(tmp_path / "own.py"), run_name=__name__)["scale"]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_cache_file_heals(fresh, tmp_path, suffix, share):
    fresh()(1)
    (path,) = tmp_path.rglob(f"*.{suffix}")
    os.truncate(path, int(share * path.stat().st_size))
    mending, later = fresh(), fresh()
    assert mending(3) == 6 and not mending.stats.cache_hits
    assert later(4) == 8 and later.stats.cache_hits


def test_a_full_disk_neither_stops_a_kernel_nor_revives_its_older_code(
    fresh, tmp_path, monkeypatch
):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    assert fresh()(1) == 2
    (tmp_path / "own.py").write_text(SOURCE.format(factor=30))
    monkeypatch.setattr(IndexDataCacheFile, "_save_data", fail)
    assert [fresh()(1), fresh()(1)] == [30, 30]


def test_without_the_compiler_the_engine_imports_and_a_kernel_refuses_in_one_line(tmp_path):
    code = """
import engine.nmf, engine.nnls, engine.digits.reading
from engine.cli import main
raise SystemExit(main("evaluate --dataset generated-persian --train-size 200".split()))
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "LSQLAB_CACHE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1 and "unset NUMBA_DISABLE_JIT" in done.stderr
