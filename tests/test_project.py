"""The project as a whole: its layers, its wheel, its launcher and the examples in its docs."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from streamlit.web import cli as streamlit_cli

from engine.cli import main
from pages import _launch

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHARED_PARTS = ("runtime", "ui", "inputs", "language")
SCREENS = [
    path.parent.name
    for path in ROOT.glob("pages/parts/*/__init__.py")
    if path.parent.name not in SHARED_PARTS
]
FORBIDDEN = {
    "engine": ("streamlit", "plotly", "pages", "sklearn", "statsmodels"),
    "engine/kernels": ("engine.nnls", "engine.nmf", "engine.digits", "engine.regression"),
    "engine/nnls": ("engine.nmf", "engine.digits", "engine.regression"),
    "engine/nmf": ("engine.digits", "engine.regression"),
    "engine/regression": ("engine.digits",),
    "engine/data": ("engine.digits",),
    "pages": ("sklearn", "statsmodels", "numba", "scipy"),
} | {
    f"pages/parts/{folder}": tuple(f"pages.parts.{other}" for other in SCREENS if other != folder)
    for folder in (*SCREENS, *SHARED_PARTS)
}


def imports(source):
    """Every dotted name that `source` imports, with a final dot so that prefixes are whole."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (f"{alias.name}." for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from (f"{node.module}.{alias.name}." for alias in node.names)


def imports_in(folder):
    """The estimators alone may import scikit-learn, which is an optional extra."""
    return {
        name
        for path in (ROOT / folder).rglob("*.py")
        for name in imports(path.read_text(encoding="utf-8"))
        if not (path == ROOT / "engine/estimators.py" and name.startswith("sklearn."))
    }


def breaches(folder, names):
    return [name for name in names if name.startswith(tuple(f"{f}." for f in FORBIDDEN[folder]))]


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    assert not breaches(folder, imports_in(folder))


@pytest.mark.parametrize(
    "line",
    ["from engine import digits", "import engine.digits.best", "from engine.digits import x"],
)
def test_every_form_of_import_is_seen(line):
    assert breaches("engine/nmf", imports(line))


def test_every_library_that_is_imported_is_declared():
    declared = set(re.findall(r"^[\w-]+", (ROOT / "requirements.txt").read_text(), re.M))
    tops = {name.split(".")[0] for folder in ("engine", "pages") for name in imports_in(folder)}
    providers = packages_distributions()
    assert not [
        top
        for top in tops - sys.stdlib_module_names - {"engine", "pages"}
        if not declared & {name.lower().replace("_", "-") for name in providers[top]}
    ]


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(
            ".git", ".*_cache", ".venv", "__pycache__", "build", "*.egg-info"
        ),
    )
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    for folder, home in (
        ("engine", site),
        ("pages", site / "lsqlab"),
        (".streamlit", site / "lsqlab"),
    ):
        files = [
            path.relative_to(source) for path in (source / folder).rglob("*") if path.is_file()
        ]
        assert files and not [file for file in files if not (home / file).exists()]
    (site / "t.csv").write_text("x,y\n1,3\n2,5\n3,7\n")
    launch = "from lsqlab.pages._launch import main; main()"
    output = subprocess.check_output(
        [sys.executable, "-c", launch, "fit", "t.csv", "--json"], cwd=site
    )
    assert b'"rows_used": 3' in output


@pytest.mark.parametrize(("flags", "is_open"), [([], False), (["--classroom"], True)])
def test_only_the_classroom_flag_opens_the_server(monkeypatch, flags, is_open):
    calls = []
    monkeypatch.setattr(streamlit_cli, "main", lambda arguments, **_: calls.append(arguments))
    monkeypatch.setattr(sys, "argv", ["lsqlab", *flags, "--server.port", "9000"])
    _launch.main()
    (arguments,) = calls
    assert arguments[:2] == ["run", str(ROOT / "app.py")] and arguments[-2:] == [
        "--server.port",
        "9000",
    ]
    assert ("--server.address=0.0.0.0" in arguments) == is_open


def examples(path):
    return re.findall(
        r"^```(python|console)\n(.*?)^```", path.read_text(encoding="utf-8"), re.M | re.S
    )


@pytest.mark.parametrize(
    "path", [path for path in DOCS if examples(path)], ids=lambda path: path.name
)
def test_examples_in_the_docs_run(path, tmp_path, monkeypatch, capsys):
    """A page's examples share one folder. In a console block, the lines shown must be printed."""
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in examples(path):
        if language == "python":
            exec(code, names)
            continue
        for session in code.split("$ lsqlab ")[1:]:
            arguments, *shown = session.strip().splitlines()
            assert main(shlex.split(arguments)) == 0
            printed = capsys.readouterr().out
            assert not [line for line in shown if line not in printed]


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_between_the_docs_lead_somewhere(path):
    targets = re.findall(r"\]\((?!http)([\w./-]+)[)#]", path.read_text(encoding="utf-8"))
    assert not [target for target in targets if not (path.parent / target).exists()]
