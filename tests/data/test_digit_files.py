"""The .cdb, .mat and IDX readers, against writers made from the formats' descriptions."""

import gzip
import itertools
import struct
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from engine import InputError
from engine.data.digit_sets.hoda import read_cdb, read_mat
from engine.data.digit_sets.mnist import read_idx
from engine.digits.datasets import default_dataset, load_split


def random_pictures(count, shape=None, seed=0):
    random = np.random.default_rng(seed)
    shapes = [shape or random.integers(1, 40, 2) for _ in range(count)]
    return [(random.random(shape) < random.random()).astype(np.uint8) * 255 for shape in shapes]


def cdb(pictures, shape=(0, 0)):
    parts = [struct.pack("<HBBBBI", 2005, 1, 1, *shape, len(pictures)).ljust(1024, b"\0")]
    for index, picture in enumerate(pictures):
        runs = []
        for row in picture:
            runs += [0] * bool(row[0]) + [len(list(run)) for _, run in itertools.groupby(row)]
        size = b"" if all(shape) else bytes(picture.shape[::-1])
        parts += [bytes([255, index % 10]), size, struct.pack("<H", len(runs)), bytes(runs)]
    return b"".join(parts)


def idx(values):
    values = np.asarray(values, np.uint8)
    return struct.pack(f">HBB{values.ndim}I", 0, 8, values.ndim, *values.shape) + values.tobytes()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("digit-files")

    def save(content, name="digits"):
        (folder / name).write_bytes(content)
        return folder / name

    return save


def assert_holds(digits, pictures):
    assert digits.labels.tolist() == [index % 10 for index in range(len(pictures))]
    for index, picture in enumerate(pictures):
        assert np.array_equal(digits.bitmaps[index], picture)


def test_cdb_over_several_blocks(saved):
    pictures = random_pictures(2000)
    assert_holds(read_cdb(saved(cdb(pictures))), pictures)


def test_cdb_with_one_size_in_its_header(saved):
    pictures = random_pictures(12, (5, 9))
    assert_holds(read_cdb(saved(cdb(pictures, (5, 9)))), pictures)


def test_mat(tmp_path):
    pictures = random_pictures(12)
    cells = np.empty(12, object)
    cells[:] = pictures
    savemat(tmp_path / "good.mat", {"Data": cells, "labels": np.arange(12.0) % 10})
    assert_holds(read_mat(tmp_path / "good.mat"), pictures)
    savemat(tmp_path / "short.mat", {"Data": cells, "labels": np.arange(3)})
    with pytest.raises(InputError, match="for each label"):
        read_mat(tmp_path / "short.mat")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_idx(saved, pack):
    pictures = random_pictures(10, (4, 7))
    digits = read_idx(saved(pack(idx(pictures))), saved(pack(idx(range(10))), "labels"))
    assert_holds(digits, pictures)


def test_idx_files_that_do_not_belong_together(saved):
    images = saved(idx(random_pictures(10, (4, 7))))
    with pytest.raises(InputError, match=r"10 digits but .* 9 labels"):
        read_idx(images, saved(idx(range(9)), "labels"))
    with pytest.raises(InputError, match="other than the digits"):
        read_idx(images, saved(idx(range(1, 11)), "labels"))


@pytest.mark.parametrize("read", [read_cdb, read_mat, lambda path: read_idx(path, path)])
def test_what_is_not_a_digit_file(saved, tmp_path, read):
    for path in (tmp_path, tmp_path / "absent", saved(b""), saved(b"<html>" * 500, "page")):
        with pytest.raises(InputError, match=path.name):
            read(path)


def test_declared_sizes_cannot_claim_memory(saved):
    header = bytearray(cdb([]))
    header[6:10] = struct.pack("<I", 200_000)
    vast_cdb = saved(bytes(header) + bytes([255, 0, 255, 255, 0, 0]) * 200_000, "vast.cdb")
    vast_idx = saved(struct.pack(">4I", 0x803, 10, 2**31, 2**31), "vast.idx")
    overlong = saved(gzip.compress(idx(np.ones((10, 2, 2))) + bytes(100_000_000), 1), "long.gz")
    labels = saved(idx(range(10)), "labels")
    tracemalloc.start()
    with pytest.raises(InputError, match="declares more than"):
        read_cdb(vast_cdb)
    with pytest.raises(InputError, match="declares more than"):
        read_idx(vast_idx, labels)
    with pytest.raises(InputError, match="does not match its header"):
        read_idx(overlong, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60_000_000


@st.composite
def damaged(draw, content):
    """Bytes overwritten, dropped or inserted; the unused middle of a .cdb header is spared."""
    content = bytearray(content)
    places = [at for at in range(len(content) + 1) if len(content) < 1024 or not 10 < at < 1024]
    for at in draw(st.lists(st.sampled_from(places), min_size=1, max_size=3)):
        length = draw(st.sampled_from([0, 1, 1, 1, 4, len(content)]))
        content[at : at + length] = draw(st.binary(max_size=4) | st.binary(min_size=1, max_size=1))
    return bytes(content)


def assert_consistent(digits):
    assert len(digits) == len(digits.bitmaps) and set(digits.labels) <= set(range(10))
    assert digits.bitmaps.heights @ digits.bitmaps.widths == digits.bitmaps.pixels.size


SMALL = random_pictures(4, (3, 4))


@settings(max_examples=600)
@given(damaged(cdb(SMALL)) | damaged(cdb(SMALL, (3, 4))))
def test_a_damaged_cdb_is_read_or_refused(saved, content):
    with suppress(InputError):
        assert_consistent(read_cdb(saved(content)))


@settings(max_examples=600)
@given(
    damaged(idx(SMALL)) | damaged(gzip.compress(idx(SMALL), mtime=0)) | st.just(idx(SMALL)),
    st.just(idx(range(4))) | damaged(idx(range(4))),
)
def test_a_damaged_idx_is_read_or_refused(saved, images, labels):
    with suppress(InputError):
        assert_consistent(read_idx(saved(images), saved(labels, "labels")))


def test_hoda_put_in_place_as_cdb_becomes_the_default_and_follows_edits(tmp_path, monkeypatch):
    monkeypatch.setenv("LSQLAB_DATA", str(tmp_path))
    assert default_dataset() == "generated-persian"
    (tmp_path / "hoda").mkdir()
    (tmp_path / "hoda/Test 20000.cdb").write_bytes(cdb(SMALL))
    for count in (20, 30):
        pictures = random_pictures(count, seed=count)
        (tmp_path / "hoda/Train 60000.cdb").write_bytes(cdb(pictures))
        assert default_dataset() == "hoda"
        assert_holds(load_split("hoda", "train"), pictures)
