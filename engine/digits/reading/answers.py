"""The readings of many files, as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.digits.reading.reader import Reading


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
    def verdict(self) -> str:
        return self.reading.verdict if self.reading else "unreadable"

    @property
    def note(self) -> str:
        return self.reading.doubt if self.reading else self.problem


def answer_table(answers: Sequence[Answer]) -> dict[str, list[str]]:
    """Return the columns file, text, verdict and note, with a row for each of `answers`."""
    columns = ("file", "text", "verdict", "note")
    return {column: [getattr(answer, column) for answer in answers] for column in columns}
