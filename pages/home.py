"""What this is, and the lessons."""

import base64
from importlib.resources import files

import streamlit as st

from pages.parts import lessons
from pages.parts.ui import address

address.bind(())
st.set_page_config(page_title="Least Squares Lab")
st.title("Least Squares Lab", anchor=False)
st.markdown(
    "One idea, making squared errors small, fits a line, finds the parts of a digit and reads "
    "handwriting. Pick a lesson, then change anything."
)


def card(name: str, lesson: lessons.Lesson) -> str:
    picture = base64.b64encode((files(lessons) / f"{name}.svg").read_bytes()).decode()
    return (
        f'<a href="{lesson.link}"><img alt="" src="data:image/svg+xml;base64,{picture}">'
        f"<span><b>{lesson.title}</b>{lesson.summary}</span></a>"
    )


st.html(f'<nav class="lessons">{"".join(card(*item) for item in lessons.LESSONS.items())}</nav>')
st.caption("Every setting is kept in the address, so any screen can be shared or bookmarked.")
