"""The steps from the picture to the model's input. A symbol's box picks it for explaining."""

import base64
import io
from collections.abc import Callable
from pathlib import Path

import streamlit as st
from PIL import Image

from engine.arrays import Bytes, Floats
from engine.digits.reading import Reading, Symbol
from engine.digits.reading.result import Box
from engine.digits.symbols.labels import NAMES, STRAY
from pages.parts.language import say
from pages.parts.read.settings import EXPLAINED
from pages.parts.read.source import Read
from pages.parts.ui import component, picker, pictures


def chosen(read: Read) -> Symbol | None:
    """The first doubtful symbol, or else the first, until another is picked."""
    symbols = _explainable(read.reading)
    picked = {str(place): symbol for place, symbol in enumerate(symbols)}
    usual = max(symbols, key=lambda symbol: bool(symbol.doubt), default=None)
    return picked.get(read.store.get(EXPLAINED), usual)


def buttons(key: str, markup: str, on_press: Callable[[str], None]) -> None:
    """HTML of our own, whose buttons report their `value`."""
    component.show(Path(picker.__file__), key, {"html": markup}, on_press, isolated=False)


def show(read: Read, symbol: Symbol | None, seen: Floats | None) -> None:
    """`seen` is the model's input. A page's picture is left to `page`."""
    reading = read.reading
    figures = {say("Picture"): _boxed(reading, symbol)} if len(reading.rows) < 2 else {}
    figures[say("Ink alone")] = _image(255 - reading.ink, "JPEG")
    if symbol and seen is not None:
        source = pictures.address(pictures.sheet([[seen]]))
        figures[say("One symbol")] = _image(255 - symbol.glyph, "PNG")
        figures[say("Model input")] = f'<div><img class="pixels" alt="" src="{source}"></div>'
    shown = "".join(
        f"<figure>{figure}<figcaption>{step} {caption}</figcaption></figure>"
        for step, (caption, figure) in enumerate(figures.items(), start=1)
    )
    _pickable("steps", f'<div class="steps">{shown}</div>', read)
    if reading.left_out:
        st.caption(say("Marks in dashed boxes were left out."))


def page(read: Read, symbol: Symbol | None) -> None:
    figure = f"<figure>{_boxed(read.reading, symbol)}</figure>"
    _pickable("page", f'<div class="steps page">{figure}</div>', read)


def _pickable(key: str, markup: str, read: Read) -> None:
    buttons(f"{key}-symbols", markup, lambda place: read.store.set(EXPLAINED, str(place)))


def _explainable(reading: Reading) -> list[Symbol]:
    return [symbol for symbol in reading.symbols if symbol.value != STRAY]


def _boxed(reading: Reading, chosen: Symbol | None) -> str:
    width, height = reading.size

    def at(box: Box) -> str:
        left, top, right, bottom = box
        return (
            f'style="left:{left / width:.2%};top:{top / height:.2%};'
            f'width:{(right - left) / width:.2%};height:{(bottom - top) / height:.2%}"'
        )

    left_out = reading.left_out
    boxes = [f'<i class="left-out" {at(box)}></i>' for box in left_out]
    for place, each in enumerate(_explainable(reading)):
        kinds = "chosen " * (each is chosen) + "doubtful " * bool(each.doubt)
        kinds += "left-out" * (each.box in left_out)
        label = say("Explain symbol {number}, {name}", number=place + 1, name=NAMES[each.value])
        boxes.append(
            f'<button class="{kinds}" value="{place}" aria-label="{label}" {at(each.box)}></button>'
        )
    return _image(reading.preview, "JPEG", "".join(boxes))


def _image(pixels: Bytes, kind: str, overlay: str = "") -> str:
    """Inline, since `st.image` would give the picture an address that any visitor could open."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind)
    address = f"data:image/{kind.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"
    shape = f"--shape:{pixels.shape[1] / pixels.shape[0]:.4f}"
    return f'<div style="{shape}"><img alt="" src="{address}">{overlay}</div>'
