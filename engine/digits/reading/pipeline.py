"""From a data set's name and raw input to a reading, in calls whose arguments can be digested."""

from engine.data.images import decode_picture, decoding_megabytes
from engine.digits.datasets import load_split
from engine.digits.paper import PaperModel, Recipe, Subspaces, train_paper
from engine.digits.reading.ink.pad import Strokes
from engine.digits.reading.reader import Reader, Reading
from engine.progress import Progress, silent, stage

PREPARING_MEGABYTES = 450  # the working memory of `prepare_models`
_SEARCH_MEGABYTES = 50


def paper_recipe(dataset: str) -> Recipe:
    """Return the recipe for reading with the paper's model: its k, on enough of `dataset`."""
    return Recipe(dataset, train_size=10_000, method="hals")


def prepare_models(dataset: str, progress: Progress = silent) -> PaperModel:
    """Train or load all that reading and `explain` need, so that later calls are quick.

    Parameters
    ----------
    dataset
        A key of `DATASETS`.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The paper's model. The best model stays in the cache.

    Raises
    ------
    InputError
        If the data set is unknown or absent.
    """
    Reader.load(dataset, progress=stage(progress, 0, 0.9))
    load_split(dataset, "train")
    return train_paper(paper_recipe(dataset), stage(progress, 0.9, 1))


def read_file(content: bytes, dataset: str, paper: Subspaces | None = None) -> Reading:
    """Read the digits in a picture file.

    Parameters
    ----------
    content
        The file's bytes.
    dataset
        A key of `DATASETS`.
    paper
        A model trained on `paper_recipe(dataset)`, to name the digits in place of the best model.

    Returns
    -------
    The digits from left to right, with their boxes, and whether the answer is sure.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or `decode_picture` refuses the file.
    """
    picture = decode_picture(content)
    return Reader.load(dataset, paper).read(picture)


def read_strokes(strokes: Strokes, dataset: str, paper: Subspaces | None = None) -> Reading:
    """Read the digits drawn on a pad.

    Parameters
    ----------
    strokes
        Each a run of (x, y) points on a pad of `PAD_WIDTH` × `PAD_HEIGHT`, with y downward.
    dataset
        A key of `DATASETS`.
    paper
        A model trained on `paper_recipe(dataset)`, to name the digits in place of the best model.

    Returns
    -------
    The digits from left to right, with their boxes, and whether the answer is sure.

    Raises
    ------
    InputError
        If the data set is unknown or absent, a stroke is not finite (x, y) points, or there are too
        many points.
    """
    return Reader.load(dataset, paper).read_strokes(strokes)


def picture_megabytes(content: bytes) -> float:
    """Estimate the working memory of `read_file` from the header of a picture file's `content`."""
    return _SEARCH_MEGABYTES + decoding_megabytes(content)
