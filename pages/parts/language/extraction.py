"""Finding every sentence that needs a translation, and checking a catalogue against them."""

import ast
import io
import re
import string
import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract as extract_from

ROOT = Path(__file__).parents[3]
HTML_MARK = re.compile(r"\{\{(.+?)\}\}")

Id = str | tuple[str, str]

_TEMPLATES = {"message": 1, "say": 1, "InputError": 1, "plural_message": 2, "say_plural": 2}
LESSON_TEXTS = ("title", "summary", "topic", "question", "do", "notice")


def extract() -> Catalog:
    """All the source's messages, each with the files that use it."""
    found = Catalog(project="Least Squares Lab")
    readers = {".py": _from_python, ".js": _from_script, ".html": _from_html, ".toml": _from_lesson}
    for path in sorted([*(ROOT / "engine").rglob("*"), *(ROOT / "pages").rglob("*")]):
        name = path.relative_to(ROOT).as_posix()
        if path.suffix in readers and not name.startswith(("engine/cli/", "pages/_launch")):
            for text in readers[path.suffix](path.read_text(encoding="utf-8")):
                found.add(text, locations=[(name, None)])  # type: ignore[list-item]
    for entry in found:
        entry.flags.clear()  # Babel takes "95% of" for a printf field
    return found


def faults(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    """What is missing, stale or mismatched in a language's catalogue."""
    for entry in catalogue:
        if entry.id and entry.id not in source:
            yield f"stale: {entry.id!r}"
    for wanted in filter(lambda entry: entry.id, source):
        entry = catalogue[wanted.id]
        forms = (
            [entry.string] if entry and isinstance(entry.string, str) else entry and entry.string
        )
        if not entry or not forms or not all(forms) or entry.fuzzy or entry.id != wanted.id:
            yield f"missing: {wanted.id!r}"
        elif {path for path, _ in entry.locations} != {path for path, _ in wanted.locations}:
            yield f"moved: {wanted.id!r}"
        else:
            english = wanted.id if isinstance(wanted.id, str) else wanted.id[-1]
            if any(_fields(form) != _fields(english) for form in forms):
                yield f"placeholders differ: {wanted.id!r}"


def _fields(template: str) -> set[tuple[str, str | None]] | None:
    try:
        return {(name, spec) for _, name, spec, _ in string.Formatter().parse(template) if name}
    except ValueError:
        return None


def _from_python(source: str) -> Iterator[Id]:
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        arguments = call.args[: _TEMPLATES.get(name, 0)]
        texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
        if texts:
            yield texts[0] if len(texts) == 1 else (texts[0], texts[1])


def _from_script(source: str) -> Iterator[Id]:
    options = {"template_string": False, "parse_template_string": True}
    found = extract_from("javascript", io.BytesIO(source.encode()), {"say": None}, options=options)
    yield from (str(text) for _, text, _, _ in found)


def _from_html(source: str) -> Iterator[Id]:
    yield from HTML_MARK.findall(source)


def _from_lesson(source: str) -> Iterator[Id]:
    lesson = tomllib.loads(source)
    for part in lesson, *lesson["steps"]:
        yield from (part[key] for key in LESSON_TEXTS if key in part)
