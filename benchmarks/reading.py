"""Reading real uploads and simulated ones: accuracy, sureness and time."""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import written as pictures
from benchmarks.harness import Row, command, median_seconds
from engine.data.images import decode_picture
from engine.digits.datasets import DATASETS, default_dataset, load_split
from engine.digits.examples import EXAMPLES, written
from engine.digits.reading import Reader, Setup, training_sets
from tests.digits import scenes

PICTURES_A_SCENE = 8


def run():
    present = [dataset for dataset in DATASETS.values() if dataset.is_present()]
    yield from uploads()
    for dataset in present:
        if not dataset.generated:
            yield from simulated(dataset)
    yield from timings(default_dataset())
    yield from first_start()


def uploads():
    """The half that was kept aside, with the script not given."""
    generated = ("generated-persian", "generated-western")
    for datasets in dict.fromkeys((training_sets(), generated)):
        reader = Setup(datasets).reader()
        titles = " and ".join(DATASETS[name].title for name in datasets)
        for kind in pictures.KINDS:
            if files := pictures.labelled(kind, kept_aside=True):
                yield Row(f"Read {kind}, {titles}", figure=str(pictures.measure(reader, files)))


def first_start():
    with tempfile.TemporaryDirectory() as empty:
        EXAMPLES["Photo"]("persian").image.save(path := Path(empty) / "photo.png")
        seconds, megabytes, _ = command("read", path, LSQLAB_CACHE=empty, NUMBA_CACHE_DIR=empty)
    yield Row("Read on a new machine", "command line", seconds, figure=f"peak {megabytes:.0f} MB")


def simulated(dataset):
    """Test digits in every scene, with a seed that was not used in development."""
    reader, digits = Reader.load(dataset.name), load_split(dataset.name, "test")
    rng = np.random.default_rng(2027)

    def read(image):
        return reader.read(decode_picture(scenes.saved(image))).without_pictures()

    for kind, kinds_of_scene, length in (("digits", scenes.SINGLES, 1), ("rows", scenes.ROWS, 4)):
        readings, truths = [], []
        for scene in kinds_of_scene * PICTURES_A_SCENE:
            chosen = digits.take(rng.integers(len(digits), size=length))
            dots = (chosen.labels == 0) & (dataset.script == "persian")
            bitmaps = [chosen.bitmaps[index] for index in range(length)]
            readings.append(read(scene(rng, bitmaps, dots) if length > 1 else scene(rng, *bitmaps)))
            truths.append("".join(map(str, chosen.labels)))
        yield Row(
            f"Read simulated {kind}, {dataset.title}", figure=str(pictures.Tally(readings, truths))
        )
    for scene, verdict in ((scenes.blank, "no ink"), (scenes.scribble, "not sure")):
        share = np.mean([read(scene(rng)).verdict == verdict for _ in range(100)])
        yield Row(f"Read a {scene.__name__}, {dataset.title}", figure=f"{share:.1%} {verdict}")


def timings(name):
    reader, rng = Reader.load(), np.random.default_rng(0)
    bitmap = load_split(name, "test").bitmaps[0]
    strokes = [stroke.tolist() for stroke in written("3", "persian")]
    yield Row("Read the pad", seconds=median_seconds(lambda: reader.read_strokes(strokes), 21))

    small = scenes.saved(scenes.ruled(rng, bitmap))
    large = scenes.saved(scenes.far_away(rng, bitmap).resize((8000, 6000)))
    yield Row(
        "Read a small photo", seconds=median_seconds(lambda: reader.read(decode_picture(small)))
    )
    yield Row(
        "Read a 48-megapixel JPEG",
        seconds=median_seconds(lambda: reader.read(decode_picture(large))),
        peer="Pillow, decoding alone",
        peer_seconds=median_seconds(lambda: Image.open(io.BytesIO(large)).load()),
    )
    with tempfile.TemporaryDirectory() as folder:
        for feature, data in (("a small photo", small), ("a 48-megapixel JPEG", large)):
            (path := Path(folder) / "photo.jpg").write_bytes(data)
            seconds, megabytes, _ = command("read", path)
            yield Row(f"Read {feature}", "command line", seconds, figure=f"peak {megabytes:.0f} MB")
