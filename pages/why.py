"""Why least squares: squares on a line of your own, and the fit as a projection."""

from pages.parts.language import say
from pages.parts.ui import controls
from pages.parts.ui.heading import Heading
from pages.parts.why import projection, settings, squares

heading = Heading(say("Why least squares"))
tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "squares":
        squares.show(heading)
    else:
        projection.show(heading)
