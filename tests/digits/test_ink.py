"""Finding ink, with no model involved."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from engine.digits.reading.ink.glyph import THINNEST_PEN, glyph
from engine.digits.reading.ink.marks import Mark
from engine.digits.morphology import closed, dilated
from engine.digits.reading.ink.row import MOST_PIECES
from engine.digits.reading.ink.search import find_row

VEE = [(150, 80), (200, 220), (250, 80)]


def drawn(*lines, dots=(), pen=6, size=(400, 300), paper="white", ink="black"):
    image = Image.new("RGB", size, paper)
    draw = ImageDraw.Draw(image)
    for line in lines:
        draw.line(line, ink, pen, "curve")
    for x, y, radius in dots:
        draw.circle((x, y), radius, ink)
    return image


def boxes(image):
    found = find_row(image)
    return np.array([found.box(piece) for piece in found.row.pieces])


def assert_finds(image, *expected):
    np.testing.assert_allclose(boxes(image), expected, atol=8)


@pytest.mark.parametrize("reach", [1, 2, 5, 40])
def test_morphology_agrees_with_scipy(reach):
    pixels = np.random.default_rng(0).integers(256, size=(30, 41), dtype=np.uint8)
    side, margin = 2 * reach + 1, slice(2 * reach, -2 * reach)
    assert np.array_equal(dilated(pixels, reach), ndimage.maximum_filter(pixels, side))
    closing = ndimage.grey_closing(np.pad(pixels, 2 * reach, "edge"), side)[margin, margin]
    assert np.array_equal(closed(pixels, reach), closing)


@pytest.mark.parametrize(
    ("ink", "paper"),
    [
        ("black", "white"),
        ("white", "black"),
        ("yellow", "white"),
        ("red", "green"),
        ("#ddd", "#fff"),
    ],
)
def test_any_ink_on_any_paper(ink, paper):
    assert_finds(drawn(VEE, ink=ink, paper=paper), (150, 80, 250, 220))


def test_rules_as_dark_as_the_pen_are_removed():
    rules = [[(0, y), (400, y + 12)] for y in range(20, 300, 45)]
    image = drawn(*rules, pen=2)
    ImageDraw.Draw(image).line(VEE, "black", 6)
    assert_finds(image, (150, 80, 250, 220))


def test_a_box_is_removed_but_a_square_cornered_zero_is_not():
    box = [(100, 50), (300, 50), (300, 250), (100, 250), (100, 50)]
    assert_finds(drawn(box, VEE), (150, 80, 250, 220))
    zero = [(150, 50), (250, 50), (250, 250), (150, 250), (150, 50)]
    assert_finds(drawn(zero), (150, 50, 250, 250))


def test_a_one_from_edge_to_edge_is_no_rule():
    assert_finds(drawn([(200, 0), (200, 300)]), (197, 0, 203, 300))


def test_a_dot_in_the_row_is_kept_and_specks_are_not():
    specks = [(60, 30, 3), (330, 270, 3), (120, 150, 1)]
    found = find_row(drawn(VEE, dots=[(300, 160, 8), *specks]))
    assert len(found.row.pieces) == 2
    np.testing.assert_allclose(
        [found.box(dot) for dot in found.row.dots], [(292, 152, 308, 168)], atol=2
    )


def test_a_dashed_stroke_is_one_piece():
    dashes = [[(200, y), (200, y + 25)] for y in range(60, 220, 35)]
    assert_finds(drawn(*dashes), (197, 60, 203, 225))


def test_a_second_row_raises_a_doubt():
    lower = [(x, y + 200) for x, y in VEE]
    assert "outside the row" in find_row(drawn(VEE, lower, size=(400, 500))).row.doubt


def test_a_very_long_row_is_cut_off_and_says_so():
    row = find_row(drawn(*[[(x, 30), (x, 70)] for x in range(20, 2000, 20)], size=(2020, 100))).row
    assert len(row.pieces) == MOST_PIECES
    assert "only the first" in row.doubt


def test_a_hairline_is_thickened_to_the_training_pen():
    bitmap = glyph(Mark(np.ones((900, 1), np.float32), 0, 0))
    assert bitmap[len(bitmap) // 2].sum() / 255 / len(bitmap) == pytest.approx(
        THINNEST_PEN, rel=0.25
    )


@given(st.integers(1, 150), st.integers(1, 150), st.sampled_from([1, 4, 20]), st.floats(0, 1))
def test_any_small_picture_can_be_searched(height, width, grain, share):
    cells = np.random.default_rng(width).random((height // grain + 1, width // grain + 1)) < share
    image = Image.fromarray(cells).resize((width, height)).convert("RGB")
    for piece in find_row(image).row.pieces:
        assert glyph(piece).any()
