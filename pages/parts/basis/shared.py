"""One basis for all classes together, by NMF and by PCA."""

import math

import streamlit as st

from engine.digits.paper.shared import SharedParts, coverage, shared_parts
from pages.parts.basis.experiment import Experiment
from pages.parts.runtime import jobs
from pages.parts.ui import pictures, tex
from pages.parts.ui.heading import Heading

_HEIGHT = 300
_PROPORTIONS = 1.6  # of a sheet's width to its height, about


def method(heading: Heading, chosen: Experiment) -> None:
    size = rf"{tex.count(math.prod(chosen.shape))} \times {chosen.shared_k}"
    heading.method(
        rf"A \approx \underset{{{size}}}{{W}} H, \quad W, H \ge 0",
        f"Here **non-negative matrix factorisation (NMF)** takes all the {chosen.source.thing}s as "
        "one matrix *A*, with one basis *W* and weights *H*. Principal component analysis (PCA) "
        "does the same around the mean picture, but allows either sign.",
    )


def figures(chosen: Experiment) -> None:
    found = _find(chosen)
    covered = {
        f"A whole {chosen.source.thing} covers": found.picture_coverage,
        "An NMF image covers": coverage(found.nmf.bases),
        "A PCA image covers": coverage(found.pca.bases),
    }
    for column, (label, share) in zip(st.columns(3), covered.items(), strict=True):
        column.metric(label, f"{share:.0%}", delta_description="of the frame, on average")


def show(chosen: Experiment) -> None:
    found, k = _find(chosen), chosen.shared_k
    sides = ("NMF", "only adds", found.nmf), ("PCA", "also takes away (orange)", found.pca)
    tall, wide = chosen.shape
    lines = min(max(round(math.sqrt(k * wide / tall / _PROPORTIONS)), 1), k)
    for column, (name, trait, model) in zip(st.columns(2, gap="medium"), sides, strict=True):
        with column:
            st.markdown(f"**{name}** {trait} · error **{model.error:.1%}**")
            pictures.show(
                pictures.sheet(list(model.bases), own_peaks=True, lines=lines, shape=chosen.shape),
                f"{name} basis images, {k} shared by all classes",
                _HEIGHT,
            )
    thing = chosen.source.thing
    st.caption(
        f"With few images, NMF still finds whole {thing}s. With more, it finds the parts that "
        f"these {found.examples:,} {thing}s share, while PCA finds wide patterns that cancel one "
        "another. An image covers the pixels that are over a fifth of its peak."
    )


def _find(chosen: Experiment) -> SharedParts:
    recipe = chosen.recipe
    return jobs.compute(shared_parts, recipe, chosen.shared_k, megabytes=recipe.megabytes)
