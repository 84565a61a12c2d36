import io

import numpy as np
import pytest
from PIL import Image

from benchmarks import written as pictures
from engine import InputError
from engine.data.images import Picture, decode_picture
from engine.digits.examples import EXAMPLES, TABLE, read_example, written
from engine.digits.paper import train_paper
from engine.digits.reading import (
    Correction,
    Reader,
    Setup,
    ask_bases,
    explain,
    grid,
    named_by_bases,
    paper_recipe,
    read_file,
    read_strokes,
    table_csv,
)
from engine.digits.reading.ink.pad import MOST_POINTS, draw_strokes
from engine.digits.strokes.style import Style
from tests.digits import scenes


@pytest.fixture(scope="module", params=["persian", "western"])
def dataset(request):
    return f"generated-{request.param}"


@pytest.fixture
def reader(dataset):
    return Reader.load(dataset)


def read(reader, image):
    return reader.read(decode_picture(scenes.saved(image)))


def neat(digit, script):
    """A bitmap of the writing guide's form, which leaves the model no excuse."""
    return 255 - np.asarray(draw_strokes(written(str(digit), script, 100)))


@pytest.mark.parametrize("scene", scenes.SINGLES)
def test_single_digits(reader, scene):
    rng = np.random.default_rng(0)
    digits = rng.permutation(np.arange(1, 10))[: 2 if scene is scenes.far_away else 5]
    texts = [read(reader, scene(rng, neat(digit, reader.script))).text for digit in digits]
    assert texts == list(map(str, digits))


@pytest.mark.parametrize("scene", scenes.ROWS)
def test_rows_are_read_left_to_right(reader, scene):
    rng = np.random.default_rng(0)
    for text in ("2025", "1700", "98346"):
        dots = np.array([digit == "0" and reader.script == "persian" for digit in text])
        reading = read(reader, scene(rng, [neat(digit, reader.script) for digit in text], dots))
        assert reading.text == text
        lefts = [digit.box[0] for digit in reading.digits]
        assert lefts == sorted(lefts)


def test_touching_digits_are_parted(reader):
    text = "555" if reader.script == "persian" else "000"
    (stroke,) = written(text[0], reader.script, 120)
    step = np.array([np.ptp(stroke[:, 0]) + 4, 0])
    reading = reader.read_strokes([stroke - step, stroke, stroke + step])
    assert reading.text == text


def test_a_small_digit_in_the_corner_of_48_megapixels(reader):
    photo = Image.new("L", (8000, 6000), 225)
    photo.paste(
        30, (7880, 5870), scenes.image_of(255 * scenes.enlarged(neat(4, reader.script), 80))
    )
    reading = reader.read(decode_picture(scenes.saved(photo, "JPEG")))
    assert (reading.text, reading.sure, reading.size) == ("4", True, (8000, 6000))
    assert reading.digits[0].box[:2] == pytest.approx((7880, 5870), abs=6)


def test_blanks_have_no_ink(reader):
    rng = np.random.default_rng(0)
    readings = [read(reader, scenes.blank(rng)) for _ in range(30)]
    assert sum(reading.verdict == "no ink" for reading in readings) >= 28
    assert not any(reading.sure for reading in readings)


def test_scribbles_are_not_sure(reader):
    rng = np.random.default_rng(0)
    readings = [read(reader, scenes.scribble(rng)) for _ in range(30)]
    assert sum(reading.verdict == "not sure" for reading in readings) >= 29
    assert sum(not reading.text for reading in readings) >= 24


@pytest.mark.parametrize("text", [*"0123456789", "10", "205", "111", "3000", "9.8", "-2.5"])
def test_the_pad(reader, text):
    reading = reader.read_strokes(written(text, reader.script, 150 if len(text) < 3 else 90))
    assert (reading.text, reading.verdict) == (text, "sure")


@pytest.mark.parametrize("extra", [[[20, 280]], [[400, 10], [440, 12]]], ids=["dot", "dash"])
def test_a_stroke_that_is_left_out_raises_a_doubt(reader, extra):
    reading = reader.read_strokes([*written("5", reader.script, 100), extra])
    assert (reading.text, reading.sure, len(reading.left_out)) == ("5", False, 1)


@pytest.mark.parametrize("script", ["persian", "western"])
@pytest.mark.parametrize("text", [*"0123456789", "47", "-8.25"])
def test_either_script_is_right_or_offers_both(script, text):
    reading = Reader.load().read_strokes(written(text, script, 150 if len(text) < 3 else 80))
    if reading.alternative:
        assert not reading.sure
        assert text in (reading.text, reading.alternative.text)
    else:
        assert reading.text == text


def test_a_plain_western_seven():
    reading = Reader.load().read_strokes(written("7", "western"))
    assert (reading.text, reading.script) == ("7", "western")


def test_a_persian_slash_is_a_decimal_mark():
    slash = np.array([[305.0, 120], [255, 235]])
    twelve, five = written("12", "persian", 100), written("5", "persian", 100)
    strokes = [*(s - (70, 0) for s in twelve), slash, *(s - (-115, 0) for s in five)]
    assert Reader.load().read_strokes(strokes).text == "12.5"


LETTERS = {
    "P": "25,100 25,50 25,2 | 25,2 62,4 76,25 60,46 25,50",
    "A": "12,100 50,0 | 50,0 86,100 | 26,66 74,66",
    "K": "25,0 25,100 | 78,2 25,50 | 25,50 80,100",
    "X": "15,0 85,100 | 85,0 15,100",
}


@pytest.mark.parametrize("letter", LETTERS)
def test_a_letter_is_no_number(letter):
    reading = Reader.load().read_strokes([160 * p + 70 for p in Style(1, LETTERS[letter]).paths()])
    assert (reading.text, reading.verdict, len(reading.left_out)) == ("", "not sure", 1)


def test_a_matrix_in_brackets():
    rows = [["2", "-3"], ["14", "5"], ["-6", "8"]]
    strokes = [
        stroke + np.array([170 * column - 85, 90 * row - 90])
        for row, numbers in enumerate(rows)
        for column, text in enumerate(numbers)
        for stroke in written(text, "western", 60)
    ]
    brackets = [
        [[x + s * 25, 15], [x, 100], [x, 200], [x + s * 25, 285]] for x, s in ((40, 1), (440, -1))
    ]
    reading = Reader.load().read_strokes(strokes + brackets)
    assert (reading.rows, reading.text, len(reading.left_out)) == (rows, "2-3\n145\n-68", 2)


def test_a_short_row_keeps_its_column():
    cells = {(0, 0): "2", (0, 1): "3", (1, 1): "5", (2, 0): "8", (2, 1): "4"}
    strokes = [
        stroke + np.array([200 * column - 100, 95 * row - 95])
        for (row, column), text in cells.items()
        for stroke in written(text, "western", 65)
    ]
    table = [[n and n.text for n in row] for row in grid(Reader.load().read_strokes(strokes))]
    assert table == [["2", "3"], [None, "5"], ["8", "4"]]


def test_a_table_is_written_as_numbers():
    assert table_csv([["-1", "۱۲/۵"], ["2,5", " "]]) == b'"x","y"\n-1,12.5\n2.5,\n'
    with pytest.raises(InputError, match="row 2"):
        table_csv([["1"], ["=2"]])


def test_a_correction_changes_that_drawing_and_little_else():
    reader, strokes = Reader.load(), written("7", "western")
    (symbol,) = reader.read_strokes(strokes).digits
    taught = reader.corrected((Correction(symbol.point, "persian", 2),))
    after = taught.read_strokes(strokes)
    assert (after.text, after.script, after.sure) == ("2", "persian", True)
    assert reader.read_strokes(strokes).text == "7"
    for digit in "2358":
        for script in "persian", "western":
            assert taught.read_strokes(written(digit, script)).text == digit


def test_further_pages_of_a_tiff_are_a_doubt():
    page, file = draw_strokes(written("3", "western")), io.BytesIO()
    page.save(file, "TIFF", save_all=True, append_images=[page, page])
    reading = read_file(file.getvalue(), Setup())
    assert (reading.text, reading.doubt) == ("3", "only the first of the file's 3 pages was read")


@pytest.mark.parametrize("size", [(1, 1), (3000, 4), (4, 3000), (300, 300)])
def test_noise_of_any_shape_is_not_sure(size):
    noise = np.random.default_rng(0).random(size) < 0.3
    assert not Reader.load().read(Picture(Image.fromarray(noise).convert("RGB"))).sure


def test_an_empty_pad_has_no_ink(reader):
    assert reader.read_strokes([]).verdict == "no ink"


@pytest.mark.parametrize(
    "strokes", [[[[0, np.nan]]], [[[1, 2, 3]]], ["text"], 7, [[[1, 1]] * (MOST_POINTS + 1)]]
)
def test_bad_strokes(strokes):
    with pytest.raises(InputError):
        draw_strokes(strokes)


def test_the_examples(reader):
    readings = {name: read_example(name, reader.script, Setup()) for name in EXAMPLES}
    scribble, table = readings.pop("Scribble"), readings.pop("Table")
    assert (scribble.text, scribble.verdict) == ("", "not sure")
    assert table.rows == list(map(list, TABLE))
    assert [(r.text, r.sure, r.script) for r in readings.values()] == [
        (text, True, reader.script) for text in ("3", "1405", "79")
    ]


def test_both_models_explain_a_digit(dataset, reader):
    setup, bases = Setup(script=reader.script), train_paper(paper_recipe(dataset))
    reading = named_by_bases(read_strokes(written("7", reader.script), setup), bases)
    (digit,) = reading.digits
    why, opinion = (
        explain(digit.glyph, digit.point, reader.script, setup),
        ask_bases(digit.glyph, bases),
    )
    assert digit.value == opinion.ranking[0] == digit.ranking[0] == why.neighbour_labels[0] == 7
    assert (np.diff(why.similarities) <= 0).all()
    squares = np.square(opinion.differences).sum(axis=1)
    np.testing.assert_allclose(opinion.residuals, squares, rtol=1e-4)


@pytest.mark.parametrize(
    ("kind", "right", "sure", "wrong"), [("digits", 0.97, 0.8, 0.005), ("cells", 0.68, 0.33, 0.04)]
)
def test_real_pictures(real_data, kind, right, sure, wrong):
    tally = pictures.measure(Reader.load(), pictures.labelled(kind, kept_aside=False))
    assert tally.right.mean() >= right
    assert tally.sure.mean() >= sure
    assert 1 - tally.right[tally.sure].mean() <= wrong
