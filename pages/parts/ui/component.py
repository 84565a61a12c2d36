"""Widgets of our own, written in JavaScript."""

import html
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from engine.messages import message
from pages.parts import language
from pages.parts.language import catalogue
from pages.parts.language.extraction import HTML_MARK, ROOT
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

    Words are marked `{{so}}` in the HTML. The script's go through `lab.translator(data.words)`,
    under the name `say`.
    """
    # Registered on each run, since the registry belongs to the server and this module outlives one.
    spoken = language.current()
    parts = _files(source, spoken.code)
    mount = st.components.v2.component(
        f"{source.stem}_{spoken.code}", isolate_styles=isolated, **parts
    )
    data = data | {"words": spoken.words_of(source.with_suffix(".js").relative_to(ROOT).as_posix())}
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
def _files(source: Path, code: str) -> dict[str, Any]:
    paths = {kind: source.with_suffix(f".{kind}") for kind in ("html", "css", "js")}
    files = {kind: path.read_text("utf-8") for kind, path in paths.items() if path.exists()}
    if "html" in files:
        translate = catalogue.load(code).translate
        files["html"] = HTML_MARK.sub(
            lambda m: html.escape(translate(message(m[1]))), files["html"]
        )
    return files
