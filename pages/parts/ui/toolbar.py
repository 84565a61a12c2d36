"""The buttons that every screen has: projector mode, its link, and saving. Scripts drive them."""

import html

import streamlit as st

from pages.parts.runtime import classroom
from pages.parts.ui import display
from pages.parts.ui.heading import for_handout


def show() -> None:
    def button(action: str, icon: str, label: str, about: str) -> str:
        return (
            f'<button data-action="{action}" aria-label="{label}" title="{about}">'
            f'<i aria-hidden="true">{icon}</i><span class="word">{label}</span></button>'
        )

    st.html(
        f'<div class="toolbar" data-address="{html.escape(classroom.address() or "")}">'
        + button("projector", "present_to_all", "Projector", "Turn projector mode on or off")
        + button("link", "link", "Link", "Copy the link to this screen")
        + button("save", "download", "Save", "Save a handout or a figure")
        + "</div>"
    )


def list_settings() -> None:
    """For the handout, once the screen has drawn its controls."""
    rows = "".join(
        f"<div><dt>{html.escape(label.strip('`'))}</dt><dd>{html.escape(value)}</dd></div>"
        for label, value in display.current().drawn.items()
    )
    if rows:
        for_handout(f'<h3>Settings</h3><dl class="settings">{rows}</dl>')
