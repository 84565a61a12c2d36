"""Points that the visitor types, or places on Fit's chart. They are in the address."""

import streamlit as st

from engine import InputError
from engine.data.observations import Input, RegressionData
from engine.data.tables import read_table, select
from pages.parts.ui import controls
from pages.parts.ui.settings import Text

MAX_POINTS = 200
POINTS = Text(
    "points",
    "Points",
    "1,2\n2,2.5\n3,4.5\n4,4\n5,5.5\n6,5\n7,7.5\n8,7\n9,8.5",
    "One x,y a line. You can also paste two columns, or edit on Fit's chart.",
    longest=50 * MAX_POINTS,
)


def choose() -> RegressionData:
    with st.sidebar:
        typed = controls.text_area(POINTS, height=150)
    remedy = f"Under Points, give 2 to {MAX_POINTS} lines of two numbers, such as 3,4.5."
    try:
        data = select(read_table(typed.encode(errors="replace")))
    except InputError as error:
        raise InputError(f"The points cannot be used. {error} {remedy}") from error
    if data.X.shape[1] != 1 or data.baselines or len(data.y) > MAX_POINTS:
        raise InputError(f"The points cannot be used. {remedy}")
    return RegressionData(data.X, data.y, (Input("x"),), "y", data.digest, data.dropped)
