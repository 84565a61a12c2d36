"""One basis for all classes together, by NMF and by PCA."""

import math

import streamlit as st

from engine.digits.paper.shared import SharedParts, coverage, shared_parts
from pages.parts.basis.experiment import Experiment
from pages.parts.language import say
from pages.parts.runtime import jobs
from pages.parts.ui import pictures, tex
from pages.parts.ui.heading import Heading

_HEIGHT = 300
_PROPORTIONS = 1.6  # of a sheet's width to its height, about


def method(heading: Heading, chosen: Experiment) -> None:
    size = rf"{tex.count(math.prod(chosen.shape))} \times {chosen.shared_k}"
    heading.method(
        rf"A \approx \underset{{{size}}}{{W}} H, \quad W, H \ge 0",
        say(
            "Here **non-negative matrix factorisation (NMF)** takes all the {thing}s as one "
            "matrix *A*, with one basis *W* and weights *H*. Principal component analysis "
            "(PCA) does the same around the mean picture, but allows either sign.",
            thing=chosen.source.thing,
        ),
    )


def figures(chosen: Experiment) -> None:
    found = _find(chosen)
    covered = {
        say("A whole {thing} covers", thing=chosen.source.thing): found.picture_coverage,
        say("An NMF image covers"): coverage(found.nmf.bases),
        say("A PCA image covers"): coverage(found.pca.bases),
    }
    for column, (label, share) in zip(st.columns(3), covered.items(), strict=True):
        column.metric(label, f"{share:.0%}", delta_description=say("of the frame, on average"))


def show(chosen: Experiment) -> None:
    found, k = _find(chosen), chosen.shared_k
    sides = (
        ("NMF", say("only adds"), found.nmf),
        ("PCA", say("also takes away (orange)"), found.pca),
    )
    tall, wide = chosen.shape
    lines = min(max(round(math.sqrt(k * wide / tall / _PROPORTIONS)), 1), k)
    for column, (name, trait, model) in zip(st.columns(2, gap="medium"), sides, strict=True):
        with column:
            st.markdown(
                say(
                    "**{name}** {trait} · error **{error:.1%}**",
                    name=name,
                    trait=trait,
                    error=model.error,
                )
            )
            pictures.show(
                pictures.sheet(list(model.bases), own_peaks=True, lines=lines, shape=chosen.shape),
                say("{name} basis images, {k} shared by all classes", name=name, k=k),
                _HEIGHT,
            )
    thing = chosen.source.thing
    st.caption(
        say(
            "With few images, NMF still finds whole {thing}s. With more, it finds the parts "
            "that these {examples:,} {thing}s share, while PCA finds wide patterns that "
            "cancel one another. An image covers the pixels that are over a fifth of its "
            "peak.",
            thing=thing,
            examples=found.examples,
        )
    )


def _find(chosen: Experiment) -> SharedParts:
    recipe = chosen.recipe
    return jobs.compute(shared_parts, recipe, chosen.shared_k, megabytes=recipe.megabytes)
