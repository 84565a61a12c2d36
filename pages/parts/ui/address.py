"""The address: it decides what a screen shows, and follows every change.

A screen opened by a link, a reload or Back takes all its settings from the address. Only the
navigation bar's links carry none; those open a screen as the visitor left it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.parts.ui import changes
from pages.parts.ui.session import per_visitor
from pages.parts.ui.settings import Setting, Value
from pages.parts.ui.store import Store, Texts

Screen = Sequence[Setting[Any]]


class Address(Store):
    """The settings of the open screen, and those that the visitor left on the others."""

    def __init__(self) -> None:
        super().__init__()
        self.screen: Screen | None = None
        self._left: dict[Setting[Any], list[str] | None] = {}
        self._known: set[int] = set()

    def open(self, screen: Screen, query: Texts, by_history: bool) -> bool:
        """Take in the `query` that the browser sent. Returns whether the visitor navigated.

        Between navigations this copy is the newer one: a quick second change still carries the
        query from before the first.
        """
        if screen is self.screen and not by_history and _fingerprint(query) in self._known:
            return False
        self._left |= {setting: self.texts.get(setting.key) for setting in self.screen or ()}
        self.texts = dict(query)
        if not (query or by_history or screen is self.screen):
            self.texts = {s.key: texts for s in screen if (texts := self._left.get(s))}
        self.screen, self._known = screen, {_fingerprint(query)}
        return True

    def query(self) -> Texts:
        """What the browser should show."""
        query = self.chosen(self.screen or ())
        self._known.add(_fingerprint(query))
        return query

    def remember(self, setting: Setting[Value], value: Value) -> None:
        """Set a value for whichever screen next shows that setting, the open one included."""
        self._left[setting] = setting.spell(value)
        if setting in (self.screen or ()):
            self.set(setting, value)

    def widget_key(self, setting: Setting[Any]) -> str:
        if all(setting.key != listed.key for listed in self.screen or ()):
            raise LookupError(f"this screen does not list the setting {setting.key!r}")
        return setting.key


current = per_visitor(Address)


def bind(screen: Screen) -> None:
    """A screen's first call: `screen` is the one constant that lists all its settings."""
    context = get_script_run_ctx()
    query = {key: st.query_params.get_all(key) for key in st.query_params}
    if current().open(screen, query, bool(context and context.is_history_navigation)):
        changes.forget()
    publish()


def publish() -> None:
    """Write the address bar. shell.js keeps this from adding to the browser's history."""
    st.query_params.from_dict(current().query())


def get(setting: Setting[Value]) -> Value:
    return current().get(setting)


def put(setting: Setting[Value], value: Value) -> None:
    current().set(setting, value)
    publish()


def query_for(values: Mapping[Setting[Any], Any]) -> Texts:
    """For a link to a screen with these values, and all its other settings at their defaults."""
    store = Store()
    for setting, value in values.items():
        store.set(setting, value)
    return store.texts


def _fingerprint(query: Texts) -> int:
    return hash(frozenset((key, tuple(texts)) for key, texts in query.items()))
