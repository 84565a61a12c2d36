"""A text file's encoding and separator."""

import codecs
import io
import re

import chardet

from engine.data.tables.limits import FILE_LIMIT
from engine.data.tables.spelling import is_number
from engine.errors import InputError

SEPARATORS = (";", "\t", "؛", "،", ",", "|", " ")  # the less likely within a cell, the earlier
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1256", "cp1251", "cp1250", "cp932", "gb18030"),
)
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*")
_BINARY = re.compile(rb"[\x01-\x08\x0e-\x19]")
_SAMPLE_BYTES = 2**16
_SAMPLE_LINES = 40
_SAMPLE_COLUMNS = 2_000
_DECODED_BYTES = 2**22


def to_utf8(content: bytes) -> bytes:
    """The text as UTF-8 with no byte-order mark."""
    encoding = chardet.detect(_telling_part(content), include_encodings=_ENCODINGS)["encoding"]
    if encoding and not (encoding == "utf-8" and content.isascii()):
        pieces = (content[i : i + _DECODED_BYTES] for i in range(0, len(content), _DECODED_BYTES))
        decoded = io.BytesIO()
        for piece in codecs.iterdecode(pieces, encoding, "replace"):
            decoded.write(piece.encode())
            FILE_LIMIT.check(decoded.tell())
        content = decoded.getvalue()
    if not encoding or len(_BINARY.findall(content, 0, 1000)) > 5:
        raise InputError("The file is not a table; save it as CSV, TSV, text or XLSX.")
    return content


def _telling_part(content: bytes) -> bytes:
    """The words outside ASCII: a table's digits would drown them. UTF-16 has no such words."""
    if content.count(0, 0, 64) > 2 or content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content[:_SAMPLE_BYTES]
    if not (first := None if content.isascii() else _NOT_ASCII.search(content)):
        return b""
    start = max(first.start() - 20, 0)
    return b" ".join(_FOREIGN_WORD.findall(content, start, start + _SAMPLE_BYTES))


def find_separator(lines: list[str]) -> str:
    """The separator in the first lines of a file; a space stands for any run of blanks."""
    lines = [line[:_SAMPLE_COLUMNS].replace("\0", "").strip(" \r\n") for line in lines]
    lines = [_with_simple_numbers(line) for line in [*filter(None, lines)][-_SAMPLE_LINES:]]
    # Names, times and units hold spaces too, so a space separates only where nothing else does.
    usual = [s for s in SEPARATORS if 2 * sum(s in line for line in lines) > len(lines)]
    candidates = [separator for separator in usual if separator != " "] or usual or [","]
    if len(candidates) > 1:
        import clevercsv  # slow to load, and most files leave it nothing to decide

        dialect = clevercsv.Detector().detect("\n".join(lines), candidates, method="consistency")
        if dialect and dialect.delimiter:
            return dialect.delimiter
    return candidates[0]


def _with_simple_numbers(line: str) -> str:
    """The detector would cut a row of numbers such as 1.200,5 € at their commas or spaces."""
    best, best_share = line, 0.0
    for separator in SEPARATORS:
        cells = ["0" if is_number(cell) else cell for cell in line.split(separator)]
        filled = [cell for cell in cells if cell]
        share = filled.count("0") / len(filled) if len(filled) > 1 else 0
        if share > best_share and share >= 0.5:
            best, best_share = separator.join(cells), share
    return best
