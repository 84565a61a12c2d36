"""The digits in one cell of the confusion matrix, and why one of them landed there."""

import streamlit as st

from engine.arrays import Bytes
from engine.digits.evaluation import Evaluation
from engine.digits.paper import PaperModel, as_ink, load_pixels
from pages.parts.basis import confusion, settings
from pages.parts.basis.experiment import Experiment
from pages.parts.inputs import digit_source
from pages.parts.ui import address, picker, pictures

_PAGE = 25


def show(cell: confusion.Cell, result: Evaluation, model: PaperModel, chosen: Experiment) -> None:
    truth, answer = cell
    names = digit_source.labels(chosen.dataset)
    positions = result.in_cell(truth, answer).tolist()
    with st.container(horizontal=True, vertical_alignment="center"):
        closed = settings.CELL, settings.CELL.default
        back = ":material/arrow_back:"
        st.button("Basis images", icon=back, on_click=address.current().set, args=closed)
        st.markdown(f"**{names[truth]} read as {names[answer]}**: {len(positions):,} in all")
    if not positions:
        st.caption("No test digit landed in this cell. Click a coloured one.")
        return

    pixels, _ = load_pixels(chosen.dataset.name, "test", chosen.recipe.normalisation)
    picture = pixels[_pick(positions, pixels)]
    rival, role = answer, "chosen"
    if truth == answer:
        rival, role = model.closest_rival(picture, truth, chosen.non_negative), "runner-up"
    fits = [model.reconstruct(picture, digit, chosen.non_negative) for digit in (truth, rival)]
    pictures.show(
        pictures.sheet([[as_ink(picture), *(fit.picture for fit in fits)]]),
        "A test digit and its two reconstructions",
        135,
        columns=[
            "the digit",
            f"by {names[truth]} (true)\nresidual {fits[0].residual:.2f}",
            f"by {names[rival]} ({role})\nresidual {fits[1].residual:.2f}",
        ],
    )
    if chosen.model == "best":
        st.caption("These are the paper's reconstructions; the best model decides otherwise.")


def _pick(positions: list[int], pixels: Bytes) -> int:
    """A page of the cell's digits, with buttons for the pages before and after it."""
    picked = address.get(settings.PICKED)
    index = positions.index(picked) if picked in positions else 0
    first = index - index % _PAGE

    def thumbnail(position: int) -> str:
        picture = pictures.address(pictures.sheet([[as_ink(pixels[position])]])[:-1, :-1])
        pressed = str(position == positions[index]).lower()
        return (
            f'<button value="{position}" aria-pressed="{pressed}">'
            f'<img class="pixels" alt="test digit {position}" src="{picture}"></button>'
        )

    buttons = [thumbnail(position) for position in positions[first : first + _PAGE]]
    for start, label, sign in (first - _PAGE, "Earlier", "‹"), (first + _PAGE, "Later", "›"):
        if 0 <= start < len(positions):
            buttons.append(f'<button value="{positions[start]}" title="{label}">{sign}</button>')
    picker.show(settings.PICKED, f'<div class="gallery">{"".join(buttons)}</div>')
    return positions[index]
