"""The readings of many files, as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.digits.reading.result import Reading


@dataclass(frozen=True)
class Answer:
    """A file's reading, or what is wrong with the file."""

    file: str
    reading: Reading | None
    problem: str = ""

    @property
    def text(self) -> str:
        return self.reading.text if self.reading else ""

    @property
    def script(self) -> str:
        return (self.reading and self.reading.script) or ""

    @property
    def numbers(self) -> str:
        """On one line, with a space between numbers and a bar between rows."""
        return " | ".join(map(" ".join, self.reading.rows)) if self.reading else ""

    @property
    def verdict(self) -> str:
        return self.reading.verdict if self.reading else "unreadable"

    @property
    def note(self) -> str:
        return self.reading.doubt if self.reading else self.problem


def answer_table(answers: Sequence[Answer]) -> dict[str, list[str]]:
    """Return a column for each property of an `Answer`, and a row for each of `answers`."""
    columns = ("file", "text", "verdict", "note", "script", "numbers")
    return {column: [getattr(answer, column) for answer in answers] for column in columns}
