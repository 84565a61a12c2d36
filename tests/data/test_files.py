import os
import threading

import pytest

from engine import InputError
from engine.data.files import SizeLimit

LIMIT = SizeLimit(1, "The file", "shorten it")


def test_a_file_is_read_up_to_the_limit_and_no_further(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(bytes(10**6))
    assert LIMIT.read(path) == bytes(10**6)
    path.write_bytes(bytes(10**6 + 1))
    with pytest.raises(InputError, match="over the limit of 1 MB; shorten it"):
        LIMIT.read(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_limited_too(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=(bytes(10**6 + 1),), daemon=True).start()
    with pytest.raises(InputError, match="over the limit"):
        LIMIT.read(pipe)


@pytest.mark.parametrize("name", ["absent", "."])
def test_what_cannot_be_opened_is_named(tmp_path, name):
    with pytest.raises(InputError, match=f"Cannot read .*{tmp_path.name}"):
        LIMIT.read(tmp_path / name)
