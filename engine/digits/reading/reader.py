"""The reader: it finds the rows of ink, reads them in each script, and judges the answer."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from engine.arrays import Bytes
from engine.data.images import Picture
from engine.digits.datasets import default_dataset, require_dataset
from engine.digits.reading.ink.marks import MOST_MARKS, Extent, Mark
from engine.digits.reading.ink.pad import Strokes, draw_strokes, find_drawing
from engine.digits.reading.ink.search import Found, find_writing
from engine.digits.reading.line import Line, part_numbers, read_line, without_full_stops
from engine.digits.reading.result import MIN_SCORE, Box, Reading
from engine.digits.strokes import Script, valid_script
from engine.digits.symbols import SCRIPTS, Correction, SymbolModel, load_symbols
from engine.messages import message
from engine.progress import Progress, silent

MIN_SCRIPT_ODDS = 3.0  # as a logarithm; with less, both scripts' readings are given
_PERSIAN_PRIOR = 1.0, -2.0  # which of two such readings comes first: for one digit, and for more
_NUMBER_GAPS = 1.1, 0.75  # in digit heights: in one row, and on a page, where columns are expected
_ROOM_FOR_A_POINT = 0.5  # likewise
_FEW_MARKS = 64
_STROKE = 6  # pen widths; rows of nothing longer are a dotted box or specks
_NO_NUMBER = message("it looks like no number")
_PREVIEW_SIDE = 640

Lines = list[dict[Script, Line]]


def training_sets(dataset: str | None = None) -> tuple[str, ...]:
    """Name a data set for each of `SCRIPTS`: `dataset` for its own, and else the default."""
    own = {require_dataset(dataset).script: dataset} if dataset else {}
    return tuple(own.get(script) or default_dataset(script) for script in SCRIPTS)


@dataclass(frozen=True)
class Reader:
    """Reads in the given `script`, or with None in whichever fits the whole picture better."""

    model: SymbolModel
    script: Script | None = None

    def __post_init__(self) -> None:
        if self.script is not None:
            valid_script(self.script)

    @classmethod
    def load(cls, dataset: str | None = None, progress: Progress = silent) -> "Reader":
        """Make a reader. Its model is trained first if it is not cached.

        Parameters
        ----------
        dataset
            A key of `DATASETS`, to read that script only. Without it either script is read, with
            what Hoda and MNIST teach where they are present.
        progress
            Called with the share done and a few words. Raising from it stops the work.

        Returns
        -------
        The reader.

        Raises
        ------
        InputError
            If the data set is unknown or absent.
        """
        script = None if dataset is None else require_dataset(dataset).script
        return cls(load_symbols(training_sets(dataset), progress), script)

    def corrected(self, corrections: tuple[Correction, ...]) -> "Reader":
        """Return a reader that has also learned `corrections`. This one is unchanged."""
        return replace(self, model=self.model.corrected(corrections))

    def read(self, picture: Picture) -> Reading:
        """Read the numbers in a picture.

        Parameters
        ----------
        picture
            From `load_picture` or `decode_picture`.

        Returns
        -------
        The numbers of each row, their symbols' boxes, and whether the answer is sure.
        """
        return self._read(picture, find_writing(picture.image))

    def read_strokes(self, strokes: Strokes) -> Reading:
        """Read the numbers drawn on a pad.

        Parameters
        ----------
        strokes
            Each a run of (x, y) points on a pad of `PAD_WIDTH` × `PAD_HEIGHT`, with y downward.

        Returns
        -------
        The numbers of each row, their symbols' boxes, and whether the answer is sure.

        Raises
        ------
        InputError
            If a stroke is not finite (x, y) points, or there are too many points.
        """
        drawing = draw_strokes(strokes)
        return self._read(Picture(drawing), find_drawing(drawing))

    def _read(self, picture: Picture, found: Found) -> Reading:
        image, layout = picture.image, found.layout
        size = round(image.width * picture.reduction), round(image.height * picture.reduction)

        def place(extent: Extent) -> Box:
            edges = (np.array(found.place(extent)) * picture.reduction).round().clip(0, size * 2)
            left, top, right, bottom = map(int, edges)
            return left, top, right, bottom

        ink = 255 * found.depth / (found.depth.max() if layout.rows else 1)
        blank = Reading(
            (), (), None, "", size, _small(image), _small(Image.fromarray(ink.astype(np.uint8)))
        )
        unread_pages = (
            message("only the first of the file's {pages} pages was read", pages=picture.pages)
            if picture.pages > 1
            else ""
        )
        if not layout.rows:
            return replace(blank, doubt=unread_pages)

        scripts = SCRIPTS if self.script is None else (self.script,)
        lines = [read_line(row, self.model, scripts, place, found.is_drawn) for row in layout.rows]
        outside = layout.outside
        if (len(lines) > 1 or outside) and len(layout.marks) <= _FEW_MARKS:
            # The strokes of one broken digit may lie above one another, as rows do.
            whole = read_line([*layout.marks, *outside], self.model, scripts, place, found.is_drawn)
            together, apart = _quality([whole]), _quality(lines)
            has_strokes = any(mark.length > _STROKE * mark.pen for mark in layout.marks)
            if together > max(apart * has_strokes, MIN_SCORE):
                lines, outside = [whole], ()
            elif apart < MIN_SCORE or not has_strokes:
                box = place(Mark.joined([*layout.marks, *outside]).extent)
                return replace(blank, doubt=_NO_NUMBER, unread=(box,))
        doubts = (
            unread_pages,
            message("only {most:,} marks were read", most=MOST_MARKS) if found.is_cut_short else "",
            message("writing outside the rows was left out")
            if any(_may_be_writing(m, found) for m in outside)
            else "",
        )
        unread = tuple(place(mark.extent) for mark in (*outside, *layout.lines))
        blank = replace(blank, doubt=next(filter(None, doubts), ""), unread=unread)

        evidence = {script: sum(line[script].evidence for line in lines) for script in scripts}
        first, *rest = sorted(scripts, key=lambda script: -evidence[script])
        reading = _in_script(blank, lines, first)
        if rest and reading.numbers and evidence[first] - evidence[rest[0]] < MIN_SCRIPT_ODDS:
            other = _in_script(blank, lines, rest[0])
            if other.numbers and other.text != reading.text:
                odds = (
                    evidence["persian"]
                    - evidence["western"]
                    + _PERSIAN_PRIOR[len(reading.digits) > 1]
                )
                if (odds > 0) != (first == "persian"):
                    reading, other = other, reading
                return replace(
                    reading, alternative=other, doubt=message("it can be read in either script")
                )
        if reading.sure and found.scale < 1 and _has_room_for_a_point(reading):
            return replace(
                reading, doubt=message("the picture is small, and a decimal mark may have faded")
            )
        return reading


def _in_script(blank: Reading, lines: Lines, script: Script) -> Reading:
    read = [line[script].symbols for line in lines]
    rows = [part_numbers(without_full_stops(row), _NUMBER_GAPS[len(read) > 1]) for row in read]
    numbers = tuple(filter(None, rows))
    symbols = tuple(symbol for row in read for symbol in row)
    doubts = [blank.doubt, *(number.doubt for row in numbers for number in row)]
    doubts += [symbol.doubt for symbol in symbols]
    return replace(
        blank,
        numbers=numbers,
        symbols=symbols,
        script=script if numbers else None,
        doubt=next(filter(None, doubts), "") if numbers else _NO_NUMBER,
    )


def _has_room_for_a_point(reading: Reading) -> bool:
    if len(reading.digits) < 2 or "." in reading.text:
        return False
    left, top, right, bottom = np.array([digit.box for digit in reading.digits]).T
    return bool((left[1:] - right[:-1]).max() > _ROOM_FOR_A_POINT * np.median(bottom - top))


def _quality(lines: Lines) -> float:
    return max(float(np.mean([line[script].quality for line in lines])) for script in lines[0])


def _may_be_writing(mark: Mark, found: Found) -> bool:
    return found.is_drawn or min(mark.width, mark.height) > 0.15 * found.layout.height


def _small(image: Image.Image) -> Bytes:
    return np.asarray(image.reduce(-(-max(image.size) // _PREVIEW_SIDE)))
