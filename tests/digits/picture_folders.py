"""Made-up sets of labelled pictures, as files by name."""

import io
import zipfile

import numpy as np
from PIL import Image

from engine.digits.strokes import generate


def encoded(grey, kind="PNG"):
    file = io.BytesIO()
    Image.fromarray(np.asarray(grey, np.uint8)).save(file, kind)
    return file.getvalue()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def photograph(label, number, size=(60, 40)):
    """Smooth patches of grey. A class shares its pattern, under other light and noise."""
    rng = np.random.default_rng([label, number])
    pattern = np.random.default_rng([label, 10**6]).random((4, 6)) + 0.15 * rng.random((4, 6))
    small = Image.fromarray((pattern * rng.uniform(150, 220)).astype(np.uint8))
    return encoded(small.resize(size, Image.Resampling.BICUBIC))


def photographs(sizes):
    """`sizes` maps each class's name to its number of pictures."""
    return {
        f"{name}/{number}.png": photograph(label, number)
        for label, (name, size) in enumerate(sizes.items())
        for number in range(size)
    }


def handwriting(names, each):
    """Western digits from 2 on, in dark ink anywhere on grey paper, in folders called `names`."""
    digits, rng, files = generate("western", 10 * each, 5), np.random.default_rng(0), {}
    for digit, name in enumerate(names, start=2):
        for index in np.flatnonzero(digits.labels == digit):
            ink = np.pad(digits.bitmaps[index], rng.integers(8, 40, (2, 2)))
            files[f"{name}/{index}.png"] = encoded(rng.uniform(170, 250) - 0.6 * ink)
    return files
