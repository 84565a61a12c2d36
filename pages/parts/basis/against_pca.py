"""NMF beside PCA at the same k."""

import streamlit as st

from engine.digits.evaluation import Evaluation
from engine.digits.paper import PaperModel, evaluate_subspaces
from engine.digits.paper.baselines import train_pca
from pages.parts.basis import sheet
from pages.parts.basis.experiment import Experiment
from pages.parts.runtime import jobs


def show(nmf: PaperModel, nmf_result: Evaluation, chosen: Experiment) -> None:
    pca = jobs.compute(train_pca, chosen.recipe, megabytes=chosen.recipe.megabytes)
    pca_result = jobs.compute(evaluate_subspaces, pca, chosen.recipe, chosen.test_size)
    sides = (
        ("NMF", "only adds ink", nmf, nmf_result),
        ("PCA", "also takes it away (orange)", pca, pca_result),
    )
    for column, (name, trait, model, result) in zip(
        st.columns(2, gap="medium"), sides, strict=True
    ):
        with column:
            st.markdown(
                f"**{name}** {trait}  \nError **{model.error:.1%}** · "
                f"empty pixels **{model.sparsity:.0%}** · accuracy **{result.accuracy:.1%}**"
            )
            sheet.show(model, chosen.dataset, f"{name} basis images", sheet.HEIGHT - 55)
    st.caption(
        "PCA has the least error that any k images can reach, and uses each digit's mean picture "
        "besides. NMF gives up a little error for parts that look like pen strokes. "
        "A pixel is empty when it is under a hundredth of its image's peak."
    )
