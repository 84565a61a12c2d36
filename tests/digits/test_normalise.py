import numpy as np
import pytest
from PIL import Image, ImageDraw

from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits.normalise import NORMALISATIONS, normalise


def seven(size, margin=0):
    image = Image.new("L", (200, 300))
    ImageDraw.Draw(image).line([(10, 20), (180, 20), (70, 290)], fill=255, width=30)
    return np.pad(np.asarray(image.resize((2 * size, 3 * size))), ((margin, 0), (0, 2 * margin)))


@pytest.mark.parametrize("method", NORMALISATIONS)
def test_size_and_place_do_not_matter(method):
    small, large = normalise(Bitmaps.of([seven(25), seven(90, margin=40)]), method) / 255
    assert np.linalg.norm(small - large) < 0.12 * np.linalg.norm(large)


def test_stretch_matches_pillow():
    picture = np.random.default_rng(0).integers(1, 256, (48, 40), dtype=np.uint8)
    expected = np.asarray(
        Image.fromarray(picture).resize((16, 16), Image.Resampling.BILINEAR), float
    )
    ours = normalise(Bitmaps.of([picture]), "stretch").reshape(16, 16)
    np.testing.assert_allclose(ours[1:-1, 1:-1], expected[1:-1, 1:-1], rtol=0.05)


@pytest.mark.parametrize("method", NORMALISATIONS)
def test_blank_and_single_pixel_pictures(method):
    blank, dot = normalise(
        Bitmaps.of([np.zeros((5, 5), np.uint8), np.full((1, 1), 255, np.uint8)]), method
    )
    assert not blank.any() and dot.reshape(16, 16)[8, 8] > 200
