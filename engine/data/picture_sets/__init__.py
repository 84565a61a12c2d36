"""A ZIP or a folder of pictures, with or without a folder for each class. Nothing is extracted."""

from engine.data.picture_sets.listing import MAX_FILES, MAX_UNPACKED_MEGABYTES
from engine.data.picture_sets.photographs import Shape, as_columns, common_shape, to_shape
from engine.data.picture_sets.reading import (
    LIMITS,
    MAX_GIGAPIXELS,
    NO_CLASS,
    PictureSet,
    as_grey,
    read_pictures,
)

__all__ = [
    "LIMITS",
    "MAX_FILES",
    "MAX_GIGAPIXELS",
    "MAX_UNPACKED_MEGABYTES",
    "NO_CLASS",
    "PictureSet",
    "Shape",
    "as_columns",
    "as_grey",
    "common_shape",
    "read_pictures",
    "to_shape",
]
