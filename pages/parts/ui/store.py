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

    def get(self, setting: Setting[Value]) -> Value:
        with suppress(KeyError, ValueError):
            return setting.parse(self.texts[setting.key])
        return setting.default

    def set(self, setting: Setting[Value], value: Value) -> None:
        if value == setting.default:
            self.texts.pop(setting.key, None)
        elif value != self.get(setting):
            self.texts[setting.key] = setting.spell(value)

    def chosen(self, settings: Iterable[Setting[Any]]) -> Texts:
        """The texts of those `settings` that are usable and differ from their default."""
        return {s.key: self.texts[s.key] for s in settings if self.get(s) != s.default}

    def widget_key(self, setting: Setting[Any]) -> str:
        """Two stores never share a widget, so what was chosen in one cannot reach the other."""
        return f"{setting.key}-{self.name}" if self.name else setting.key
