"""A model fitted to random, hand-placed or uploaded data."""

from pages.parts.fit import (
    checks,
    downloads,
    equation,
    handout,
    model,
    overview,
    prediction,
    settings,
    statistics,
    working,
)
from pages.parts.inputs import regression_data
from pages.parts.language import say
from pages.parts.ui import controls
from pages.parts.ui.heading import Heading

TABS = {
    "fit": overview.show,
    "statistics": statistics.show,
    "residuals": checks.show_residuals,
    "overfitting": checks.show_overfitting,
    "working": working.show,
    "predict": prediction.show,
    "data": downloads.show,
}

heading = Heading(say("Fit a model"))
study = model.fit(regression_data.choose())
heading.source(study.chosen.source)
heading.method(*equation.method(study))
overview.show_headline(study)
tab, panel = controls.tabs(settings.TAB)
with panel:
    TABS[tab](study)
handout.attach(study, with_statistics=tab != "statistics")
