"""The answer, and the steps from the picture to the model's input."""

import base64
import io

import streamlit as st
from PIL import Image

from engine.arrays import Bytes
from engine.digits.datasets import Dataset
from engine.digits.reading import Digit, Explanation, Reading
from pages.parts.ui import pictures

_NO_INK = "Nothing here stands out from the paper. Draw a digit, or try a closer or darker picture."


def show(reading: Reading, dataset: Dataset) -> None:
    written = "".join(dataset.glyphs[digit.value] for digit in reading.digits)
    western = f'<span class="western">= {reading.text}</span>' if written != reading.text else ""
    note = reading.doubt[:1].upper() + reading.doubt[1:] + "." if reading.doubt else ""
    note = (
        note or f"Read as {dataset.script.title()}, by a model trained on {dataset.title} digits."
    )
    st.html(
        f'<div class="answer {reading.verdict.replace(" ", "-")}" role="status">'
        f'<div class="number"><span class="written">{written or "–"}</span> {western}</div>'
        f'<div class="why"><b class="verdict">{reading.verdict.capitalize()}</b>'
        f"{note if reading.digits else _NO_INK}</div></div>"
    )


def steps(reading: Reading, digit: Digit, why: Explanation, model: str) -> None:
    width, height = reading.size
    boxes = "".join(
        f'<i class="{"chosen" if each is digit else ""}" style="left:{left / width:.2%};'
        f"top:{top / height:.2%};width:{(right - left) / width:.2%};"
        f'height:{(bottom - top) / height:.2%}"></i>'
        for each in reading.digits
        for left, top, right, bottom in [each.box]
    )
    seen = pictures.sheet([[why.paper_input if model == "paper" else why.best_input]])
    figures = {
        "1 Picture": _image(reading.preview, "JPEG", boxes),
        "2 Ink alone": _image(255 - reading.ink, "JPEG"),
        "3 One digit": _image(255 - digit.glyph, "PNG"),
        "4 Model input": f'<div><img class="pixels" alt="" src="{pictures.address(seen)}"></div>',
    }
    shown = "".join(
        f"<figure>{figure}<figcaption>{caption}</figcaption></figure>"
        for caption, figure in figures.items()
    )
    st.html(f'<div class="steps">{shown}</div>')


def _image(pixels: Bytes, kind: str, overlay: str = "") -> str:
    """Inline, since `st.image` would give the picture an address that any visitor could open."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind)
    address = f"data:image/{kind.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"
    shape = f"--shape:{pixels.shape[1] / pixels.shape[0]:.4f}"
    return f'<div style="{shape}"><img alt="" src="{address}">{overlay}</div>'
