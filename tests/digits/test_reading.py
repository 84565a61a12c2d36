import numpy as np
import pytest
from PIL import Image

from engine import InputError
from engine.data.images import decode_picture, load_picture
from engine.digits.examples import EXAMPLES, read_example, written
from engine.digits.reading import Reader, prepare_models, read_file, read_strokes
from engine.digits.reading.explanation import explain
from engine.digits.reading.ink.pad import MOST_POINTS, draw_strokes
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


def test_touching_digits_are_parted_but_never_sure(reader):
    text = "555" if reader.script == "persian" else "000"
    (stroke,) = written(text[0], reader.script, 120)
    step = np.array([np.ptp(stroke[:, 0]) + 4, 0])
    reading = reader.read_strokes([stroke - step, stroke, stroke + step])
    assert (reading.text, reading.sure) == (text, False)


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
    assert sum(read(reader, scenes.scribble(rng)).verdict == "not sure" for _ in range(30)) >= 29


@pytest.mark.parametrize("text", [*"0123456789", "10", "205", "111", "3000"])
def test_the_pad(reader, text):
    reading = reader.read_strokes(written(text, reader.script, 150 if len(text) < 3 else 90))
    assert (reading.text, reading.verdict) == (text, "sure")


@pytest.mark.parametrize("extra", [[[90, 150], [140, 150]], [[20, 280]]], ids=["minus", "far dot"])
def test_a_stroke_that_is_left_out_raises_a_doubt(reader, extra):
    reading = reader.read_strokes([*written("5", reader.script), extra])
    assert (reading.text, reading.sure) == ("5", False)
    assert "left out" in reading.doubt


def test_an_empty_pad_has_no_ink(reader):
    assert reader.read_strokes([]).verdict == "no ink"


@pytest.mark.parametrize(
    "strokes", [[[[0, np.nan]]], [[[1, 2, 3]]], ["text"], 7, [[[1, 1]] * (MOST_POINTS + 1)]]
)
def test_bad_strokes(strokes):
    with pytest.raises(InputError):
        draw_strokes(strokes)


def test_the_examples(reader):
    readings = {name: reader.read(draw(reader.script)) for name, draw in EXAMPLES.items()}
    assert readings.pop("Scribble").verdict == "not sure"
    assert [(r.text, r.sure) for r in readings.values()] == [
        ("3", True),
        ("1405", True),
        ("79", True),
    ]


def test_reading_by_a_data_sets_name(dataset, reader):
    strokes = written("42", reader.script)
    assert read_strokes(strokes, dataset).text == "42"
    assert read_file(scenes.saved(draw_strokes(strokes)), dataset).text == "42"
    assert read_example("Number", dataset).text == "1405"


def test_the_papers_model_and_the_explanation(dataset):
    paper = prepare_models(dataset)
    reader = Reader.load(dataset, paper)
    (digit,) = reader.read_strokes(written("7", reader.script)).digits
    why = explain(digit.glyph, dataset, paper)
    assert digit.value == why.residuals.argmin() == 7
    assert why.ranking[0] == digit.ranking[0] == 7
    assert (np.diff(why.residuals[why.ranking]) >= 0).all()
    assert (np.diff(digit.scores[digit.ranking]) <= 0).all()
    np.testing.assert_allclose(why.residuals, np.square(why.differences).sum(axis=1), rtol=1e-4)
    assert set(why.neighbour_labels) == {7}


@pytest.mark.parametrize(
    ("name", "script", "floor"),
    [
        ("hoda", "persian", 0.97),
        ("mnist", "western", 0.97),
        ("generated-persian", "persian", 0.95),
        ("generated-western", "western", 0.95),
    ],
)
def test_real_uploads(real_data, name, script, floor):
    reader = Reader.load(name)
    files = sorted((real_data / "drawn" / script).iterdir())
    readings = [reader.read(load_picture(file)).without_pictures() for file in files]
    right = np.array([r.text == file.name[0] for r, file in zip(readings, files, strict=True)])
    sure = np.array([reading.sure for reading in readings])
    assert right.mean() >= floor
    assert sure.mean() >= 0.9
    assert right[sure].mean() >= 0.99
    for file in (real_data / "drawn" / "numbers").glob(f"{script}_*"):
        assert reader.read(load_picture(file)).text == file.stem.split("_")[1]
