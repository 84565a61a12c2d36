"""The address: it decides what a screen shows, and follows every change.

A screen opened by a link, a reload or Back takes all its settings from the address. Only the
navigation bar's links carry none; those open a screen as the visitor left it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.parts.language import catalogue
from pages.parts.ui import changes
from pages.parts.ui.session import per_visitor
from pages.parts.ui.settings import Choice, Setting, Switch, Value
from pages.parts.ui.store import Store, Texts

Screen = Sequence[Setting[Any]]

PROJECTOR = Switch("projector", "", False, "")
LANGUAGE = Choice("lang", "", "", "", catalogue.names())  # by default, the browser's
_ON_EVERY_SCREEN: Screen = (PROJECTOR, LANGUAGE)


@dataclass(frozen=True)
class Preset:
    """Settings that the address gives by `name`, so that it lists only departures from them."""

    name: Texts = field(default_factory=dict)
    texts: Texts = field(default_factory=dict)


class Address(Store):
    """The settings of the open screen, and those that the visitor left on the others."""

    def __init__(self) -> None:
        super().__init__()
        self.screen: Screen | None = None
        self.named = Preset()  # by the query that is about to be opened
        self._left: dict[Setting[Any], list[str] | None] = {}
        self._known: set[int] = set()

    @property
    def settings(self) -> Screen:
        return (*(self.screen or ()), *_ON_EVERY_SCREEN)

    def open(self, screen: Screen, query: Texts, by_history: bool) -> bool:
        """Take in the `query` that the browser sent. Returns whether the visitor navigated.

        Between navigations this copy is the newer one: a quick second change still carries the
        query from before the first.
        """
        is_same = screen is self.screen
        if is_same and not by_history and _fingerprint(query) in self._known:
            return False
        shown = self.spelled_out()
        self._left |= {setting: shown.get(setting.key) for setting in self.settings}
        self.screen, self.texts, self.preset = screen, dict(query), self.named.texts
        if not (query or by_history or is_same):
            self.texts = {s.key: texts for s in self.settings if (texts := self._left.get(s))}
        self._known = {_fingerprint(query)}
        return True

    def query(self) -> Texts:
        """What the browser should show."""
        query = self.named.name | self.chosen(self.settings)
        self._known.add(_fingerprint(query))
        return query

    def spelled_out(self) -> Texts:
        """The same settings, without the help of a preset."""
        return Store(texts=self.preset | self.chosen(self.settings)).chosen(self.settings)

    def remember(self, setting: Setting[Value], value: Value) -> None:
        """Set a value for whichever screen next shows that setting, the open one included."""
        self._left[setting] = setting.spell(value)
        if setting in self.settings:
            self.set(setting, value)

    def widget_key(self, setting: Setting[Any]) -> str:
        if all(setting.key != listed.key for listed in self.settings):
            raise LookupError(f"this screen does not list the setting {setting.key!r}")
        return setting.key


current = per_visitor(Address)


def bind(screen: Screen) -> None:
    """Open a screen, given as the one constant that lists all its settings."""
    context = get_script_run_ctx()
    if current().open(screen, received(), bool(context and context.is_history_navigation)):
        changes.forget()
    publish()


def received() -> Texts:
    """The query as the browser sent it."""
    return {key: st.query_params.get_all(key) for key in st.query_params}


def publish() -> None:
    """Write the address bar. page/router.js keeps this from adding to the browser's history."""
    st.query_params.from_dict(current().query())


def get(setting: Setting[Value]) -> Value:
    return current().get(setting)


def put(setting: Setting[Value], value: Value) -> None:
    current().set(setting, value)
    publish()


def query_for(values: Mapping[Setting[Any], Any]) -> Texts:
    """For a link to a screen with these values, and all its other settings at their defaults."""
    store = Store()
    for setting, value in [*values.items(), *((each, get(each)) for each in _ON_EVERY_SCREEN)]:
        store.set(setting, value)
    return store.texts


def link(path: str, query: Texts) -> str:
    """For an anchor's `href`. It keeps the settings that every screen has."""
    return f"{path or '.'}?{urlencode(query | query_for({}), doseq=True)}".rstrip("?")


def _fingerprint(query: Texts) -> int:
    return hash(frozenset((key, tuple(texts)) for key, texts in query.items()))
