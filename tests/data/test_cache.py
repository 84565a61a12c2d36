import subprocess
import sys

import numpy as np
import pytest

from engine.data import cache
from engine.data.cache import ArrayCache, cached_arrays
from engine.digest import digest
from engine.progress import silent


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LSQLAB_CACHE", str(tmp_path))
    return tmp_path


def build():
    return {"a": np.arange(50), "b": np.ones(3)}


def assert_whole(arrays):
    assert {name: array.tolist() for name, array in arrays.items()} == {
        name: array.tolist() for name, array in build().items()
    }


def test_built_once(folder):
    cached_arrays("x", "1", build)
    assert_whole(cached_arrays("x", "1", pytest.fail))


def test_a_value_comes_from_memory_then_from_disk_and_a_new_key_builds_again(folder):
    builds = iter(range(1, 9))

    def get(store, key):
        return store.get("x", key, lambda progress: {"n": np.array(next(builds))}, silent)

    store = ArrayCache(dict)
    first = get(store, "a")
    assert get(store, "a") is first
    assert get(ArrayCache(dict), "a")["n"] == 1
    assert get(store, "b")["n"] == 2
    assert get(store, "a") is not first  # only one value a name stays in memory


def test_any_damage_is_rebuilt(folder):
    cached_arrays("x", "1", build)
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    for at in range(0, len(whole), 5):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x11]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            assert_whole(cached_arrays("x", "1", build))


def test_an_unusable_folder_only_costs_time(folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("LSQLAB_CACHE", str(folder / "file" / "cache"))
    assert_whole(cached_arrays("x", "1", build))


def test_a_full_disk_leaves_nothing_behind(folder, monkeypatch):
    def fill(file, **arrays):
        file.write(b"PK")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", fill)
    assert_whole(cached_arrays("x", "1", build))
    assert not list(folder.iterdir())


def test_a_writer_killed_mid_write_harms_nothing(folder, monkeypatch):
    dying = (
        "import os, numpy; from engine.data.cache import cached_arrays\n"
        "numpy.savez = lambda file, **_: (file.write(b'PK'), file.flush(), os._exit(9))\n"
        "cached_arrays('x', '1', dict)"
    )
    assert subprocess.run([sys.executable, "-c", dying], check=False).returncode == 9
    monkeypatch.setattr(cache, "ABANDONED_SECONDS", -1)
    assert_whole(cached_arrays("x", "1", build))
    assert [path.suffix for path in folder.iterdir()] == [".npz"]


def test_the_folder_is_bounded_and_other_files_are_safe(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 3000)
    (folder / "mine.npz").write_bytes(bytes(9000))
    for key in "123456":
        cached_arrays("x", key, build)
    assert len(list(folder.glob("lsqlab-*"))) == 2 and (folder / "mine.npz").exists()


def test_keys_see_every_byte():
    array = np.zeros(1_000_000)
    before = digest(array)
    array[777_777] = 1e-300
    assert (
        len(
            {before, digest(array), digest(array.reshape(1000, -1)), digest("a", "b"), digest("ab")}
        )
        == 5
    )
