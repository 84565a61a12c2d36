"""Settings for a whole process. Programs apply them; importing the engine changes nothing."""

import ctypes
import os
import sys
import warnings

_MAX_ARROW_THREADS = 4  # each takes address space
_M_ARENA_MAX, _ARENAS = -8, 1  # an option of glibc's mallopt, and its value


def configure_process(tables: bool = True) -> None:
    """Set up memory, Arrow and Pillow as the dashboard and the command line use them.

    Call it first, before anything imports pyarrow. Calling it again is harmless.

    Parameters
    ----------
    tables
        Whether the process may read tables. Limiting Arrow's threads means importing it, which
        a command that reads none is spared.
    """
    # Arrow's default allocator reserves a gigabyte of address space and is slow to give memory
    # back. `pyarrow.set_memory_pool` does not prevent the reservation; this variable does.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # glibc reserves 64 MB for each thread that allocates, up to a gigabyte on two cores.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_ARENA_MAX, _ARENAS)
    warnings.filterwarnings("ignore", module="PIL")  # what matters about a file becomes an error
    if tables:
        import pyarrow as pa

        from engine.kernels.threads import CORES

        pa.set_cpu_count(min(CORES, _MAX_ARROW_THREADS))
