import base64
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from engine import InputError
from engine.data import images
from engine.data.images import decode_picture, decoding_megabytes, load_picture
from tests.digits.scenes import saved

# Dark in the top left corner only, so that every turn and flip shows.
INK = np.zeros((64, 96), bool)
INK[8:24, 8:56] = True
GREY = Image.fromarray(np.where(INK, 40, 220).astype(np.uint8))
# GREY as HEIC, stored on its side with the turn in its header.
HEIC = base64.b64decode(
    "AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAaFtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAA"
    "AAAAAAAAADRpbG9jAAAAAERAAAIAAQAAAAABxQABAAAAAAAAACYAAgAAAAAB6wABAAAAAAAAACQAAAA4aWluZgAAAAAA"
    "AgAAABVpbmZlAgAAAAABAABodmMxAAAAABVpbmZlAgAAAQACAABFeGlmAAAAAA5waXRtAAAAAAABAAAA4GlwcnAAAADA"
    "aXBjbwAAAHhodmNDAQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQAr"
    "QgEBA3AAAAMAkAAAAwAAAwAeoCCBhZbqSSmubgIaDAgAAAMAyAAAAwAIQGIAAQAHRAHBcrAiQAAAABNjb2xybmNseAAB"
    "AA0ABoAAAAAUaXNwZQAAAAAAAABAAAAAYAAAABBwaXhpAAAAAAMICAgAAAAJaXJvdAMAAAAYaXBtYQAAAAAAAAABAAEF"
    "gQIDBIUAAAAaaXJlZgAAAAAAAAAOY2RzYwACAAEAAQAAAFJtZGF0AAAAIigBr1j4gZJfF/lHDAtERU5f3xlKX6jVEqB8"
    "s1ibKUAGt0AAAAAGRXhpZgAATU0AKgAAAAgAAQESAAMAAAABAAYAAAAAAAA="
)


def grey_of(data):
    return np.asarray(decode_picture(data).image.convert("L"), int)


def assert_shows_ink(data):
    grey = grey_of(data)
    assert grey.shape == INK.shape
    assert np.mean((grey < 128) == INK) > 0.995


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM"])
def test_formats(kind):
    assert_shows_ink(saved(GREY.convert("RGB"), kind))


def test_heic_is_turned_once():
    assert_shows_ink(HEIC)


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("P", "PNG"),
        ("LA", "PNG"),
        ("RGBA", "PNG"),
        ("CMYK", "JPEG"),
        ("CMYK", "TIFF"),
        ("LAB", "TIFF"),
    ],
)
def test_modes(mode, kind):
    assert_shows_ink(saved(GREY.convert("RGB").convert(mode), kind))


def test_one_bit():
    assert_shows_ink(saved(Image.fromarray(~INK)))


@pytest.mark.parametrize(
    ("kind", "dtype", "white"),
    [
        ("PNG", "<u2", 65535),
        ("PNG", "<u2", 4095),
        ("TIFF", ">u2", 65535),
        ("TIFF", "i4", 10**6),
        ("TIFF", "f4", 1),
    ],
)
def test_deep_grey_is_scaled_not_clipped(kind, dtype, white):
    levels = (np.where(INK, 0.2, 0.9) * white).astype(dtype)
    assert_shows_ink(saved(Image.fromarray(levels), kind))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(kind, orientation):
    stored = GREY.convert("RGB")
    stored.getexif()[274] = {6: 8, 8: 6}.get(orientation, orientation)  # the inverse turn
    stored = ImageOps.exif_transpose(stored)
    exif = Image.Exif()
    exif[274] = orientation
    assert_shows_ink(saved(stored, kind, exif=exif))


@pytest.mark.parametrize("level", [0, 128, 255])
def test_ink_on_transparency_keeps_its_contrast(level):
    pixels = np.dstack([np.full((*INK.shape, 3), level), 255 * INK]).astype(np.uint8)
    grey = grey_of(saved(Image.fromarray(pixels)))
    assert abs(grey[INK].mean() - grey[~INK].mean()) > 120


def test_a_card_with_a_transparent_surround_is_continued():
    card = ImageOps.expand(GREY.convert("RGBA"), 10, (0, 0, 0, 0))
    assert grey_of(saved(card))[0, 0] == 220


def test_a_wholly_transparent_picture_is_flat():
    assert np.ptp(grey_of(saved(Image.new("RGBA", (30, 30))))) == 0


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_large_pictures_are_reduced(kind, monkeypatch):
    monkeypatch.setattr(images, "MAX_DECODED_PIXELS", INK.size)
    data = saved(GREY.resize((96 * 8, 64 * 8)), kind)
    assert decode_picture(data).reduction == 8
    assert_shows_ink(data)


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT")


@pytest.mark.parametrize("size", [(9000, 9000), (60_000, 60_000), (1, 5_000_000)])
def test_too_many_pixels_are_refused_from_the_header(size):
    with pytest.raises(InputError, match="limit of 70 megapixels"):
        decode_picture(png_header(*size))


def test_memory_is_estimated_from_the_header():
    assert decoding_megabytes(png_header(8000, 6000)) >= 8000 * 6000 * 4 / 1e6
    assert decoding_megabytes(b"text") == 0


def test_too_large_a_file_is_refused(tmp_path):
    with (tmp_path / "big.png").open("wb") as file:
        file.truncate(images.MAX_FILE_MEGABYTES * 10**6 + 1)
    with pytest.raises(InputError, match="limit of 150 MB"):
        load_picture(tmp_path / "big.png")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a picture"),
        (b"%!PS-Adobe-3.0", "not a picture"),
        (saved(GREY)[:-40], "cut short"),
    ],
    ids=["empty", "postscript", "truncated"],
)
def test_bad_files_name_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        decode_picture(data)


@pytest.mark.filterwarnings("ignore:::PIL")
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP"])
@given(damage=st.lists(st.tuples(st.integers(0, 150), st.integers(0, 255)), min_size=1, max_size=4))
def test_damage_gives_a_picture_or_an_input_error(kind, damage):
    data = bytearray(saved(GREY, kind))
    for place, value in damage:
        data[place % len(data)] = value
    with suppress(InputError):
        assert decode_picture(bytes(data)).image.mode == "RGB"
