"""The published files of each real data set: where they come from and where they are stored."""

import os.path
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from engine.checks import one_of
from engine.data.digit_sets.bitmaps import LabelledDigits
from engine.data.digit_sets.hoda import read_cdb, read_mat
from engine.data.digit_sets.mnist import read_idx
from engine.data.digit_sets.validation import FILE_LIMIT
from engine.data.folders import data_folder
from engine.digest import digest
from engine.messages import message

Split = Literal["train", "test"]
SPLITS: tuple[Split, ...] = ("train", "test")


@dataclass(frozen=True)
class PublishedFile:
    """The checksum guards a download only; a file put in place by hand just has to parse."""

    name: str
    url: str
    checksum: str
    size: int
    other_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """A real data set: its published files by split, their licence, and their reader."""

    name: str
    licence: str
    files: Mapping[Split, tuple[PublishedFile, ...]]
    read: Callable[..., LabelledDigits]  # takes the paths of one split

    @property
    def folder(self) -> Path:
        return data_folder() / self.name

    @property
    def published(self) -> list[PublishedFile]:
        return [file for files in self.files.values() for file in files]

    def find(self, file: PublishedFile) -> Path | None:
        # Unlike Path.is_file, os.path.isfile answers False in a folder that is closed to us.
        """Return the path of `file` under any of its names, or None if it is absent."""
        paths = (self.folder / name for name in (file.name, *file.other_names))
        return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113

    def missing(self) -> list[PublishedFile]:
        """Return the published files that are not in the folder."""
        return [file for file in self.published if self.find(file) is None]

    def paths(self, split: Split) -> list[Path]:
        """Return where the files of `split` are or belong. An unknown split is an `InputError`."""
        files = self.files[one_of(split, "The split", SPLITS)]
        return [self.find(file) or self.folder / file.name for file in files]

    def fingerprint(self, split: Split) -> str:
        """A digest of the split's content, which is read again only when a file has changed."""
        stats = ((path, path.stat()) for path in self.paths(split))
        return digest(
            [_file_digest(path, (s.st_size, s.st_mtime_ns, s.st_ino)) for path, s in stats]
        )

    def by_hand(self) -> str:
        """The remedy for an absent set that needs no network."""
        return message(
            "put {files} in {folder}",
            files=", ".join(repr(file.name) for file in self.missing()),
            folder=self.folder,
        )


@lru_cache(maxsize=32)
def _file_digest(path: Path, version: tuple[int, ...]) -> str:
    return digest(FILE_LIMIT.read(path))


def _read_hoda(path: Path) -> LabelledDigits:
    return read_mat(path) if path.suffix == ".mat" else read_cdb(path)


def _mnist_file(stem: str, md5: str, size: int) -> PublishedFile:
    url = f"https://ossci-datasets.s3.amazonaws.com/mnist/{stem}.gz"
    unpacked = (stem, stem.replace("-idx", ".idx"))
    return PublishedFile(f"{stem}.gz", url, f"md5:{md5}", size, unpacked)


_HODA_TRAIN = PublishedFile(
    "Data_hoda_full.mat",
    "https://raw.githubusercontent.com/Alireza-Akhavan/class.vision/"
    "8a6f44e05976d20d7b9fd9718feeb7fd0760da0c/dataset/Data_hoda_full.mat",
    "sha256:39629eb751892b39fc5d1e987b472d441e4dffcbe8218931b73f466d8b2f3ce2",
    3_989_009,
    other_names=("Train 60000.cdb",),
)
_HODA_TEST = PublishedFile(
    "Test 20000.cdb",
    "https://raw.githubusercontent.com/amir-saniyan/HodaDatasetReader/"
    "728dd5465fcf38c3c82a1d3fda721da30b2e70ed/DigitDB/Test%2020000.cdb",
    "sha256:f947c38071c886677ec212fe5000863fafae0b4ed349d97d51c33abe3c8e2b07",
    2_184_440,
)
HODA = Source(
    "hoda",
    message("free for research and non-commercial use only"),
    {"train": (_HODA_TRAIN,), "test": (_HODA_TEST,)},
    _read_hoda,
)
MNIST = Source(
    "mnist",
    message("no licence comes with the files; credit Y. LeCun, C. Cortes and C. Burges"),
    {
        "train": (
            _mnist_file("train-images-idx3-ubyte", "f68b3c2dcbeaaa9fbdd348bbdeb94873", 9_912_422),
            _mnist_file("train-labels-idx1-ubyte", "d53e105ee54ea40749a09fcbcd1e9432", 28_881),
        ),
        "test": (
            _mnist_file("t10k-images-idx3-ubyte", "9fb629c4189551a2d022fa330f9573f3", 1_648_877),
            _mnist_file("t10k-labels-idx1-ubyte", "ec29112dd5afa0611ce80d1b7f02629c", 4_542),
        ),
    },
    read_idx,
)
SOURCES = {source.name: source for source in (HODA, MNIST)}
