"""The stepped figures, drawn once for each language."""

from contextvars import Context
from typing import Any

from pages.parts.anls import active_set, alternation, matrix
from pages.parts.language import current, translation
from pages.parts.runtime import jobs
from pages.parts.ui.stepper import Figure

_OF_TAB: dict[str, Any] = {
    "matrix": matrix.figure,
    "half-steps": alternation.figure,
    "active-set": active_set.figure,
}


def of_tab(tab: str, *arguments: object) -> Figure:
    """A figure's words are set into its markup, so the language is one of the job's arguments."""
    return jobs.compute(_draw, current().code, tab, *arguments)


def _draw(language: str, tab: str, *arguments: object) -> Figure:
    context = Context()  # so that no other job inherits the language
    context.run(translation.use, language)
    figure: Figure = context.run(_OF_TAB[tab], *arguments)
    return figure
