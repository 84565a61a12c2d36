"""The best model: non-negative edge features, NMF, and a least-squares read-out."""

from engine.data.cache import ArrayCache, Arrays
from engine.digest import digest
from engine.digits.best.features import model_inputs
from engine.digits.best.model import BestModel
from engine.digits.best.settings import SETTINGS
from engine.digits.best.training import TRAINING_MEGABYTES, train_best
from engine.digits.datasets import load_split, require_dataset
from engine.digits.strokes import settings_digest
from engine.progress import Progress, silent, stage

__all__ = ["TRAINING_MEGABYTES", "BestModel", "load_best", "model_inputs", "train_best"]

_models = ArrayCache(BestModel.from_arrays)


def load_best(name: str, progress: Progress = silent) -> BestModel:
    """Get the best model of a data set's whole training split: trained once, then cached.

    Parameters
    ----------
    name
        A key of `DATASETS`.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The model. Every caller gets the same object, so leave it unchanged.

    Raises
    ------
    InputError
        If the data set is unknown or absent.
    """
    dataset = require_dataset(name)

    def build(progress: Progress) -> Arrays:
        digits = load_split(name, "train", stage(progress, 0, 0.05))
        return train_best(digits, dataset.script, progress=stage(progress, 0.05, 1)).to_arrays()

    key = digest(SETTINGS, dataset.fingerprint("train"), settings_digest(dataset.script))
    return _models.get(f"best-{name}", key, build, progress)
