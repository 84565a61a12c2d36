"""Gradient descent beside the normal equation."""

import streamlit as st

from pages.parts.inputs import regression_data
from pages.parts.race import animation, crossover, descent, scoreboard, settings
from pages.parts.ui import address, controls
from pages.parts.ui.heading import Heading

address.bind(settings.ALL)
heading = Heading("The race")
st.caption(
    "The normal equation jumps to the least loss; gradient descent walks there. "
    "Press Play, then change the learning rate."
)
descent_controls = st.sidebar.container()
chosen = regression_data.choose()
with descent_controls:
    options = descent.choose(chosen.data)

tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "on-this-data":
        race = descent.race(chosen.data, options)
        heading.source(chosen.source)
        scoreboard.show(race)
        animation.show(race, chosen.data)
        scoreboard.details(race, chosen.data)
    else:
        heading.source("Random data of growing size, timed on this computer")
        crossover.show()
