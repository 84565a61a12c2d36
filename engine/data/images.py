"""Image files to upright, opaque, 8-bit colour pictures of a bounded size."""

import io
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from engine.data.files import SizeLimit
from engine.errors import InputError
from engine.messages import message

MAX_FILE_MEGABYTES = 150
MAX_MEGAPIXELS = 70
MAX_SIDE = 30_000
MAX_DECODED_PIXELS = 13_000_000  # a 48-megapixel photo is decoded at half its width
# Pillow's other readers are rarely wanted, and one of them runs Ghostscript.
_FORMATS = ("PNG", "JPEG", "HEIF", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM")
SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".heic", ".heif", ".webp", ".avif", ".tif", ".tiff"),
    *(".gif", ".bmp", ".pbm", ".pgm", ".ppm", ".pnm"),
)
FORMAT_NAMES = message("PNG, JPEG, HEIC, WebP, AVIF, TIFF, GIF, BMP or PNM")
_TOO_MANY_PIXELS = message(
    "The picture is over the limit of {megapixels} megapixels or {side:,} pixels a side; "
    "crop it or scale it down.",
    megapixels=MAX_MEGAPIXELS,
    side=MAX_SIDE,
)
_FILE_LIMIT = SizeLimit(MAX_FILE_MEGABYTES, message("The file"), message("save it as a JPEG"))
_STRIP_ROWS = 256
_CARD_FILL = 0.7  # strokes fill less of their bounding box than this
_ONE_COLOUR_RANGE = 48
_LIGHT_INK = 170


@dataclass(frozen=True)
class Picture:
    """An RGB image, and how many of the file's pixels lie along one of its own."""

    image: Image.Image
    reduction: float = 1.0
    pages: int = 1  # in the file, of which this is the first


def load_picture(path: str | Path) -> Picture:
    """Read a picture file, as `decode_picture` does.

    Parameters
    ----------
    path
        A file or a pipe.

    Returns
    -------
    The upright RGB picture.

    Raises
    ------
    InputError
        If the file is not a picture, is damaged, or is over a limit of bytes, pixels or side, or
        cannot be opened.
    """
    return decode_picture(_FILE_LIMIT.read(path))


def decode_picture(data: bytes) -> Picture:
    """Decode a picture: upright, opaque, 8-bit RGB, and about `MAX_DECODED_PIXELS` at most.

    Parameters
    ----------
    data
        A file's bytes, in one of `FORMAT_NAMES`. The content decides the format.

    Returns
    -------
    The image, and the factor by which it was reduced.

    Raises
    ------
    InputError
        If the file is not a picture, is damaged, or is over a limit of bytes, pixels or side.
    """
    _FILE_LIMIT.check(len(data))
    try:
        with open_image(data) as image:
            return _decode(image)
    except (InputError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise InputError(_TOO_MANY_PIXELS) from None
    except UnidentifiedImageError:
        raise InputError(
            "The file is not a picture, or is damaged; save it as {formats}.", formats=FORMAT_NAMES
        ) from None
    except Exception:  # each decoder reports damage in its own way
        raise InputError("The picture is damaged or cut short; save or copy it again.") from None


def decoding_megabytes(data: bytes) -> float:
    """Estimate the working memory of `decode_picture(data)` from the header; 0 if that is bad."""
    try:
        with open_image(data) as image:
            copies = {"JPEG": 1, "MPO": 1, "WEBP": 4}.get(image.format or "", 2)
            return 4 * copies * min(image.width * image.height / 1e6, MAX_MEGAPIXELS)
    except Exception:  # decoding will say what is wrong
        return 0


def open_image(data: bytes) -> Image.Image:
    _register_heif()
    return Image.open(io.BytesIO(data), formats=_FORMATS)


@cache
def _register_heif() -> None:
    """On first use rather than on import, since it changes Pillow for the whole process."""
    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def _decode(image: Image.Image) -> Picture:
    width, height = image.size
    if width * height > MAX_MEGAPIXELS * 10**6 or max(width, height) > MAX_SIDE:
        raise InputError(_TOO_MANY_PIXELS)
    factor = _reduction(image)
    image.draft(None, (max(width // factor, 1), max(height // factor, 1)))  # JPEG decodes smaller
    image.load()
    upright = _opaque(_reduced(image))
    # Asked for after loading, since the TIFF and HEIC readers turn the picture themselves.
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    upright.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(upright, in_place=True)
    # Other formats' further frames are previews, depth maps or animation.
    pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    return Picture(upright, max(width, height) / max(upright.size), pages)


def _reduction(image: Image.Image) -> int:
    return math.ceil(math.sqrt(image.width * image.height / MAX_DECODED_PIXELS))


def _reduced(image: Image.Image) -> Image.Image:
    """As RGB or RGBA, a strip at a time, so that no second full-size copy is ever made."""
    factor = _reduction(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    small = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    strips = [
        (0, top, image.width, min(top + _STRIP_ROWS * factor, image.height))
        for top in range(0, image.height, _STRIP_ROWS * factor)
    ]
    deep = image.mode.startswith(("I", "F"))  # Pillow would clip these at 255
    if deep:
        ends = [(v.min(), v.max()) for v in (_levels(image.crop(box)) for box in strips)]
        black, white = min(np.min(ends), 0), np.max(ends)
    for box in strips:
        strip = image.crop(box)
        if deep:
            grey = (_levels(strip) - black) * (255 / (white - black or 1))
            strip = Image.fromarray(grey.round().astype(np.uint8))
        small.paste(strip.convert(mode).reduce(factor), (0, box[1] // factor))
    return small


def _levels(strip: Image.Image) -> np.ndarray:
    return np.nan_to_num(np.asarray(strip, np.float32), posinf=0, neginf=0)


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    backdrop = Image.new("RGB", image.size, _backdrop_colour(image))
    backdrop.paste(image, mask=image)
    return backdrop


def _backdrop_colour(image: Image.Image) -> tuple[int, ...]:
    """What is visible is either ink, which needs contrast, or a card, which is best continued."""
    visible = image.crop(image.getbbox())
    visible.thumbnail((512, 512), Image.Resampling.NEAREST, reducing_gap=None)
    pixels = np.asarray(visible).reshape(-1, 4)
    colours = pixels[pixels[:, 3] >= pixels[:, 3].max() / 2, :3]
    typical = np.median(colours, axis=0)
    has_writing = np.ptp(colours, axis=0).max() > _ONE_COLOUR_RANGE
    if len(colours) > _CARD_FILL * len(pixels) and has_writing:
        return tuple(int(level) for level in typical)
    return (0, 0, 0) if typical.min() > _LIGHT_INK else (255, 255, 255)
