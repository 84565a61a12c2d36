"""What a setting is: its key, type, range and default, and how an address spells its value.

Each is declared once, at module level, and drawn by `controls`. An address never holds a label, so
labels may change freely; keys and the spelling of values are released, and may not.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Value = TypeVar("Value")
Real = TypeVar("Real", int, float)


@dataclass(frozen=True, eq=False)
class Setting(ABC, Generic[Value]):
    key: str
    label: str
    default: Value
    help: str

    @abstractmethod
    def parse(self, texts: Sequence[str]) -> Value:
        """The value that an address gives under this key. Raises ValueError if it is unusable."""

    def spell(self, value: Value) -> list[str]:
        """The inverse of `parse`."""
        return [str(value)]

    def label_of(self, value: Value) -> str:
        """The value in words for the page."""
        return ", ".join(self.spell(value))


@dataclass(frozen=True, eq=False)
class Switch(Setting[bool]):
    def parse(self, texts: Sequence[str]) -> bool:
        return _match(texts[-1], ("true", "false")) == "true"

    def spell(self, value: bool) -> list[str]:
        return [str(value).lower()]

    def label_of(self, value: bool) -> str:
        return "On" if value else "Off"


@dataclass(frozen=True, eq=False)
class Text(Setting[str]):
    longest: int

    def parse(self, texts: Sequence[str]) -> str:
        if len(texts[-1]) > self.longest:
            raise ValueError(texts)
        return texts[-1]


@dataclass(frozen=True, eq=False)
class Number(Setting[Real]):
    """Whole if its default is."""

    low: Real
    high: Real
    step: Real | None = None
    format: str | None = None

    def parse(self, texts: Sequence[str]) -> Real:
        value = float(texts[-1])
        if not self.low <= value <= self.high or type(self.default)(value) != value:
            raise ValueError(texts)
        return type(self.default)(value)

    def spell(self, value: Real) -> list[str]:
        return [_numeral(value)]


@dataclass(frozen=True, eq=False)
class Steps(Setting[Value]):
    """One of some listed numbers. A None among them is written as a word, such as "all".

    With a `span`, an address may also ask for any number within that.
    """

    values: Sequence[Value]
    none: str = "auto"
    none_label: str = "Auto"
    span: tuple[float, float] | None = None

    def parse(self, texts: Sequence[str]) -> Value:
        asked = None if _plain(texts[-1]) == self.none else float(texts[-1])
        if asked is not None and self.span and self.span[0] <= asked <= self.span[1]:
            return asked  # type: ignore[return-value]
        return self.values[self.values.index(asked)]

    def spell(self, value: Value) -> list[str]:
        return [_numeral(value) if isinstance(value, int | float) else self.none]

    def label_of(self, value: Value) -> str:
        return self.none_label if value is None else self.spell(value)[0]


@dataclass(frozen=True, eq=False)
class Choice(Setting[str]):
    """`options` maps each value, which is what the address holds, to its label."""

    options: Mapping[str, str] = field(default_factory=dict)

    def parse(self, texts: Sequence[str]) -> str:
        return _match(texts[-1], list(self.options))

    def label_of(self, value: str) -> str:
        return self.options[value]


@dataclass(frozen=True, eq=False)
class Choices(Setting[list[str]]):
    """Any number of `options`. The address repeats the key for each."""

    options: Mapping[str, str]

    def parse(self, texts: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(_match(text, list(self.options)) for text in texts if text))

    def spell(self, value: list[str]) -> list[str]:
        return list(value) or [""]

    def label_of(self, value: list[str]) -> str:
        return ", ".join(self.options[each] for each in value)


def _match(text: str, values: Sequence[str]) -> str:
    """People type addresses, so `By hand` finds `by-hand`."""
    if text in values:
        return text
    return values[[_plain(value) for value in values].index(_plain(text))]


def _plain(text: str) -> str:
    return re.sub(r"[\s?_-]", "", text.casefold())


def _numeral(value: float) -> str:
    return repr(value).removesuffix(".0")
