"""Gradient descent beside the normal equation."""

import streamlit as st

from pages.parts.inputs import regression_data
from pages.parts.language import say
from pages.parts.race import animation, crossover, descent, scoreboard, settings
from pages.parts.ui import controls
from pages.parts.ui.heading import Heading

heading = Heading(say("The race"))
descent_controls = st.sidebar.container()
chosen = regression_data.choose()
with descent_controls:
    options = descent.choose(chosen)

tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "on-this-data":
        race = descent.race(chosen.data, options)
        heading.source(chosen.source)
        scoreboard.state_method(race, heading)
        scoreboard.show(race)
        animation.show(race, chosen)
        scoreboard.details(race, chosen.data)
    else:
        heading.source(say("Random data, timed on this computer"))
        crossover.show(heading)
