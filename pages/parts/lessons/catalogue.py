"""Reading the lessons. Each is a TOML file, with an SVG of the same name for its card."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from engine import InputError
from engine.messages import message
from pages.parts.language.extraction import LESSON_TEXTS

_BUILT_IN = Path(__file__).with_name("content")
_SCRIPTS = Path(__file__).parents[2]
_OWN_TOPIC = message("Your lessons")


@dataclass(frozen=True)
class Step:
    """`link` opens the screen, and `controls` are the keys of the settings to offer beside it."""

    link: str
    question: str
    do: str
    notice: str
    controls: list[str] = field(default_factory=list)

    @property
    def screen(self) -> str:
        return urlsplit(self.link).path.strip("/")

    @property
    def settings(self) -> dict[str, list[str]]:
        query = parse_qs(urlsplit(self.link).query, keep_blank_values=True)
        return {key: texts for key, texts in query.items() if key not in ("lesson", "step")}


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    summary: str
    steps: list[Step]
    picture: bytes | None
    topic: str = _OWN_TOPIC


def load() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, in order, and what is wrong with the files that could not be read.

    Those in the folder `LSQLAB_LESSONS` follow the built-in ones.
    """
    folders = [_BUILT_IN, *map(Path, filter(None, [os.environ.get("LSQLAB_LESSONS")]))]
    lessons: dict[str, Lesson] = {}
    problems: list[str] = []
    for path in (path for folder in folders for path in sorted(folder.glob("*.toml"))):
        try:
            lesson = _read(path, path.stat().st_mtime_ns)
        except (OSError, ValueError, TypeError) as error:
            problems.append(
                message("The lesson {file} cannot be read: {reason}", file=path.name, reason=error)
            )
        else:
            lessons[lesson.name] = lesson
    return lessons, problems


@lru_cache(200)
def _read(path: Path, modified: int) -> Lesson:
    fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if path.parent == _BUILT_IN:  # a teacher's own words are no templates, and stay as written
        for part in fields, *fields["steps"]:
            part |= {key: message(part[key]) for key in LESSON_TEXTS if key in part}
    steps = [Step(**step) for step in fields.pop("steps", [])]
    if not steps:
        raise InputError("it has no [[steps]].")
    for step in steps:
        if not (step.screen.isalpha() and (_SCRIPTS / f"{step.screen}.py").exists()):
            raise InputError("there is no screen called '{screen}'.", screen=step.screen)
    drawing = path.with_suffix(".svg")
    picture = drawing.read_bytes() if drawing.exists() else None
    return Lesson(re.sub(r"^\d+-", "", path.stem), steps=steps, picture=picture, **fields)
