import struct
import unicodedata
import zipfile

import numpy as np
import pytest

from engine import InputError
from engine.data import images
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.data.picture_sets import NO_CLASS, as_columns, listing, read_pictures, reading
from tests.digits.picture_folders import encoded, zipped

GREY = np.arange(24).reshape(4, 6) * 10
PNG = encoded(GREY)


def test_a_zip_and_its_folder_give_the_same_pictures_and_count_the_strays(tmp_path):
    wanted = {"set/s2/9.png": PNG, "set/s2/10": encoded(GREY, "BMP"), "set/s10/a/1.png": PNG}
    strays = {
        "__MACOSX/set/s2/._9.png": PNG,
        "set/.thumbs/1.png": PNG,
        "set/s2/cut.png": PNG[:-30],
        "set/notes/readme.txt": b"words",
    }
    files = strays | wanted | {"cover.png": PNG}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "set" / "loop").symlink_to(tmp_path)
    found = read_pictures(zipped(files))
    assert found.digest == read_pictures(tmp_path).digest
    assert found.names == ("cover.png", *wanted) and set(found.skipped) == strays.keys()
    assert found.classes == ("s2", "s10") and found.labels.tolist() == [NO_CLASS, 0, 0, 1]
    assert all(np.array_equal(found.pictures[index], GREY) for index in range(4))


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["1", "2"], ()),
        (["a/1", "a/2"], ()),
        (["train/a/1", "Test/a/1", "Test/b/1"], ("a", "b")),
        (["x\\a\\1", "x\\b\\1"], ("a", "b")),
        (["../../a/1", "/b/1"], ("a", "b")),
        ([unicodedata.normalize("NFD", "é/1"), "é/2", "z/1"], ("z", "é")),
    ],
)
def test_classes_are_the_folders_where_paths_part(names, classes):
    assert read_pictures(zipped(dict.fromkeys(names, PNG))).classes == classes


def test_names_in_utf8_that_the_zip_does_not_declare():
    name = "گربه".encode()
    data = zipped({f"{'x' * len(name)}/1": PNG, "z/1": PNG}).replace(b"x" * len(name), name)
    assert read_pictures(data).classes == ("z", "گربه")


def with_field(data, offset, layout, value):
    """Overwrite a field of the first entry in a ZIP's directory."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"not a ZIP", "not a ZIP"),
        (lambda: zipped({"a": PNG})[:-9], "not a ZIP"),
        (lambda: zipped({"a": PNG}, zipfile.ZIP_BZIP2), "rare compression"),
        (lambda: with_field(zipped({"a": PNG}), 8, "<H", 1), "password"),
        (lambda: with_field(zipped({"a": PNG}), 24, "<I", 2 * 10**9), "unpacked size .* 1000 MB"),
        (lambda: zipped(dict.fromkeys(map(str, range(20_001)), b""), 0), "20,000 files"),
        (lambda: "no/such/folder", "Cannot read"),
    ],
)
def test_refusals_come_before_any_unpacking(monkeypatch, make, cause):
    unpacked = []
    monkeypatch.setattr(listing, "_unpack", lambda *entry: unpacked.append(entry))
    with pytest.raises(InputError, match=cause):
        read_pictures(make())
    assert not unpacked


def test_pixels_are_counted_before_any_decoding(monkeypatch):
    monkeypatch.setattr(reading, "MAX_GIGAPIXELS", 60e-9)
    monkeypatch.delattr(images, "decode_picture")
    with pytest.raises(InputError, match="gigapixels"):
        read_pictures(zipped(dict.fromkeys("abc", PNG)))


def test_a_file_that_is_larger_than_it_declares_is_not_unpacked():
    with pytest.raises(InputError, match="No file is a picture"):
        read_pictures(with_field(zipped({"a": PNG + bytes(10**6)}), 24, "<I", len(PNG)))


def test_photographs_keep_their_greys_and_proportions():
    small, shape = as_columns(Bitmaps.of([GREY.astype(np.uint8)] * 2))
    assert shape == (4, 6) and np.allclose(small[:, 0] * 255, GREY.ravel())
    pictures = [np.full(size, 90, np.uint8) for size in ((200, 100), (400, 200), (100, 100))]
    pictures[2][25:75, 40:60] = 250
    large, shape = as_columns(Bitmaps.of(pictures), 800)
    assert shape == (40, 20) and np.allclose(large[:, :2], 90 / 255)
    patch = large[:, 2].reshape(shape) > 170 / 255
    assert (patch.any(axis=1).sum(), patch.any(axis=0).sum()) == (20, 8)
