"""Finding ink, with no model involved."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from engine.data.images import Picture
from engine.digits.morphology import closed, dilated
from engine.digits.reading import find_ink
from engine.digits.reading.ink.marks import Mark
from engine.digits.reading.ink.search import find_writing
from engine.digits.reading.ink.strip import THINNEST_PEN, draw_strip
from engine.digits.symbols.pieces import ROW_HEIGHT, cut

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
    found = find_writing(image)
    return np.array([found.place(mark.extent) for mark in found.layout.marks])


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
    found = boxes(image)
    whole = [*found[:, :2].min(axis=0), *found[:, 2:].max(axis=0)]
    np.testing.assert_allclose(whole, (150, 80, 250, 220), atol=8)


def test_a_box_is_removed_but_a_square_cornered_zero_is_not():
    box = [(100, 50), (300, 50), (300, 250), (100, 250), (100, 50)]
    assert_finds(drawn(box, VEE), (150, 80, 250, 220))
    zero = [(150, 50), (250, 50), (250, 250), (150, 250), (150, 50)]
    assert_finds(drawn(zero), (150, 50, 250, 250))


def test_a_one_from_edge_to_edge_is_no_rule():
    assert_finds(drawn([(200, 0), (200, 300)]), (197, 0, 203, 300))


def test_a_dot_in_the_row_is_kept_and_far_specks_are_not():
    image = drawn(VEE, dots=[(300, 160, 8), (330, 395, 3)], size=(400, 400))
    assert_finds(image, (150, 80, 250, 220), (292, 152, 308, 168))


def test_sloping_rows_are_told_apart_and_brackets_are_in_none():
    vees = [
        [(x + dx, y + 0.1 * x + dy) for dx, dy in ((0, 0), (20, 60), (40, 0))]
        for y in (40, 140, 240)
        for x in (100, 350, 600)
    ]
    brackets = [(70, 30), (40, 180), (70, 340)], [(680, 80), (710, 240), (680, 390)]
    layout = find_writing(drawn(*vees, *brackets, pen=4, size=(760, 430))).layout
    assert [len(row) for row in layout.rows] == [3, 3, 3]
    assert len(layout.lines) == 2


def test_the_ink_alone():
    assert find_ink(Picture(drawn(VEE))).shape == pytest.approx((144, 106), abs=6)
    assert find_ink(Picture(drawn())) is None


def test_a_hairline_is_thickened_to_the_training_pen():
    ink = draw_strip([Mark(np.ones((900, 1), np.float32), 0, 0)]).ink
    assert ink[len(ink) // 2].sum() / ROW_HEIGHT == pytest.approx(THINNEST_PEN, rel=0.35)


@given(st.integers(1, 150), st.integers(1, 150), st.sampled_from([1, 4, 20]), st.floats(0, 1))
def test_any_small_picture_can_be_searched(height, width, grain, share):
    cells = np.random.default_rng(width).random((height // grain + 1, width // grain + 1)) < share
    image = Image.fromarray(cells).resize((width, height)).convert("RGB")
    for row in find_writing(image).layout.rows:
        strip = draw_strip(row).ink
        assert cut(strip[None]).mass.sum() == pytest.approx(strip.sum(), rel=1e-4)
