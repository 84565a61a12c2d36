"""The sidebar's choice of experiment: how the classifier is trained and tested."""

from dataclasses import dataclass

import streamlit as st

from engine.digits.datasets import Dataset
from engine.digits.paper import PAPER_K, PAPER_TEST_SIZE, PAPER_TRAIN_SIZE, Recipe
from pages.parts.basis import settings
from pages.parts.inputs import digit_settings
from pages.parts.ui import controls


@dataclass(frozen=True)
class Experiment:
    dataset: Dataset
    recipe: Recipe
    test_size: int | None
    non_negative: bool
    model: str

    @property
    def is_the_papers_experiment(self) -> bool:
        setup = self.dataset.name, self.model, self.recipe.k, self.recipe.train_size, self.test_size
        return setup == ("hoda", "paper", PAPER_K, PAPER_TRAIN_SIZE, PAPER_TEST_SIZE)

    @property
    def best_recipe(self) -> Recipe:
        """Without what only the paper's model uses, so that changing k trains nothing again."""
        return Recipe(self.dataset.name, train_size=self.recipe.train_size, seed=self.recipe.seed)


def choose(dataset: Dataset) -> Experiment:
    with st.sidebar:
        k = controls.slider(digit_settings.K)
        sample = controls.segments(digit_settings.SAMPLE)
        train_size = PAPER_TRAIN_SIZE if sample == "paper" else None
        if sample == "custom":
            train_size = controls.steps(digit_settings.TRAIN_SIZE)
        with st.expander("More settings"):
            model = controls.segments(settings.CLASSIFIER)
            solver = controls.menu(digit_settings.SOLVER)
            normalisation = controls.segments(digit_settings.NORMALISATION)
            non_negative = controls.switch(settings.NON_NEGATIVE)
            seed = controls.number(digit_settings.SEED)
    method = None if solver == "auto" else solver
    recipe = Recipe(dataset.name, k, train_size, seed, method, normalisation)
    test_size = PAPER_TEST_SIZE if sample == "paper" else None
    return Experiment(dataset, recipe, test_size, non_negative, model)
