"""The sidebar's choice of experiment: how the classifier is trained and tested."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from engine.arrays import Floats
from engine.digits.best import TRAINING_MEGABYTES
from engine.digits.evaluation import Evaluation
from engine.digits.experiment import evaluate
from engine.digits.paper import (
    PAPER_K,
    PAPER_TEST_SIZE,
    PAPER_TRAIN_SIZE,
    PaperModel,
    Recipe,
    evaluate_subspaces,
    train_paper,
)
from pages.parts.basis import settings
from pages.parts.inputs import digit_settings, picture_source
from pages.parts.inputs.picture_source import Source
from pages.parts.language import say
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls


@dataclass(frozen=True)
class Experiment:
    source: Source
    recipe: Recipe
    shared_k: int
    test_size: int | None
    non_negative: bool
    classifier: str

    @property
    def shape(self) -> tuple[int, int]:
        return self.recipe.data.shape

    @property
    def is_the_reported_experiment(self) -> bool:
        recipe = self.recipe
        setup = recipe.dataset, self.classifier, recipe.k, recipe.train_size, self.test_size
        return setup == ("hoda", "paper", PAPER_K, PAPER_TRAIN_SIZE, PAPER_TEST_SIZE)

    def model(self, forming: Callable[[Floats], None] | None = None) -> PaperModel:
        return jobs.watch(forming, train_paper, self.recipe, megabytes=self.recipe.megabytes)

    def residual_answers(self) -> Evaluation:
        arguments = self.model(), self.recipe, self.test_size, self.non_negative
        return jobs.compute(evaluate_subspaces, *arguments)

    def answers(self) -> Evaluation:
        """Those of the chosen classifier."""
        if self.classifier != "best":
            return self.residual_answers()
        # Without what the best model does not use, so that changing k trains nothing again.
        plain = Recipe(self.source.data, train_size=self.recipe.train_size, seed=self.recipe.seed)
        return jobs.compute(evaluate, plain, "best", self.test_size, megabytes=TRAINING_MEGABYTES)


def choose(source: Source) -> Experiment:
    own, k, shared_k = source.own, 1, settings.SHARED_K.default
    with st.sidebar:
        # One slider or the other: the shared basis has no use for the k of each class.
        if address.get(settings.TAB) == "shared-parts":
            shared_k = picture_source.choose_k(
                settings.SHARED_K, own.most_k_together() if own else None
            )
        else:
            k = picture_source.choose_k(digit_settings.K, own.most_k if own else None)
        sample = "whole" if own else controls.segments(digit_settings.SAMPLE)
        train_size = PAPER_TRAIN_SIZE if sample == "paper" else None
        if sample == "custom":
            train_size = controls.steps(digit_settings.TRAIN_SIZE)
        with st.expander(say("More settings")):
            classifier = "paper" if own else controls.segments(settings.CLASSIFIER)
            solver = controls.menu(digit_settings.SOLVER)
            normalisation = picture_source.choose_normalisation(source)
            non_negative = controls.switch(settings.NON_NEGATIVE)
            seed = controls.number(digit_settings.SEED)
    method = None if solver == "auto" else solver
    recipe = Recipe(source.data, k, train_size, seed, method, normalisation)
    test_size = PAPER_TEST_SIZE if sample == "paper" else None
    return Experiment(source, recipe, shared_k, test_size, non_negative, classifier)
