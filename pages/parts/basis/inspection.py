"""The pictures in one cell of the confusion matrix, and why one of them landed there."""

import streamlit as st

from engine.arrays import Bytes
from engine.digits.paper import as_ink
from pages.parts.basis import confusion, settings
from pages.parts.basis.experiment import Experiment
from pages.parts.language import current, say
from pages.parts.ui import picker, pictures, text

_PAGE = 25


def show(cell: confusion.Cell, chosen: Experiment) -> None:
    truth, answer = cell
    source, model, names = chosen.source, chosen.model(), chosen.source.names
    positions = chosen.answers().in_cell(truth, answer).tolist()
    with st.container(horizontal=True, vertical_alignment="center"):
        closed = confusion.cell_setting(source), settings.CELL.default
        back = f":material/arrow_{'forward' if current().is_right_to_left else 'back'}:"
        st.button(say("Basis images"), icon=back, on_click=source.store.set, args=closed)
        true, read = (text.literal(names[c]) if source.own else names[c] for c in cell)
        st.markdown(
            say(
                "**{truth} read as {answer}**: {count:,} in all",
                truth=true,
                answer=read,
                count=len(positions),
            )
        )
    if not positions:
        st.caption(
            say("No test {thing} landed in this cell. Click a coloured one.", thing=source.thing)
        )
        return

    pixels, _ = chosen.recipe.load("test")
    position = _pick(positions, pixels, chosen)
    picture = pixels[position]
    rival, role = answer, say("chosen")
    if truth == answer:
        rival, role = model.closest_rival(picture, truth, chosen.non_negative), say("runner-up")
    fits = [model.reconstruct(picture, label, chosen.non_negative) for label in (truth, rival)]
    pictures.show(
        pictures.sheet([[as_ink(picture), *(fit.picture for fit in fits)]], shape=chosen.shape),
        say("A test {thing} and its two reconstructions", thing=source.thing),
        135,
        columns=[
            say("the {thing}", thing=source.thing),
            say(
                "by {name} (true)\nresidual {residual:.2f}",
                name=names[truth],
                residual=fits[0].residual,
            ),
            say(
                "by {name} ({role})\nresidual {residual:.2f}",
                name=names[rival],
                role=role,
                residual=fits[1].residual,
            ),
        ],
    )
    if source.own:
        name = source.own.names[source.own.positions("test", chosen.recipe.seed)[position]]
        st.caption(say("The file is {name}.", name=text.literal(name)))
    if chosen.classifier == "best":
        st.caption(say("These are the bases' reconstructions; the best model decides otherwise."))


def _pick(positions: list[int], pixels: Bytes, chosen: Experiment) -> int:
    """A page of the cell's pictures, with buttons for the pages before and after it."""
    source = chosen.source
    picked = source.store.get(settings.PICKED)
    index = positions.index(picked) if picked in positions else 0
    first = index - index % _PAGE

    def thumbnail(position: int) -> str:
        tile = pictures.sheet([[as_ink(pixels[position])]], shape=chosen.shape)
        picture = pictures.address(tile[:-1, :-1])
        about = say("test {thing} {position}", thing=source.thing, position=position)
        pressed = str(position == positions[index]).lower()
        return (
            f'<button value="{position}" aria-pressed="{pressed}">'
            f'<img class="pixels" alt="{about}" src="{picture}"></button>'
        )

    buttons = [thumbnail(position) for position in positions[first : first + _PAGE]]
    for start, label, sign in (
        (first - _PAGE, say("Earlier"), "‹"),
        (first + _PAGE, say("Later"), "›"),
    ):
        if 0 <= start < len(positions):
            buttons.append(f'<button value="{positions[start]}" title="{label}">{sign}</button>')
    picker.show(settings.PICKED, source.store, f'<div class="gallery">{"".join(buttons)}</div>')
    return positions[index]
