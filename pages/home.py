"""What this is, and the lessons."""

import streamlit as st

from pages.parts.lessons import cards
from pages.parts.runtime import classroom

st.set_page_config(page_title="Least Squares Lab")
st.title("Least Squares Lab", anchor=False)
st.markdown(
    "One idea, making squared errors small, fits a line, finds the parts of a picture and reads "
    "handwriting. Follow the lessons in order, or open a screen and change anything."
)
if url := classroom.address():
    st.html(
        f'<div class="join"><img alt="QR code of the address" src="{classroom.qr_code(url)}">'
        f"<p>To join, scan this or go to<b>{url}</b></p></div>"
    )
cards.show()
