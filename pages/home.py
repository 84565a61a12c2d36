"""What this is, and the lessons."""

import streamlit as st

from pages.parts.language import say
from pages.parts.lessons import cards
from pages.parts.runtime import classroom

st.set_page_config(page_title=say("Least Squares Lab"))
st.title(say("Least Squares Lab"), anchor=False)
st.markdown(
    say(
        "One idea, making squared errors small, fits a line, finds the parts of a picture and "
        "reads handwriting. Follow the lessons in order, or open a screen and change anything."
    )
)
if url := classroom.address():
    picture = f'<img alt="{say("QR code of the address")}" src="{classroom.qr_code(url)}">'
    invitation = say("To join, scan this or go to")
    st.html(f'<div class="join">{picture}<p>{invitation}<b><bdi>{url}</bdi></b></p></div>')
cards.show()
