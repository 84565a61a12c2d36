import gzip
import io
import zipfile

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from PIL import Image

from engine import InputError
from engine.data.matrices import matrix_names, non_negative, read_matrix
from tests.browser.actions import workbook

A = np.array([[1, 0, 2], [0, 3, 0]])
MARKET = b"%%MatrixMarket matrix coordinate real general\n"


def saved(write, *values, **more):
    file = io.BytesIO()
    write(file, *values, **more)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def header(shape):
    fields = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return saved(np.lib.format.write_array_header_1_0, fields)


def stored(**changed):
    arrays = {"format": "csr", "shape": [2, 2], "data": [1, 1], "indices": [0, 1]}
    return saved(np.savez, **arrays | {"indptr": [0, 1, 2]} | changed)


FORMS = {
    "npy": saved(np.save, np.asfortranarray(A, ">i2")),
    "npz": saved(np.savez_compressed, labels=[1, 2], X=A),
    "csc": saved(scipy.sparse.save_npz, scipy.sparse.csc_array(A)),
    "coo": saved(scipy.sparse.save_npz, scipy.sparse.coo_matrix(A)),
    "mtx": saved(scipy.io.mmwrite, scipy.sparse.coo_array(A)).rstrip(),
    "dense mtx": saved(scipy.io.mmwrite, A),
    "mtx.gz": gzip.compress(saved(scipy.io.mmwrite, scipy.sparse.coo_array(A))),
    "csv": b"gene,a,b,c\nx,1,0,2\ny,0,3,0\n",
    "xlsx": workbook({"S": [["gene", "a", "b", "c"], ["x", 1, 0, 2], ["y", 0, 3, 0]]}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_matrix(form):
    matrix = non_negative(read_matrix(FORMS[form]))
    assert np.array_equal(matrix.samples([0, 1, 2]), A) and matrix.shape == A.shape
    assert matrix.is_sparse == (form in ("csc", "coo", "mtx", "mtx.gz"))
    assert len(matrix_names(FORMS[form])) <= 1


REFUSED = {
    "Python objects": saved(np.save, np.array([[{}]])),
    "never loaded": stored(data=np.array([{}, {}])),
    "10,000,000,000 entries": header((10**5, 10**5)),
    "40,000,000,000 entries": zipped({"A.npy": header((2 * 10**5, 2 * 10**5))}),
    "side of 1,000,000,000,000": stored(shape=[10**12, 2]),
    "side of 9,000,000": MARKET + b"9000000 2 1\n1 1 1\n",
    "90,000,000 entries": MARKET + b"9000 90000 90000000\n1 1 1\n",
    "NumPy file is damaged": stored(indices=[0, 9]),
    "cut short": FORMS["npy"][:-3],
    "Market file is damaged": MARKET + b"2 2 1\n5 1 1\n",
    "gzip file is damaged": FORMS["mtx.gz"][:-9],
    "complex": saved(np.save, 1j * A),
    r"shape \(3,\)": saved(np.save, A[0]),
    "two dimensions": saved(np.savez, x=[1, 2]),
    "row 2, column 1 is inf": saved(np.save, [[1], [np.inf]]),
    "row 2, column 2 is nan": stored(data=[1, np.nan]),
    "row 1, column 1 is -1.*only have them set to zero": stored(data=[-1, 1]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(cause):
    with pytest.raises(InputError, match=cause):
        non_negative(read_matrix(REFUSED[cause]))


def test_negative_values_are_named_and_mended():
    matrix = read_matrix(b"gene,a,b\nx,1,\ny,-2,3\nz,4,-1\n")
    with pytest.raises(InputError, match=r"row 'y', column 'a' is -2, one of 2 .* zero.*shift"):
        non_negative(matrix)
    for remedy, column in (("zero", [1, 0, 4]), ("blank", [1, np.nan, 4]), ("shift", [3, 0, 6])):
        np.testing.assert_array_equal(non_negative(matrix, remedy).values[:, 0], column)
    assert matrix.values[1, 0] == -2 and matrix.known.mask.sum() == 1


def test_an_array_is_chosen_by_name():
    content = saved(np.savez, first=A, second=2 * A)
    assert matrix_names(content) == ["first", "second"]
    assert read_matrix(content, "second").values.max() == 6
    with pytest.raises(InputError, match="first, second"):
        read_matrix(content, "third")


def test_names_say_where_the_samples_are():
    values = np.random.default_rng(0).random((12, 3)).round(3).astype(str)
    rows = [["nm", "a", "b", "c"], *([str(400 + 5 * i), *row] for i, row in enumerate(values))]
    for lines, in_rows in ((rows, False), (zip(*rows, strict=True), True)):
        matrix = read_matrix("\n".join(map(",".join, lines)).encode())
        assert matrix.samples_in_rows == in_rows
        spectra = matrix.transposed if in_rows else matrix
        assert spectra.axis.tolist() == list(range(400, 460, 5)) and spectra.columns == tuple("abc")
    assert read_matrix("\n".join(",".join(row[1:]) for row in rows).encode()).samples_in_rows


def test_pictures_are_columns_and_paper_is_zero():
    pages = np.full((3, 4, 6), 255, np.uint8)
    pages[[0, 1, 2], [0, 1, 2]] = 0
    files = {f"{i}.png": saved(Image.fromarray(p).save, "PNG") for i, p in enumerate(pages)}
    for content in (zipped(files | {"notes.txt": "x"}), list(files.items())):
        matrix = read_matrix(content)
        assert matrix.picture == (4, 6) and matrix.columns == tuple(files)
        assert np.array_equal(matrix.values.T.reshape(3, 4, 6), pages == 0)
    assert read_matrix(saved(np.save, pages)).picture == (4, 6)
