"""From raw input to a reading, in calls whose arguments can be digested."""

from dataclasses import dataclass, field

from engine.data.images import decode_picture, decoding_megabytes
from engine.digits.reading.ink.pad import Strokes
from engine.digits.reading.reader import Reader, training_sets
from engine.digits.reading.result import Reading
from engine.digits.strokes import Script
from engine.digits.symbols import SCRIPTS, Correction, load_symbols
from engine.progress import Progress, silent

PREPARING_MEGABYTES = 500  # the working memory of `prepare_models`
_SEARCH_MEGABYTES = 120


@dataclass(frozen=True)
class Setup:
    """All that decides how a picture is read."""

    datasets: tuple[str, ...] = field(default_factory=training_sets)  # one for each script
    script: Script | None = None  # None for either
    corrections: tuple[Correction, ...] = ()

    def dataset(self, script: Script) -> str:
        """Return the name of the data set that teaches `script`."""
        return self.datasets[SCRIPTS.index(script)]

    def reader(self) -> Reader:
        """Return the reader. Its model is trained first if `prepare_models` has not done so."""
        return Reader(load_symbols(self.datasets), self.script).corrected(self.corrections)


def prepare_models(datasets: tuple[str, ...], progress: Progress = silent) -> None:
    """Train or load the model of a `Setup`'s `datasets`, reporting to `progress`."""
    load_symbols(datasets, progress)


def read_file(content: bytes, setup: Setup) -> Reading:
    """Read a picture file's `content` as `setup` says. Raises `InputError` if it is no picture."""
    picture = decode_picture(content)
    return setup.reader().read(picture)


def read_strokes(strokes: Strokes, setup: Setup) -> Reading:
    """Read the pad's `strokes` as `setup` says. Raises as `Reader.read_strokes` does."""
    return setup.reader().read_strokes(strokes)


def picture_megabytes(content: bytes) -> float:
    """Estimate the working memory of `read_file` from the header of a picture file's `content`."""
    return _SEARCH_MEGABYTES + decoding_megabytes(content)
