"""The start page's list of lessons."""

import base64
from itertools import groupby

import streamlit as st

from pages.parts.lessons import catalogue
from pages.parts.lessons.panel import Place
from pages.parts.ui import text


def show() -> None:
    lessons, problems = catalogue.load()
    for problem in problems:
        text.problem(problem)
    numbered = enumerate(lessons.values(), 1)
    for topic, group in groupby(numbered, lambda entry: entry[1].topic):
        cards = "".join(_card(number, lesson) for number, lesson in group)
        st.html(f'<h3 class="topic">{text.isolated(topic)}</h3><nav class="lessons">{cards}</nav>')


def _card(number: int, lesson: catalogue.Lesson) -> str:
    drawing = base64.b64encode(lesson.picture or b"").decode()
    picture = f'<img alt="" src="data:image/svg+xml;base64,{drawing}">' * bool(drawing)
    return (
        f'<a href="{Place(lesson, 1).link}">{picture}<span><b>{number}. '
        f"{text.isolated(lesson.title)}</b>{text.isolated(lesson.summary)}</span></a>"
    )
