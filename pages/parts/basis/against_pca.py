"""NMF beside PCA at the same k."""

import streamlit as st

from engine.digits.paper import evaluate_subspaces
from engine.digits.paper.baselines import train_pca
from pages.parts.basis import sheet
from pages.parts.basis.experiment import Experiment
from pages.parts.language import say
from pages.parts.runtime import jobs


def show(chosen: Experiment) -> None:
    pca = jobs.compute(train_pca, chosen.recipe, megabytes=chosen.recipe.megabytes)
    pca_result = jobs.compute(evaluate_subspaces, pca, chosen.recipe, chosen.test_size)
    sides = (
        ("NMF", say("only adds"), chosen.model(), chosen.residual_answers()),
        ("PCA", say("also takes away (orange)"), pca, pca_result),
    )
    classes = sheet.choose_classes(chosen.source)
    for column, (name, trait, model, result) in zip(
        st.columns(2, gap="medium"), sides, strict=True
    ):
        with column:
            st.markdown(
                say(
                    "**{name}** {trait}  \nError **{error:.1%}** · empty pixels **{empty:.0%}** · "
                    "accuracy **{accuracy:.1%}**",
                    name=name,
                    trait=trait,
                    error=model.error,
                    empty=model.sparsity,
                    accuracy=result.accuracy,
                )
            )
            sheet.show(
                model.bases,
                chosen,
                classes,
                say("{name} basis images", name=name),
                sheet.HEIGHT - 55,
            )
    st.caption(
        say(
            "Principal component analysis (PCA) has the least error that any k images can "
            "reach, and uses the mean picture of each class besides. NMF gives up a little "
            "error for images that look like the pictures themselves; for pieces of them, see "
            "Shared parts. A pixel is empty when it is under a hundredth of its image's "
            "peak."
        )
    )
