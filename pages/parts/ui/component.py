"""Widgets of our own, written in JavaScript."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from pages.parts.ui import changes

_ACTION = "action"


def show(
    source: Path,
    key: str,
    data: dict[str, Any],
    on_action: Callable[[Any], None] | None = None,
    isolated: bool = True,
) -> None:
    """Mount `source`.js, with the .html and .css beside it if there are any.

    The script reports with `setStateValue("action", {id, value})`, where `id` is new each time.
    `on_action` gets the value, and `data.taken` tells the script the last `id` that arrived. It is
    state and not a trigger, because a trigger is lost when the next click interrupts its run.
    """
    # Registered on each run, since the registry belongs to the server and this module outlives one.
    mount = st.components.v2.component(source.stem, isolate_styles=isolated, **_files(source))
    if on_action is None:
        mount(key=key, data=data)
        return

    def take(state: dict[str, Any]) -> None:
        if action := state.get(_ACTION):
            on_action(action["value"])

    taken = (st.session_state.get(key, {}).get(_ACTION) or {}).get("id")
    mount(key=key, data=data | {"taken": taken}, on_action_change=lambda: None)
    changes.watch(key, take)


@cache
def _files(source: Path) -> dict[str, Any]:
    paths = {kind: source.with_suffix(f".{kind}") for kind in ("html", "css", "js")}
    return {kind: path.read_text("utf-8") for kind, path in paths.items() if path.exists()}
