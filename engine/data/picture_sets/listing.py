"""The files of a ZIP or a folder, held to the limits before any of them is read."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from engine.data.files import SizeLimit, explaining_os_errors
from engine.errors import InputError
from engine.messages import message

MAX_FILES = 20_000
MAX_UNPACKED_MEGABYTES = 1000
# A Mac adds a hidden file for each real one, and folders are entries too.
_MAX_ENTRIES = 4 * MAX_FILES
_TOO_MANY = message("There are more than {limit:,} files; use fewer pictures.", limit=MAX_FILES)
_UNPACKED = SizeLimit(
    MAX_UNPACKED_MEGABYTES, message("The unpacked size"), message("use fewer or smaller pictures")
)
_PACKED = SizeLimit(
    MAX_UNPACKED_MEGABYTES, message("The ZIP"), message("use fewer or smaller pictures")
)
_ENTRY_SIGNATURE = b"PK\x01\x02"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@dataclass(frozen=True)
class File:
    """A file's folders and name, its size in bytes, and the way to its content."""

    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes]

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def hidden(self) -> bool:
        return any(part.startswith(".") or part == "__MACOSX" for part in self.parts)


def list_files(source: bytes | str | Path) -> list[File]:
    """List the files of a ZIP's bytes, a ZIP or a folder, with "2" before "10".

    Raises `InputError` if the source cannot be read, or its visible files are over a limit.
    """
    if isinstance(source, bytes):
        files = _at_most(_in_zip(source))
    else:
        with explaining_os_errors(path := Path(source)):
            files = _at_most(_in_folder(path) if path.is_dir() else _in_zip(_PACKED.read(path)))
    sizes = [file.size for file in files if not file.hidden]
    if len(sizes) > MAX_FILES:
        raise InputError(_TOO_MANY)
    _UNPACKED.check(sum(sizes))
    return sorted(files, key=lambda file: [natural_order(part) for part in file.parts])


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """Return a sort key that compares runs of digits as numbers, and ignores case."""
    pieces = re.split(r"(\d+)", name.casefold())
    numbers = [piece.lstrip("0") for piece in pieces]
    return [(len(numbers[i]), numbers[i]) if i % 2 else (0, p) for i, p in enumerate(pieces)], name


def _at_most(found: Iterator[File]) -> list[File]:
    files = list(islice(found, _MAX_ENTRIES + 1))
    if len(files) > _MAX_ENTRIES:
        raise InputError(_TOO_MANY)
    return files


def _in_folder(folder: Path) -> Iterator[File]:
    def refuse(error: OSError) -> None:  # or a class would go missing without a word
        raise InputError(f"Cannot read {error.filename}: {error.strerror}; check its permissions.")

    seen = set()
    for inside, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        seen.add(os.path.realpath(inside))
        folders[:] = [f for f in folders if os.path.realpath(Path(inside, f)) not in seen]
        for path in (Path(inside, name) for name in names):
            if path.is_file():
                parts = _parts(path.relative_to(folder).as_posix())
                yield File(parts, path.stat().st_size, path.read_bytes)


def _in_zip(data: bytes) -> Iterator[File]:
    if data.count(_ENTRY_SIGNATURE) > _MAX_ENTRIES:  # listing millions would take many seconds
        raise InputError(_TOO_MANY)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("The file is not a ZIP, or is damaged; pack the pictures again.") from None
    for entry in archive.infolist():
        name = _entry_name(entry)
        if name.endswith("/") or not _parts(name):
            continue
        if entry.flag_bits & _ENCRYPTED:
            raise InputError("The ZIP has a password; pack the pictures again without one.")
        # Python unpacks the other methods whole, whatever size they declare.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The ZIP uses a rare compression; pack it again with Deflate.")
        yield File(_parts(name), entry.file_size, partial(_unpack, archive, entry))


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # a Mac writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _parts(name: str) -> tuple[str, ...]:
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return tuple(part for part in name.split("/") if part not in ("", ".", ".."))


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as file:
        return file.read(entry.file_size)  # no more than it declares
