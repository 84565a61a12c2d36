"""Reading a file whole, but never more of it than a limit allows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError


@dataclass(frozen=True)
class SizeLimit:
    """The most that one kind of content may take. `subject` and `remedy` word the refusal."""

    megabytes: int
    subject: str
    remedy: str

    def check(self, size: int) -> None:
        """Raise `InputError` if `size` bytes are too many."""
        if size > self.megabytes * 10**6:
            raise InputError(
                "{subject} is over the limit of {megabytes} MB; {remedy}.",
                subject=self.subject,
                megabytes=self.megabytes,
                remedy=self.remedy,
            )

    def read(self, path: str | Path) -> bytes:
        """Return the bytes of a file or pipe.

        Raises `InputError` if it cannot be opened or is too large. A file that states too large
        a size is not read at all.
        """
        path = Path(path)
        with explaining_os_errors(path), path.open("rb") as file:
            self.check(path.stat().st_size)
            # A pipe states no size. A bounded read reserves its bound, so files are spared it.
            content = file.read(-1 if path.is_file() else self.megabytes * 10**6 + 1)
        self.check(len(content))
        return content


@contextmanager
def explaining_os_errors(path: str | Path) -> Iterator[None]:
    """Turn a failure to reach `path` within the block into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            "Cannot read {path}: {cause}; check the path.", path=path, cause=error.strerror
        ) from None
