"""What calamine does not tell of a sheet, or only by reading it twice: merges and formulas."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

from engine.data.tables.description import parse_span

Merge = tuple[int, int, int]  # a column, and the first and last row of a merged cell in it

_BLOCK_BYTES = 2**20
_OVERLAP = 2**10
_MOST_MERGES = 10**6
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_FORMULA = rb'c r="([A-Z]{1,3})\d+"[^>]{0,99}><f[^<]{0,999}</f>(?:<v ?/>|<v></v>|</c>%s)'
_ROWS_SPANNED = re.compile(rb'number-rows-spanned="(?!1")')


@dataclass
class Markup:
    merges: set[Merge] = field(default_factory=set)
    uncomputed: set[int] = field(default_factory=set)  # columns with formulas that have no value


def of_xlsx(archive: zipfile.ZipFile, sheet: str | None) -> tuple[str, Markup]:
    """The name and the markup of that sheet, or of the first."""
    book = next(_blocks(archive, "xl/workbook.xml"))
    links = ElementTree.fromstring(next(_blocks(archive, "xl/_rels/workbook.xml.rels")))
    entries = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    entry = next(entry for entry in entries if sheet in (None, entry.get("name")))
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    # Some writers save 0 for every formula, and ask the spreadsheet to work them out on loading.
    formula = re.compile(_FORMULA % (rb"|<v>0</v>" if b"fullCalcOnLoad" in book else b""))
    markup = Markup()
    for block in _blocks(archive, target[1:] if target.startswith("/") else f"xl/{target}"):
        if b"f" in block:  # a quick test: among plain numbers there is none
            markup.uncomputed.update(map(_column, set(formula.findall(block))))
            if len(markup.merges) < _MOST_MERGES:
                markup.merges |= {(_column(c), int(a), int(b)) for c, a, b in _MERGE.findall(block)}
    return entry.attrib["name"], markup


def of_ods(archive: zipfile.ZipFile, sheet: str) -> Markup:
    markup = Markup()
    name, row, following, column = "", 0, 1, 1

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal name, row, following, column
        if tag == "table:table":
            name, following = attributes.get("table:name", ""), 1
        elif tag == "table:table-row":
            row, column = following, 1
            following += int(attributes.get("table:number-rows-repeated", 1))
        elif tag.endswith("table-cell") and name == sheet:
            rows = int(attributes.get("table:number-rows-spanned", 1))
            if rows > 1 and len(markup.merges) < _MOST_MERGES:
                markup.merges.add((column, row, row + rows - 1))
            column += int(attributes.get("table:number-columns-repeated", 1))

    if any(map(_ROWS_SPANNED.search, _blocks(archive, "content.xml"))):
        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        for block in _blocks(archive, "content.xml", overlap=0):
            parser.Parse(block)
    return markup


def _blocks(archive: zipfile.ZipFile, part: str, overlap: int = _OVERLAP) -> Iterator[bytes]:
    with archive.open(part) as file:
        rest = b""
        while block := file.read(_BLOCK_BYTES):
            yield rest + block
            rest = block[len(block) - overlap :]


def _column(letters: bytes) -> int:
    return parse_span(letters.decode())[0]
