"""The digit data sets, real and generated, behind one interface."""

from dataclasses import dataclass
from pathlib import Path

from engine.arrays import Ints
from engine.checks import one_of
from engine.data.cache import ArrayCache, Arrays
from engine.data.digit_sets.bitmaps import Bitmaps, LabelledDigits
from engine.data.digit_sets.hoda import read_cdb
from engine.data.digit_sets.sources import HODA, MNIST, SPLITS, Source, Split
from engine.digest import digest
from engine.digits.sampling import balanced_sample
from engine.digits.strokes import Script, generate, settings_digest, valid_script
from engine.errors import InputError
from engine.messages import message
from engine.progress import Progress, silent

GLYPHS: dict[Script, str] = {"persian": "۰۱۲۳۴۵۶۷۸۹", "western": "0123456789"}
GENERATED_SIZES: dict[Split, int] = {"train": 20_000, "test": 5_000}
_GENERATED_SEEDS: dict[Split, int] = {"train": 1, "test": 2}


@dataclass(frozen=True)
class Dataset:
    """A set of digits with a training and a test split. One without a `source` is generated."""

    name: str
    title: str
    script: Script
    source: Source | None = None

    @property
    def generated(self) -> bool:
        return self.source is None

    @property
    def glyphs(self) -> str:
        return GLYPHS[self.script]

    @property
    def download_megabytes(self) -> float:
        return sum(file.size for file in self.source.published) / 1e6 if self.source else 0.0

    @property
    def licence(self) -> str:
        return self.source.licence if self.source else ""

    def is_present(self) -> bool:
        """Return whether it can be loaded without a download."""
        return self.source is None or not self.source.missing()

    def fingerprint(self, split: Split) -> str:
        """A digest of the split's content that costs far less than loading it."""
        one_of(split, "The split", SPLITS)
        if self.source:
            return self.source.fingerprint(split)
        return digest(settings_digest(self.script), GENERATED_SIZES[split], _GENERATED_SEEDS[split])


# A script's real set comes first: it is the default wherever it is present.
DATASETS = {
    dataset.name: dataset
    for dataset in (
        Dataset("hoda", message("Hoda"), "persian", HODA),
        Dataset("mnist", "MNIST", "western", MNIST),
        Dataset("generated-persian", message("Generated Persian"), "persian"),
        Dataset("generated-western", message("Generated Western"), "western"),
    )
}


def default_dataset(script: Script = "persian") -> str:
    """Choose a script's data set: the real one if it is present, else the generated one.

    Parameters
    ----------
    script
        "persian" or "western".

    Returns
    -------
    A key of `DATASETS`.

    Raises
    ------
    InputError
        If the script is unknown.
    """
    valid_script(script)
    return next(d.name for d in DATASETS.values() if d.script == script and d.is_present())


def valid_dataset(name: str) -> str:
    """Return `name` if it is a key of `DATASETS`, present or not, and raise `InputError` if not."""
    return one_of(name, "The data set", DATASETS)


def require_dataset(name: str) -> Dataset:
    """Look up a data set that is about to be used. An absent one is never replaced by another.

    Parameters
    ----------
    name
        A key of `DATASETS`.

    Returns
    -------
    Its description.

    Raises
    ------
    InputError
        If the data set is unknown or absent.
    """
    dataset = DATASETS[valid_dataset(name)]
    if dataset.source and not dataset.is_present():
        raise InputError(
            "{title} is not on this machine. Run 'lsqlab download {name}', or {remedy}.",
            title=dataset.title,
            name=name,
            remedy=dataset.source.by_hand(),
        )
    return dataset


def load_split(name: str, split: Split, progress: Progress = silent) -> LabelledDigits:
    """Load one split of a data set, through the cache.

    Parameters
    ----------
    name
        A key of `DATASETS`.
    split
        "train" or "test".
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Its pictures and labels. Every caller gets the same object, so leave it unchanged.

    Raises
    ------
    InputError
        If the data set is unknown or absent, the split is unknown, or a file is damaged.
    """
    dataset = require_dataset(name)

    def build(progress: Progress) -> Arrays:
        progress(0.0, message("Loading {title} digits", title=dataset.title))
        if dataset.source:
            return _to_arrays(dataset.source.read(*dataset.source.paths(split)))
        size, seed = GENERATED_SIZES[split], _GENERATED_SEEDS[split]
        return _to_arrays(generate(dataset.script, size, seed, progress))

    return _splits.get(f"{name}-{split}", dataset.fingerprint(split), build, progress)


def load_file(path: str | Path) -> LabelledDigits:
    """Read the digits of a file that belongs to no data set.

    Parameters
    ----------
    path
        A file in Hoda's .cdb format.

    Returns
    -------
    All its pictures and labels.

    Raises
    ------
    InputError
        If a file cannot be opened, is damaged, or is over a limit of bytes, digits or pixels.
    """
    return read_cdb(Path(path))


def sample_test_digits(
    source: str | Path, size: int | None, seed: int, progress: Progress = silent
) -> tuple[Ints, LabelledDigits]:
    """Draw digits to test on.

    Parameters
    ----------
    source
        A data set's name, for its test split, or the path of a .cdb file.
    size
        How many digits to test on, the same number of each; None for all.
    seed
        Decides the draw.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Their positions in the source, and the digits.

    Raises
    ------
    InputError
        If the source cannot be read, or cannot give a sample of that size.
    """
    if source in DATASETS:
        digits = load_split(str(source), "test", progress)
    elif Path(source).exists():
        digits = load_file(source)
    else:
        raise InputError(
            f"{source} is neither a file nor a data set; "
            f"test on a .cdb file or one of {', '.join(DATASETS)}."
        )
    positions = balanced_sample(digits.labels, size, seed, "The test size")
    return positions, digits.take(positions)


def _to_arrays(digits: LabelledDigits) -> Arrays:
    bitmaps = digits.bitmaps
    return {
        "pixels": bitmaps.pixels,
        "heights": bitmaps.heights,
        "widths": bitmaps.widths,
        "labels": digits.labels,
    }


def _from_arrays(arrays: Arrays) -> LabelledDigits:
    bitmaps = Bitmaps.packed(arrays["pixels"], arrays["heights"], arrays["widths"])
    return LabelledDigits(bitmaps, arrays["labels"])


_splits = ArrayCache(_from_arrays)
