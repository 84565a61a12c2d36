"""A text file's encoding and separator."""

import codecs
import io
import re

import chardet

from engine.data.tables.description import ENCODINGS, SEPARATORS
from engine.data.tables.limits import FILE_LIMIT
from engine.data.tables.values.spelling import is_number
from engine.errors import InputError
from engine.messages import message

_DETECTED = (*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be")
_OTHER_FORMATS = {
    rb"\$FL[23]": message("an SPSS data file"),
    rb"(?s).{0,500}SPSS PORT FILE": message("an SPSS portable file"),
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": message("a Stata data file"),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": message("a SAS data file"),
    rb"PAR1[\x00-\x1f]": message("a Parquet file"),
    rb"%PDF-": message("a PDF document"),
    rb"\x1f\x8b": message("compressed"),
}
_BINARY = re.compile(rb"[\x01-\x08\x0e-\x19]")
_SAMPLE_LINES = 40
_SAMPLE_COLUMNS = 2_000
_BLOCK_BYTES = 2**22


def to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it had."""
    for mark, what in _OTHER_FORMATS.items():
        if re.match(mark, content):
            raise InputError("The file is {what}; save the table as CSV or XLSX.", what=what)
    if encoding is None:
        guess = chardet.detect(content, max_bytes=_BLOCK_BYTES, include_encodings=_DETECTED)
        encoding = codecs.lookup(guess["encoding"] or "ascii").name.replace("ascii", "utf-8")
    content = _transcoded(content, encoding)
    if encoding == "cp932":  # its yen sign has the place of the backslash
        content = re.sub(rb"\\(?=\d)", "¥".encode(), content)
    if len(_BINARY.findall(content, 0, 1000)) > 5:
        raise InputError("The file is not a table; save it as CSV, TSV, text or XLSX.")
    return content, encoding


def _transcoded(content: bytes, encoding: str) -> bytes:
    """In blocks, since Python's text can take four times the room."""
    if encoding == "utf-8" and content.isascii():
        return content
    blocks = (content[i : i + _BLOCK_BYTES] for i in range(0, len(content), _BLOCK_BYTES))
    decoded = io.BytesIO()
    try:
        for block in codecs.iterdecode(blocks, encoding, "replace"):
            decoded.write(block.encode())
            FILE_LIMIT.check(decoded.tell())
    except UnicodeError:
        raise InputError(
            "The file is not in {encoding}; choose another encoding.", encoding=encoding
        ) from None
    return decoded.getvalue()


def find_separator(lines: list[str]) -> str:
    """The separator in the first lines of a file; a space stands for any run of blanks."""
    lines = [line[:_SAMPLE_COLUMNS].replace("\0", "").strip(" \r\n") for line in lines]
    lines = [line for line in lines if line and not line.startswith("# ")] or lines
    if 2 * sum(map(_has_blanks_and_tabs, lines)) > len(lines):
        return " "
    lines = [_with_simple_numbers(line) for line in lines[-_SAMPLE_LINES:]]
    # Names, times and units hold spaces too, so a space separates only where nothing else does.
    usual = [s for s in SEPARATORS if 2 * sum(s in line for line in lines) > len(lines)]
    candidates = [separator for separator in usual if separator != " "] or usual or [","]
    if len(candidates) > 1:
        import clevercsv  # slow to load, and most files leave it nothing to decide

        dialect = clevercsv.Detector().detect("\n".join(lines), candidates, method="consistency")
        if dialect and dialect.delimiter:
            return dialect.delimiter
    return candidates[0]


def _has_blanks_and_tabs(line: str) -> bool:
    """Whether numbers stand apart by blanks, in a line that also has tabs."""
    cells = [cell.split() for cell in line.split("\t") if " " in cell and not is_number(cell)]
    return "\t" in line and any(len(words) > 1 and all(map(is_number, words)) for words in cells)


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
