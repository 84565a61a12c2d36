"""Navigation, and what every screen has in common."""

from importlib import import_module
from pathlib import Path

import streamlit as st

from engine import InputError
from pages.parts.inputs import digit_download
from pages.parts.lessons import panel
from pages.parts.runtime import warm_up
from pages.parts.ui import address, changes, display, text, toolbar

SCREENS = {
    "home": ("Start", ":material/home:"),
    "why": ("Why", ":material/square_foot:"),
    "fit": ("Fit", ":material/scatter_plot:"),
    "race": ("Race", ":material/sprint:"),
    "basis": ("Basis", ":material/grid_view:"),
    "rank": ("Which k?", ":material/tune:"),
    "anls": ("ANLS", ":material/steps:"),
    "solvers": ("Solvers", ":material/timer:"),
    "factor": ("Factor", ":material/table_chart:"),
    "read": ("Read", ":material/draw:"),
}


def _settings_of(screen: str) -> address.Screen:
    listed: address.Screen = import_module(f"pages.parts.{screen}.settings").ALL if screen else ()
    return listed


logo = (Path(__file__).parent / "parts" / "ui" / "logo.svg").read_text(encoding="utf-8")
st.set_page_config(page_icon=logo, layout="wide", initial_sidebar_state="auto")
st.logo(logo, size="large")
screen = st.navigation(
    [
        st.Page(f"{name}.py", title=title, icon=icon, default=name == "home")
        for name, (title, icon) in SCREENS.items()
    ],
    position="top",
)
changes.apply()
try:
    with warm_up.giving_way():
        digit_download.collect()
        place = panel.find(screen.url_path)
        address.bind(_settings_of(screen.url_path))
        toolbar.show()
        display.apply_projector()
        panel.show(place)
        screen.run()
        toolbar.list_settings()
except InputError as error:
    text.problem(error)
except MemoryError:
    text.problem("This computer ran out of memory. Ask for less data, or try again in a moment.")
