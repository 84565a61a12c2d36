"""Widgets that take typed text. Other keywords go to Streamlit."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.parts.language import translate
from pages.parts.ui import changes
from pages.parts.ui.settings import Text
from pages.parts.ui.store import Store


def line(setting: Text, store: Store, **more: Any) -> None:
    """One line that shows a setting."""
    more |= {"help": setting.help, "widget": st.text_input}
    name, value = store.widget_key(setting), store.get(setting)
    box(name, setting.label, value, lambda typed: store.set(setting, typed), **more)


def box(
    name: str,
    label: str,
    value: str,
    take: Callable[[str], None],
    widget: Callable[..., object] = st.text_area,
    **more: Any,
) -> None:
    """Shows `value`, and hands what is typed or pasted to `take`, which decides where it goes."""
    key, first = changes.widget_showing(name, value)
    more |= {word: translate(more[word]) for word in ("help", "placeholder") if more.get(word)}
    typed = widget(translate(label), first, key=key, **more)
    changes.watch(key, take)
    if typed != value:  # the first change on a restarted server, which was watching nothing
        take(str(typed))
        st.rerun()
