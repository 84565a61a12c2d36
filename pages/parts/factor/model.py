"""The controls of the factorisation, and the engine's work for them."""

import streamlit as st

from engine.data.matrices import NamedMatrix
from engine.nmf.analysis import Parts, RankChoice, Stability, choose_rank, find_parts, stability
from engine.nmf.analysis.parts import STARTS_AFTER_SEARCH, most_parts, working_megabytes
from engine.nmf.analysis.rank import MOST_K
from engine.progress import Progress
from pages.parts.factor import settings
from pages.parts.language import say
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls


def draw_controls(matrix: NamedMatrix) -> None:
    if (controls.steps(settings.K) or 0) > (most := most_parts(matrix.shape)):
        st.caption(
            say("A matrix of this size can have at most k = {most}, so that is used.", most=most)
        )
    controls.steps(settings.SPARSITY)
    controls.number(settings.SEED)


def is_automatic() -> bool:
    return address.get(settings.K) is None


def parts(matrix: NamedMatrix) -> Parts:
    k = min(address.get(settings.K) or rank(matrix).k, most_parts(matrix.shape))
    starts = STARTS_AFTER_SEARCH if is_automatic() else 1
    chosen = k, address.get(settings.SPARSITY), address.get(settings.SEED), starts
    return jobs.compute(_parts, matrix, *chosen, megabytes=working_megabytes(matrix.values, k))


def rank(matrix: NamedMatrix) -> RankChoice:
    megabytes = 2 * working_megabytes(matrix.values, MOST_K)
    return jobs.compute(_rank, matrix, address.get(settings.SEED), megabytes=megabytes)


def other_starts(matrix: NamedMatrix, found: Parts) -> Stability:
    megabytes = 2 * working_megabytes(matrix.values, found.k)
    return jobs.compute(_stability, matrix, found, megabytes=megabytes)


def _parts(
    matrix: NamedMatrix, k: int, sparsity: float, seed: int, starts: int, progress: Progress
) -> Parts:
    return find_parts(matrix.known, k, sparsity, seed, starts, progress)


def _rank(matrix: NamedMatrix, seed: int, progress: Progress) -> RankChoice:
    return choose_rank(matrix.known, seed=seed, progress=progress)


def _stability(matrix: NamedMatrix, found: Parts, progress: Progress) -> Stability:
    return stability(matrix.known, found, progress=progress)
