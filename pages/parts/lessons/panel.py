"""The panel that leads through a lesson, beside the live screen."""

import html
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from pages.parts.language import say, translate
from pages.parts.lessons import catalogue
from pages.parts.lessons.catalogue import Lesson, Step
from pages.parts.ui import address, display, text
from pages.parts.ui.settings import Number
from pages.parts.ui.store import Store, Texts

_STEP = Number("step", "Step", 1, "", 1, 1000)


@dataclass(frozen=True)
class Place:
    lesson: Lesson
    number: int  # counted from 1

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def name(self) -> Texts:
        return {"lesson": [self.lesson.name], "step": [str(self.number)]}

    @property
    def link(self) -> str:
        return html.escape(address.link(self.step.screen, self.name))


def find(screen: str) -> Place | None:
    """The step that the address names, whose settings then stand in for the screen's defaults.

    If it is on another screen, that one is opened instead.
    """
    query = address.received()
    lesson = catalogue.load()[0].get(query["lesson"][-1]) if "lesson" in query else None
    address.current().named = address.Preset()
    if lesson is None:
        return None
    place = Place(lesson, min(Store(texts=query).get(_STEP), len(lesson.steps)))
    if place.step.screen != screen:
        st.switch_page(f"{place.step.screen}.py", query_params=query)
    address.current().named = address.Preset(place.name, place.step.settings)
    return place


def show(place: Place | None) -> None:
    """The step's controls are drawn into the panel when the screen comes to them."""
    shown = display.current()
    shown.drawn, shown.panel = {}, None
    if place is None:
        return
    step = place.step
    title = html.escape(translate(place.lesson.title))
    with st.container(key="lesson"):
        st.html(Path(__file__).with_suffix(".css"))
        st.html(
            f'<div class="lesson" data-title="{title}">{_top(place)}'
            f"<h2>{text.isolated(step.question)}</h2>{_part(say('Do this.'), step.do)}</div>"
        )
        shown.featured, shown.panel = step.controls, st.container(key="lesson-controls")
        notice = _part(say("Notice."), step.notice)
        st.html(f'<div class="lesson">{notice}{_ways_on(place)}</div>')


def _top(place: Place) -> str:
    lesson = place.lesson
    dots = "".join(
        f'<a href="{Place(lesson, number).link}" aria-label="{say("Step {step}", step=number)}"'
        f"""{' aria-current="step"' * (number == place.number)}></a>"""
        for number in range(1, len(lesson.steps) + 1)
    )
    leave = html.escape(address.link(place.step.screen, address.current().spelled_out()))
    which = say("{step} of {steps}", step=place.number, steps=len(lesson.steps))
    label, about = say("Leave the lesson"), say("Leave the lesson, and show every control")
    return (
        f'<p class="which">{text.isolated(lesson.title)} · {which}</p>'
        f'<nav class="steps-of-lesson">{dots}</nav><nav><a class="leave" href="{leave}" '
        f'aria-label="{label}" title="{about}">×</a></nav>'
    )


def _part(label: str, words: str) -> str:
    return f"<p><b>{label}</b> {text.isolated(words)}</p>"


def _ways_on(place: Place) -> str:
    lesson, number = place.lesson, place.number
    back = f'<a class="previous" href="{Place(lesson, number - 1).link}">{say("Back")}</a>'
    if number < len(lesson.steps):
        onward, label = Place(lesson, number + 1).link, say("Next")
    else:
        lessons = list(catalogue.load()[0].values())
        later = lessons[[each.name for each in lessons].index(lesson.name) + 1 :]
        onward, label = html.escape(address.link("", {})), say("All lessons")
        if later:
            onward, label = Place(later[0], 1).link, say("Next lesson")
    return (
        f'<nav class="ways">{back * (number > 1)}<a class="next" href="{onward}">{label}</a></nav>'
    )
