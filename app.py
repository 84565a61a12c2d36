"""The dashboard: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from engine.process import configure_process
from pages.parts.runtime.index_page import WithShell
from pages.parts.runtime.server import Guard, lifespan

configure_process()
# Without st.App, a deep link to a fresh server would meet Streamlit's own discovery of `pages/`.
app = st.App(
    "pages/_shell.py", lifespan=lifespan, middleware=[Middleware(Guard), Middleware(WithShell)]
)
