"""Reading a picture or a drawing: its numbers, where they are, and whether to trust the answer."""

from engine.digits.reading.answers import Answer, answer_table
from engine.digits.reading.explanation import Explanation, explain
from engine.digits.reading.ink.pad import Strokes
from engine.digits.reading.ink.search import find_ink
from engine.digits.reading.pipeline import (
    PREPARING_MEGABYTES,
    Setup,
    picture_megabytes,
    prepare_models,
    read_file,
    read_strokes,
)
from engine.digits.reading.reader import Reader, training_sets
from engine.digits.reading.result import Number, Reading, Symbol
from engine.digits.reading.second_opinion import Opinion, ask_bases, named_by_bases, paper_recipe
from engine.digits.reading.table import column_names, grid, table_csv
from engine.digits.symbols import Correction

__all__ = [
    "PREPARING_MEGABYTES",
    "Answer",
    "Correction",
    "Explanation",
    "Number",
    "Opinion",
    "Reader",
    "Reading",
    "Setup",
    "Strokes",
    "Symbol",
    "answer_table",
    "ask_bases",
    "column_names",
    "explain",
    "find_ink",
    "grid",
    "named_by_bases",
    "paper_recipe",
    "picture_megabytes",
    "prepare_models",
    "read_file",
    "read_strokes",
    "table_csv",
    "training_sets",
]
