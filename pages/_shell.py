"""Navigation, and what every screen has in common."""

from importlib import import_module
from pathlib import Path

import streamlit as st

from engine import InputError
from engine.messages import message
from pages.parts.inputs import digit_download
from pages.parts.language import say, translate
from pages.parts.lessons import panel
from pages.parts.runtime import warm_up
from pages.parts.ui import address, changes, display, locale, text, toolbar

SCREENS = {
    "home": (message("Start"), ":material/home:"),
    "why": (message("Why"), ":material/square_foot:"),
    "fit": (message("Fit"), ":material/scatter_plot:"),
    "race": (message("Race"), ":material/sprint:"),
    "basis": (message("Basis"), ":material/grid_view:"),
    "rank": (message("Which k?"), ":material/tune:"),
    "anls": (message("ANLS"), ":material/steps:"),
    "solvers": (message("Solvers"), ":material/timer:"),
    "factor": (message("Factor"), ":material/table_chart:"),
    "read": (message("Read"), ":material/draw:"),
}


def _settings_of(screen: str) -> address.Screen:
    listed: address.Screen = import_module(f"pages.parts.{screen}.settings").ALL if screen else ()
    return listed


locale.choose()
logo = (Path(__file__).parent / "parts" / "ui" / "logo.svg").read_text(encoding="utf-8")
st.set_page_config(page_icon=logo, layout="wide", initial_sidebar_state="auto")
st.logo(logo, size="large")
screen = st.navigation(
    [
        st.Page(f"{name}.py", title=translate(title), icon=icon, default=name == "home")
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
        locale.apply()
        toolbar.show()
        display.apply_projector()
        panel.show(place)
        screen.run()
        toolbar.list_settings()
except InputError as error:
    text.problem(error)
except MemoryError:
    text.problem(
        say("This computer ran out of memory. Ask for less data, or try again in a moment.")
    )
