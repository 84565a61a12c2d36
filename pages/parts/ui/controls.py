"""Widgets that show a setting. They remember nothing: the store holds the value, and they obey it.

The store is the address, unless a file's own is given. Other keywords go to Streamlit.
"""

import time
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.ui import address, changes, display
from pages.parts.ui.session import per_visitor
from pages.parts.ui.settings import (
    Choice,
    Choices,
    Number,
    Real,
    Setting,
    Steps,
    Switch,
    Text,
    Value,
)
from pages.parts.ui.store import Store


class _Presses(dict[str, float]):
    """When each button was last pressed."""


_presses = per_visitor(_Presses)


def slider(setting: Number[Real], most: Real | None = None, disabled: bool = False) -> Real:
    """`most` is a limit that depends on other settings; the value is capped at it."""
    high = setting.high if most is None else max(min(most, setting.high), setting.low)
    if address.get(setting) > high:
        address.put(setting, high)
    # Streamlit refuses a slider with one value.
    span = {"min_value": setting.low, "max_value": high if high > setting.low else setting.high}
    more = {
        "step": setting.step,
        "format": setting.format,
        "disabled": disabled or high == setting.low,
    }
    return _draw(setting, None, st.slider, lambda value: {"value": value}, **span, **more)


def number(setting: Number[Real], store: Store | None = None, **more: Any) -> Real:
    more |= {"min_value": setting.low, "max_value": setting.high}
    more |= {"step": setting.step, "format": setting.format}
    return _draw(setting, store, st.number_input, lambda value: {"value": value}, **more)


def steps(setting: Steps[Value], **more: Any) -> Value:
    """A slider over the listed values."""
    more |= {"options": setting.values, "format_func": setting.label_of}
    return _draw(setting, None, st.select_slider, lambda value: {"value": value}, **more)


def switch(setting: Switch, store: Store | None = None, **more: Any) -> bool:
    return _draw(setting, store, st.toggle, lambda value: {"value": value}, **more)


def text_area(setting: Text, **more: Any) -> str:
    more |= {"max_chars": setting.longest}
    return _draw(setting, None, st.text_area, lambda value: {"value": value}, **more)


def menu(setting: Choice, store: Store | None = None, **more: Any) -> str:
    """A drop-down."""
    position = list(setting.options).index
    more |= _options(setting)
    return _draw(setting, store, st.selectbox, lambda value: {"index": position(value)}, **more)


def segments(setting: Choice, store: Store | None = None, **more: Any) -> str:
    """A row of buttons with one pressed."""
    more |= _options(setting) | {"required": True}
    return _draw(setting, store, st.segmented_control, lambda value: {"default": value}, **more)


def pills(setting: Choices) -> list[str]:
    """A row of buttons with any number pressed."""
    more = _options(setting) | {"selection_mode": "multi"}
    return _draw(setting, None, st.pills, lambda value: {"default": value}, **more)


def multiselect(setting: Choices, store: Store | None = None) -> list[str]:
    more = _options(setting)
    return _draw(setting, store, st.multiselect, lambda value: {"default": value}, **more)


def tabs(setting: Choice) -> tuple[str, DeltaGenerator]:
    """The open tab's value, and its container. The other tabs stay empty."""
    store, labels = address.current(), list(setting.options.values())
    values = dict(zip(labels, setting.options, strict=True))
    key, first = changes.widget_showing(
        store.widget_key(setting), setting.options[store.get(setting)]
    )
    # Another `default` would make another widget, and take the keyboard's focus away.
    containers = st.tabs(labels, default=first, key=key, on_change="rerun")
    _follow(setting, store, key, values.__getitem__)
    chosen = store.get(setting)
    return chosen, containers[list(setting.options).index(chosen)]


def repeat(label: str) -> float:
    """A button that asks for a new measurement. Returns when it was last pressed, or else 0."""
    pressed = _presses()
    if st.button(label, icon=":material/replay:", help="Measure the times afresh."):
        pressed[label] = time.time()
    return pressed.get(label, 0.0)


def _options(setting: Choice | Choices) -> dict[str, Any]:
    return {"options": list(setting.options), "format_func": setting.options.__getitem__}


def _draw(
    setting: Setting[Value],
    store: Store | None,
    widget: Callable[..., object],
    starting_at: Callable[[Value], dict[str, object]],
    **more: Any,
) -> Value:
    store = store or address.current()
    value = store.get(setting)
    key, _ = changes.widget_showing(store.widget_key(setting), value)
    with display.current().place_of(setting.key):
        widget(setting.label, key=key, help=setting.help or None, **starting_at(value), **more)
    _follow(setting, store, key, lambda shown: shown)
    if not more.get("disabled"):
        display.current().drawn[setting.label] = setting.label_of(store.get(setting))
    return store.get(setting)


def _follow(
    setting: Setting[Value], store: Store, key: str, meaning: Callable[[Any], Value]
) -> None:
    def take(shown: object) -> None:
        store.set(setting, meaning(shown))

    changes.watch(key, take)
    # A restarted server was watching nothing, so its first change shows only now.
    if meaning(st.session_state[key]) != store.get(setting):
        take(st.session_state[key])
        address.publish()
