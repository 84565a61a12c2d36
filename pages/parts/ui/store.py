"""Where the values of settings are held: in the address, or with the file that they belong to."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from pages.parts.ui.settings import Setting, Value

Texts = dict[str, list[str]]


class Store:
    """Values as text, by key. They are parsed on each use, so a widget never meets a bad one."""

    def __init__(self, name: str = "", texts: Mapping[str, list[str]] | None = None) -> None:
        self.name = name
        self.texts: Texts = dict(texts or {})
        self.preset: Texts = {}  # stands in for the defaults, as a lesson's step does

    def get(self, setting: Setting[Value]) -> Value:
        return _parse(setting, self.texts, self._usual(setting))

    def set(self, setting: Setting[Value], value: Value) -> None:
        if value == self._usual(setting):
            self.texts.pop(setting.key, None)
        elif value != self.get(setting):
            self.texts[setting.key] = setting.spell(value)

    def chosen(self, settings: Iterable[Setting[Any]]) -> Texts:
        """The texts of those `settings` that are usable and differ from their usual value."""
        return {s.key: self.texts[s.key] for s in settings if self.get(s) != self._usual(s)}

    def _usual(self, setting: Setting[Value]) -> Value:
        return _parse(setting, self.preset, setting.default)

    def widget_key(self, setting: Setting[Any]) -> str:
        """Two stores never share a widget, so what was chosen in one cannot reach the other."""
        return f"{setting.key}-{self.name}" if self.name else setting.key


def _parse(setting: Setting[Value], texts: Texts, otherwise: Value) -> Value:
    if setting.key in texts:
        with suppress(ValueError):
            return setting.parse(texts[setting.key])
    return otherwise
