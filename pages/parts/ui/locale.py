"""Choosing the visitor's language, and setting the page up for it."""

import json
from dataclasses import dataclass

import streamlit as st
from babel import negotiate_locale

from pages.parts import language
from pages.parts.language import catalogue, translation
from pages.parts.ui import address
from pages.parts.ui.session import per_visitor
from pages.parts.ui.store import Store


@dataclass
class _Chosen:
    code: str = ""


_chosen = per_visitor(_Chosen)


def choose() -> None:
    """The address's language, or else the last one, or else the browser's. Call before any text."""
    chosen = _chosen()
    chosen.code = Store(texts=address.received()).get(address.LANGUAGE) or chosen.code
    resume()


def resume() -> None:
    """For a fragment, which runs without the shell."""
    translation.use(_chosen().code or _of_browser())


def apply() -> None:
    """Put the language in the address, and give the page its direction and its scripts' words."""
    spoken = language.current()
    if _chosen().code or spoken.code != catalogue.SOURCE:
        address.put(address.LANGUAGE, spoken.code)
    direction = "rtl" if spoken.is_right_to_left else "ltr"
    arguments = json.dumps([spoken.code, direction, spoken.words_of("pages/parts/ui/page/")])
    with st.container(key="locale"):
        safe = arguments.replace("<", "\\u003c")
        st.html(f"<script>lab.setLanguage(...{safe})</script>", unsafe_allow_javascript=True)


def _of_browser() -> str:
    # Not `st.context.locale`: page/locale.js tells Streamlit that every browser is American.
    asked = st.context.headers.get("accept-language", "").split(",")
    preferred = [each.partition(";")[0].strip() for each in asked]
    return negotiate_locale(preferred, catalogue.names(), "-", {}) or catalogue.SOURCE
