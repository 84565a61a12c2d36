"""Reading a picture or a drawing: its digits, where they are, and whether to trust the answer."""

from engine.digits.reading.answers import Answer, answer_table
from engine.digits.reading.explanation import Explanation, explain
from engine.digits.reading.ink.pad import Strokes
from engine.digits.reading.ink.search import find_ink
from engine.digits.reading.pipeline import (
    PREPARING_MEGABYTES,
    paper_recipe,
    picture_megabytes,
    prepare_models,
    read_file,
    read_strokes,
)
from engine.digits.reading.reader import Digit, Reader, Reading

__all__ = [
    "PREPARING_MEGABYTES",
    "Answer",
    "Digit",
    "Explanation",
    "Reader",
    "Reading",
    "Strokes",
    "answer_table",
    "explain",
    "find_ink",
    "paper_recipe",
    "picture_megabytes",
    "prepare_models",
    "read_file",
    "read_strokes",
]
