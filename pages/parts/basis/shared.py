"""One basis for all classes together, by NMF and by PCA."""

import math

import streamlit as st

from engine.digits.paper.shared import coverage, shared_parts
from pages.parts.basis.experiment import Experiment
from pages.parts.runtime import jobs
from pages.parts.ui import pictures

_HEIGHT = 300
_PROPORTIONS = 1.6  # of a sheet's width to its height, about


def show(chosen: Experiment) -> None:
    found = jobs.compute(shared_parts, chosen.recipe, chosen.k, megabytes=chosen.recipe.megabytes)
    sides = (
        ("NMF", "only adds, so it needs parts", found.nmf),
        ("PCA", "also takes away (orange), so its patterns cancel", found.pca),
    )
    tall, wide = chosen.shape
    lines = min(max(round(math.sqrt(chosen.k * wide / tall / _PROPORTIONS)), 1), chosen.k)
    for column, (name, trait, model) in zip(st.columns(2, gap="medium"), sides, strict=True):
        with column:
            st.markdown(
                f"**{name}** {trait}  \nError **{model.error:.1%}** · "
                f"an image covers **{coverage(model.bases):.0%}** of the frame"
            )
            pictures.show(
                pictures.sheet(list(model.bases), own_peaks=True, lines=lines, shape=chosen.shape),
                f"{name} basis images, {chosen.k} shared by all classes",
                _HEIGHT,
            )
    thing = chosen.source.thing
    st.caption(
        f"Here all {found.examples:,} {thing}s are one matrix *A* ≈ *WH*, whatever their class. No "
        f"whole {thing} can serve them all, so NMF finds the parts that they share; a larger k "
        f"gives smaller ones. A whole {thing} covers {found.picture_coverage:.0%} of the frame. "
        "PCA is principal component analysis. The three figures above are the classifier's, which "
        "keeps one basis for each class."
    )
