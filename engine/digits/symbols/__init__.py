"""The symbol model: the best model's method, taught whole rows of numbers in either script."""

from engine.data.cache import ArrayCache, Arrays
from engine.digest import digest
from engine.digits.best.settings import SETTINGS as BEST
from engine.digits.datasets import load_split, require_dataset
from engine.digits.strokes import settings_digest
from engine.digits.symbols.model import SCRIPTS, Correction, SymbolModel
from engine.digits.symbols.settings import SETTINGS
from engine.digits.symbols.training import train_symbols
from engine.progress import Progress, silent, stage

__all__ = ["SCRIPTS", "Correction", "SymbolModel", "load_symbols", "train_symbols"]

_models = ArrayCache(SymbolModel.from_arrays)


def load_symbols(names: tuple[str, ...], progress: Progress = silent) -> SymbolModel:
    """Get the symbol model of two data sets: trained once, then cached.

    Parameters
    ----------
    names
        A key of `DATASETS` for each of `SCRIPTS`.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The model. Every caller gets the same object, so leave it unchanged.

    Raises
    ------
    InputError
        If a data set is unknown or absent.
    """
    real = [dataset for dataset in map(require_dataset, names) if not dataset.generated]

    def build(progress: Progress) -> Arrays:
        digits = {d.script: load_split(d.name, "train", stage(progress, 0, 0.05)) for d in real}
        return train_symbols(digits, progress=stage(progress, 0.05, 1)).to_arrays()

    data = [dataset.fingerprint("train") for dataset in real]
    key = digest(SETTINGS, BEST, data, [settings_digest(script) for script in SCRIPTS])
    return _models.get("-".join(("symbols", *names)), key, build, progress)
