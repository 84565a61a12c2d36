"""Fetching a real data set: all of its files, verified, or none of them."""

import hashlib
import shutil
import time
import uuid
from http import HTTPStatus
from pathlib import Path

from engine.checks import one_of
from engine.data.digit_sets.sources import SOURCES, PublishedFile, Source
from engine.errors import InputError
from engine.messages import joined, message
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
                "Could not download {name}. {cause} You can also fetch the files by hand and put "
                "them in {folder}: {addresses}",
                name=name,
                cause=_cause(error),
                folder=str(source.folder),
                addresses=joined(file.url for file in source.missing()),
            ) from error
    return source.folder


def _fetch_missing(source: Source, progress: Progress) -> None:
    files = source.missing()
    total, done = sum(file.size for file in files), 0
    # Beside its destination, so that the last step is a rename and cannot leave half a file.
    # What `tempfile` makes is private to its owner, and would stay so after the rename.
    staging = source.folder.with_name(f".download-{uuid.uuid4().hex}")
    staging.mkdir(parents=True)
    try:
        for file in files:
            content = _fetch(file, stage(progress, done / total, (done + file.size) / total))
            (staging / file.name).write_bytes(content)
            done += file.size
        source.folder.mkdir(exist_ok=True)
        for file in files:
            (staging / file.name).replace(source.folder / file.name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _fetch(file: PublishedFile, progress: Progress) -> bytearray:
    import requests

    doing = message("Downloading {name}", name=file.name)
    content, deadline = bytearray(), time.monotonic() + TOTAL_TIMEOUT_SECONDS
    progress(0.0, doing)
    with requests.get(file.url, stream=True, timeout=READ_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        for chunk in response.iter_content(_CHUNK_BYTES):
            content += chunk
            if len(content) > 2 * file.size:  # it cannot be the file, and might never end
                break
            if time.monotonic() > deadline:
                raise TimeoutError
            progress(min(len(content) / file.size, 1.0), doing)
    algorithm, expected = file.checksum.split(":")
    if hashlib.new(algorithm, content, usedforsecurity=False).hexdigest() != expected:
        raise ValueError(f"{file.name} has another checksum")
    return content


def _cause(error: Exception) -> str:
    """What went wrong and what helps. Never the error's text: it may hold a proxy's password."""
    from requests import exceptions as failures

    status = getattr(getattr(error, "response", None), "status_code", None)
    # The published addresses are sound, so one that requests cannot use is the proxy's.
    bad_proxy = failures.ProxyError | failures.InvalidURL | failures.InvalidSchema
    if isinstance(error, bad_proxy) or status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return message(
            "The proxy could not be reached or refused the request; check HTTPS_PROXY or the "
            "system's proxy settings."
        )
    if isinstance(error, failures.SSLError):
        if "CERTIFICATE_VERIFY_FAILED" not in str(error):
            return message("No secure connection could be made; the network may block the site.")
        return message(
            "The server's certificate is not trusted; check this computer's date, or, if your "
            "network inspects HTTPS, set REQUESTS_CA_BUNDLE to its certificate file."
        )
    if status:
        return message("The server answered with status {status}; try again.", status=status)
    if isinstance(error, failures.Timeout | TimeoutError):
        return message("The server took too long; try again.")
    if isinstance(error, failures.RequestException):
        return message("The connection failed or broke off; try again.")
    if not isinstance(error, OSError):
        return message("What arrived is not the published file; try again.")
    if error.errno is None:  # requests' own, raised before it connects
        return message(
            "The certificate file is missing; check REQUESTS_CA_BUNDLE and CURL_CA_BUNDLE."
        )
    return message(
        "The data folder cannot be written ({reason}); set LSQLAB_DATA to another.",
        reason=error.strerror,
    )
