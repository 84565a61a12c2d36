"""Each solver's basis images, part of the way through the race."""

import streamlit as st

from engine.digits.paper.solver_race import Race
from engine.nmf import METHODS
from pages.parts.ui import pictures

_SHOWN = 14
_ROW_HEIGHT = 52


def show(race: Race, iteration: int) -> None:
    bases = [run.snapshots[iteration].T for run in race.runs.values()]
    pictures.show(
        pictures.sheet([basis[:_SHOWN] for basis in bases], own_peaks=True),
        f"Each solver's basis images after {iteration} iterations",
        _ROW_HEIGHT * len(bases),
        rows=[METHODS[name].label for name in race.runs],
    )
    if len(bases[0]) > _SHOWN:
        st.caption(f"The first {_SHOWN} of each solver's {len(bases[0])} basis images.")
