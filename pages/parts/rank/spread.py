"""How much the score of a test as small as the paper's depends on the draw."""

from typing import Any

import streamlit as st

from engine.digits.datasets import Dataset
from engine.digits.experiment import small_test_accuracy
from engine.digits.normalise import NORMALISATIONS
from engine.digits.paper import PAPER_ACCURACY, PAPER_K, PAPER_TEST_SIZE, PAPER_TRAIN_SIZE
from pages.parts.runtime import jobs
from pages.parts.ui import charts


def show(dataset: Dataset) -> None:
    traces = []
    figures = st.columns(3)
    for (name, label), colour, column in zip(
        NORMALISATIONS.items(), charts.PALETTE, figures, strict=False
    ):
        drawn = jobs.compute(small_test_accuracy, dataset.name, name)
        column.metric(
            f"{label}: 95% of draws",
            f"{drawn.low:.1%} to {drawn.high:.1%}",
            delta_description=f"{drawn.whole:.1%} on the whole test set",
        )
        traces.append(
            {
                "type": "bar",
                "name": label,
                "x": drawn.scores,
                "y": drawn.shares,
                "marker": {"color": charts.faded(colour, 0.7)},
            }
        )
    marks: dict[str, Any] = {}
    if dataset.name == "hoda":
        at = {"x": PAPER_ACCURACY, "y": 1, "yref": "paper"}
        line = {
            "type": "line",
            "x0": PAPER_ACCURACY,
            "x1": PAPER_ACCURACY,
            "y0": 0,
            "y1": 1,
            "yref": "paper",
        }
        marks["shapes"] = [line | {"line": {"color": charts.RED, "dash": "dash"}}]
        marks["annotations"] = [
            at
            | {"text": f"the paper's {PAPER_ACCURACY:.0%}", "showarrow": False, "yanchor": "bottom"}
        ]
    charts.show(
        traces,
        "spread",
        360,
        barmode="overlay",
        bargap=0.08,
        **marks,
        xaxis=charts.axis(f"Accuracy on {PAPER_TEST_SIZE} test digits", tickformat=".1%"),
        yaxis=charts.axis("Share of draws", tickformat=".0%"),
    )
    st.caption(
        f"One model a colour (k = {PAPER_K}, {PAPER_TRAIN_SIZE:,} {dataset.title} training "
        f"digits), scored on many draws of {PAPER_TEST_SIZE}. The spread is the luck of the draw."
    )
