"""Fetching a real data set: all of its files, verified, or none of them."""

import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from engine.checks import one_of
from engine.data.digit_sets.sources import SOURCES, PublishedFile, Source
from engine.errors import InputError
from engine.progress import Progress, silent, stage

READ_TIMEOUT_SECONDS = 15.0  # without a byte
TOTAL_TIMEOUT_SECONDS = 900.0  # for one file
_CHUNK_BYTES = 32_768


def download(name: str, progress: Progress = silent) -> Path:
    """Fetch the files of a real data set that are not there yet, and verify their checksums.

    Parameters
    ----------
    name
        A key of `SOURCES`.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The folder that holds the set.

    Raises
    ------
    InputError
        If the name is unknown, or a file cannot be fetched, verified or saved. A failed fetch
        leaves no file behind.
    """
    source = SOURCES[one_of(name, "The data set to download", SOURCES)]
    if source.missing():
        try:
            _fetch_missing(source, progress)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Could not download {name}: {_cause(error)}. Try again, or {source.by_hand()}."
            ) from error
    return source.folder


def _fetch_missing(source: Source, progress: Progress) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    files = source.missing()
    total, done = sum(file.size for file in files), 0
    source.folder.parent.mkdir(parents=True, exist_ok=True)
    # Beside its destination, so that the last step is a rename and cannot leave half a file.
    with tempfile.TemporaryDirectory(prefix=".download-", dir=source.folder.parent) as staging:
        for file in files:
            bar = _ProgressBar(file, stage(progress, done / total, (done + file.size) / total))
            bar.update(0)
            fetch = pooch.HTTPDownloader(bar, _CHUNK_BYTES, timeout=READ_TIMEOUT_SECONDS)
            pooch.retrieve(file.url, file.checksum, file.name, staging, downloader=fetch)
            done += file.size
        source.folder.mkdir(exist_ok=True)
        for file in files:
            Path(staging, file.name).replace(source.folder / file.name)


def _cause(error: Exception) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered with status {error.response.status_code}"
    if isinstance(error, requests.Timeout | TimeoutError):
        return "the server took too long"
    if isinstance(error, requests.RequestException):
        return "the connection failed or broke off"
    if isinstance(error, OSError):
        return f"the data folder cannot be written ({error.strerror}; LSQLAB_DATA names another)"
    return "what arrived is not the published file"


@dataclass
class _ProgressBar:
    """The progress bar that pooch drives. It also ends a download that would never end."""

    file: PublishedFile
    progress: Progress
    received: int = 0
    started: float = field(default_factory=time.monotonic)

    def update(self, count: int) -> None:
        self.received += count
        if time.monotonic() - self.started > TOTAL_TIMEOUT_SECONDS:
            raise TimeoutError
        self.progress(min(self.received / self.file.size, 1.0), f"Downloading {self.file.name}")

    def reset(self) -> None:
        """Part of pooch's protocol; this bar only moves forward."""

    def close(self) -> None:
        """Part of pooch's protocol."""
