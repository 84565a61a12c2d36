"""State that belongs to one visitor."""

from collections.abc import Callable
from typing import TypeVar, cast

import streamlit as st

State = TypeVar("State")


def per_visitor(kind: type[State]) -> Callable[[], State]:
    """A getter of this visitor's one `kind()`, under a key that no widget can have."""
    key = f"{kind.__module__}.{kind.__qualname__}"

    def current() -> State:
        if key not in st.session_state:
            st.session_state[key] = kind()
        return cast(State, st.session_state[key])

    return current
