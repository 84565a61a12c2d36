"""Compiling, loading and training, done in the background before a visitor needs them."""

import gc
import os
import pkgutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

import plotly.graph_objects as go

from engine.digits.datasets import default_dataset
from engine.digits.examples import read_example
from engine.digits.paper import (
    PAPER_TEST_SIZE,
    PAPER_TRAIN_SIZE,
    Recipe,
    evaluate_subspaces,
    train_paper,
)
from engine.digits.reading import Setup, prepare_models
from engine.progress import Progress
from pages.parts.runtime import jobs

_LIBRARIES = ("pandas", "scipy.io", "scipy.linalg", "scipy.optimize", "scipy.special", "clevercsv")
_NOT_FOR_PAGES = ("engine.__main__", "engine.estimators")  # the second needs an optional library
_FIRST_PAGE_SECONDS = 3  # about when the browser that opens with the server asks for its page
_PATIENCE_SECONDS = 20

_pages_running: set[int] = set()
_visited = threading.Event()


def start() -> None:
    _import_everything()
    # Compiling holds the GIL, and by default a page would wait 5 ms each time it asked for it.
    sys.setswitchinterval(0.001 if os.name == "nt" else 0.0005)  # Windows would round that to 0
    threading.Thread(target=_run_steps, daemon=True).start()


@contextmanager
def giving_way() -> Iterator[None]:
    """No step starts while a page runs inside this."""
    _pages_running.add(threading.get_ident())
    _visited.set()
    try:
        yield
    finally:
        _pages_running.discard(threading.get_ident())


def _import_everything() -> None:
    """Before any page runs, since threads that import at once can see a module half made: Python
    breaks their deadlocks so, and Plotly uses whatever of pandas it finds in `sys.modules`."""
    for library in _LIBRARIES:
        import_module(library)
    for package in map(import_module, ("engine", "pages.parts")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if module.name not in _NOT_FOR_PAGES:
                import_module(module.name)


def _run_steps() -> None:
    _run(_charts)
    _visited.wait(_FIRST_PAGE_SECONDS)
    for step in (_reader, _basis, _freeze):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while _pages_running and time.monotonic() < deadline:
            time.sleep(0.1)
        _run(step)


def _run(step: Callable[..., None]) -> None:
    jobs.start(step).outcome.exception()  # a failure is left for the page that needs the work


def _charts() -> None:
    go.Figure(go.Scatter()).to_json()


def _reader(progress: Progress) -> None:
    setup = Setup()
    prepare_models(setup.datasets, progress)
    read_example("Photo", "persian", setup)


def _basis(progress: Progress) -> None:
    recipe = Recipe(default_dataset(), train_size=PAPER_TRAIN_SIZE)
    evaluate_subspaces(train_paper(recipe, progress), recipe, PAPER_TEST_SIZE)


def _freeze() -> None:
    gc.collect()
    gc.freeze()  # later collections skip the libraries' objects, and so pause for less
