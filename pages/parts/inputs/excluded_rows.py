"""The rows that the visitor has left out of a fit, by their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from pages.parts.ui.settings import Setting

MOST = 500


@dataclass(frozen=True, eq=False)
class RowNumbers(Setting[tuple[int, ...]]):
    def parse(self, texts: Sequence[str]) -> tuple[int, ...]:
        numbers = {int(text) for text in texts[-1].split(",") if text}
        if len(numbers) > MOST or not all(0 < number < 2**31 for number in numbers):
            raise ValueError(texts)
        return tuple(sorted(numbers))

    def spell(self, value: tuple[int, ...]) -> list[str]:
        return [",".join(map(str, value))]


EXCLUDED = RowNumbers("exclude", "Excluded rows", (), "")
