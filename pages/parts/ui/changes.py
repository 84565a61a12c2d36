"""Passing on what the visitor did to a widget, before any screen is drawn.

Streamlit's callbacks will not do: one that the next click interrupts is never called again, and
its change is lost. Here a change stays pending until its handler has finished.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from pages.parts import language
from pages.parts.ui.session import per_visitor

Value = TypeVar("Value")


@dataclass
class _Watch:
    shown: object
    handler: Callable[[Any], None]


@dataclass
class _Watches:
    by_key: dict[str, _Watch] = field(default_factory=dict)
    made: dict[str, tuple[int, Any]] = field(default_factory=dict)  # count, and first value
    lock: threading.Lock = field(default_factory=threading.Lock)  # two runs can overlap


_current = per_visitor(_Watches)


def widget_showing(name: str, value: Value) -> tuple[str, Value]:
    """The key of a widget that shows `value`, and the value that this widget began with.

    Where the widget called `name` shows something else, a new one takes its place. Setting the old
    one's value instead would race with the browser, whose next message may still carry what it
    showed before, and that would pass for the visitor's change.
    """
    made = _current().made
    count, first = made.get(name, (0, value))
    if _key(name, count) not in st.session_state:
        first = value
    elif st.session_state[_key(name, count)] != value:
        count, first = count + 1, value
    made[name] = count, first
    return _key(name, count), first


def watch(key: str, handler: Callable[[Any], None]) -> None:
    """Call after drawing the widget `key`. `handler` gets each new value, and draws nothing."""
    shown = st.session_state.get(key)
    _current().by_key[key] = _Watch(shown, handler)


def apply() -> None:
    """Hand every changed widget's value to its handler."""
    watches = _current()
    with watches.lock:
        for key, watched in list(watches.by_key.items()):
            if key not in st.session_state:
                watches.by_key.pop(key, None)
            elif (value := st.session_state[key]) != watched.shown:
                watched.handler(value)
                watched.shown = value


def forget() -> None:
    """After navigating, the widgets that were drawn before no longer speak for the visitor."""
    _current().by_key.clear()


def _key(name: str, count: int) -> str:
    # The browser reports a choice by its label, so each language has its own widgets.
    code = language.current().code
    return name if (code, count) == ("en", 0) else f"{name}--{code}{count}"
