"""Process-wide settings, each seen in a fresh interpreter."""

import os
import subprocess
import sys


def printed(code):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("ARROW")}
    return subprocess.check_output([sys.executable, "-c", code], text=True, env=clean).split()


def test_importing_the_engine_changes_no_setting():
    code = """
import pyarrow as pa
from PIL import Image
pa.set_cpu_count(11)
state = lambda: (pa.default_memory_pool().backend_name, pa.cpu_count(), "HEIF" in Image.OPEN)
before = state()
import engine.cli, engine.data.images, engine.data.tables
print(state() == before)
"""
    assert printed(code) == ["True"]


def test_settings_come_before_any_large_import():
    code = """
import sys
from engine.process import configure_process
configure_process(tables=False)
print(*sys.modules)
"""
    assert not {"numpy", "pyarrow", "PIL"} & set(printed(code))


def test_the_command_gives_arrow_the_systems_allocator_and_few_threads():
    code = """
import os
os.environ["OMP_NUM_THREADS"] = "11"  # Arrow's default count
from engine.cli import main
main(["fit"])
import pyarrow as pa
print(pa.default_memory_pool().backend_name, pa.cpu_count() <= 4)
"""
    assert printed(code) == ["system", "True"]
