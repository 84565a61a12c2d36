"""Each way of saving a table gives the numbers of the clean one, or a message naming the cause."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.data.tables import read_table, select

ROWS = [(1200.5, 3, 0.435), (950.25, -2, 1.5), (2300.0, 4, 12.125), (1750.75, 7, -8.0)] * 2
HEADER = ("area", "rooms", "price")
PERSIAN = str.maketrans("0123456789.,", "۰۱۲۳۴۵۶۷۸۹٫٬")
ARABIC = str.maketrans("0123456789.", "٠١٢٣٤٥٦٧٨٩٫")
EUROPEAN = str.maketrans(".,", ",.")


def saved(separator=",", number=str, header=HEADER, end="\n"):
    lines = [header] * bool(header) + [[number(value) for value in row] for row in ROWS]
    return "".join(separator.join(line) + end for line in lines)


def read(text, target=None, features=None, **options):
    content = text if isinstance(text, bytes) else text.encode()
    return select(read_table(content, **options), target, features)


def numbers(data):
    return [tuple(row) for row in np.column_stack([data.X, data.y]).tolist()]


def below_header(extra, text=None):
    header, body = (text or saved()).split("\n", 1)
    return f"{header}\n{extra}\n{body}"


SAME = {
    "clean": saved(),
    "semicolons": saved(";"),
    "tabs": saved("\t"),
    "bars": saved("|"),
    "spaces": saved(" "),
    "aligned": saved("", lambda v: f"{v:10}", [f"{name:>10}" for name in HEADER]),
    "tabs and spaces": saved(" \t "),
    "padded": saved(", "),
    "padded and quoted": saved(", ", '"{}"'.format),
    "windows": saved(end="\r\n"),
    "old mac": saved(end="\r"),
    "no last line end": saved().strip(),
    "trailing separator": saved(end=",\n"),
    "trailing separator in the body": saved(end=",\n").replace("price,", "price"),
    "trailing separator in the header": saved().replace("price", "price,"),
    "decimal commas": saved(";", lambda v: str(v).translate(EUROPEAN)),
    "decimal commas and tabs": saved("\t", lambda v: str(v).translate(EUROPEAN)),
    "decimal commas and spaces": saved(" ", lambda v: str(v).translate(EUROPEAN)),
    "quoted decimal commas": saved(",", lambda v: f'"{v}"'.translate(EUROPEAN)),
    "three decimals": saved(";", lambda v: f"{v:.3f}".translate(EUROPEAN)),
    "thousands commas": saved(",", '"{:,}"'.format),
    "thousands commas and tabs": saved("\t", "{:,}".format),
    "thousands points": saved(";", lambda v: f"{v:,}".translate(EUROPEAN)),
    "thousands spaces": saved(";", lambda v: f"{v:,}".replace(",", " ").replace(".", ",")),
    "narrow spaces": saved(";", lambda v: f"{v:,}".replace(",", "\u202f")),
    "apostrophes": saved(";", lambda v: f"{v:,}".replace(",", "'")),
    "exponents": saved(",", "{:E}".format),
    "plus signs": saved(",", "{:+}".format),
    "true minus": saved().replace("-", "−"),
    "accounting": saved(",", lambda v: f'"${v:,}"' if v > 0 else f"(${-v})"),
    "euros": saved(";", lambda v: f"{v:,} €".translate(EUROPEAN)),
    "units": saved(",", "{} kg".format),
    "percent": saved(",", lambda v: f"{v * 100:g}%"),
    "persian": saved(",", lambda v: f"{v:,}".translate(PERSIAN)),
    "persian slash": saved(",", lambda v: str(v).replace(".", "/").translate(PERSIAN)),
    "persian separator": saved("،", lambda v: str(v).translate(PERSIAN)),
    "arabic with direction marks": saved(";", lambda v: f"\u200f{v}".translate(ARABIC)),
    "title": "House prices, 2024\n\n" + saved(),
    "title padded by a spreadsheet": "House prices,,\n,,\n" + saved(),
    "title above semicolons": "Prices, by area, and rooms\n" + saved(";"),
    "export details": "Source:,lab\nRows:,8\nDate:,2024-01-31\n\n" + saved(),
    "comments": "# made by a script\n# on a Monday\n" + saved(" "),
    "report above": "Results of the fit\nB0 1.5 2 3\nResidual 3 4\n\nData: " + saved(" "),
    "savetxt header": "# " + saved(),
    "savetxt header and spaces": "# " + saved(" "),
    "separator line": "sep=;\n" + saved(";"),
    "group names": "House,,Sale\n" + saved(),
    "units row": below_header("m2,count,EUR"),
    "empty rows": below_header("\n,,\n   ") + "\n\n,,\n",
    "repeated header": saved() + ",".join(HEADER),
    "footnote": saved() + "\nSource: a survey\n",
    "code fence": f"```csv\n{saved()}```\n",
    "byte-order mark": saved().encode("utf-8-sig"),
    "utf-16": saved("\t", end="\r\n").encode("utf-16"),
    "utf-16 unmarked": saved().encode("utf-16-le"),
    "utf-16 big end": ("\ufeff" + saved()).encode("utf-16-be"),
    "utf-32": saved().encode("utf-32"),
}


@pytest.mark.parametrize("form", SAME)
def test_same_as_the_clean_file(form):
    data = read(SAME[form])
    assert numbers(data) == ROWS
    assert (*data.names, data.target) == HEADER


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("title", ["", "Measurements\n"])
def test_no_header_loses_no_row(separator, title):
    data = read(title + saved(separator, header=()))
    assert numbers(data) == ROWS
    assert data.names == ["column 1", "column 2"]


@pytest.mark.parametrize("separator", [";", "\t", " ", "|"])
def test_decimal_commas_are_not_taken_for_separators(separator):
    text = "1,5;2,25\n2,5;0,435\n3,5;4,5\n".replace(";", separator)
    assert numbers(read(text)) == [(1.5, 2.25), (2.5, 0.435), (3.5, 4.5)]
    text = "1;2,25\n2;0,435\n3;4,5\n".replace(";", separator)
    assert numbers(read(text)) == [(1, 2.25), (2, 0.435), (3, 4.5)]


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1252", ("Größe", "température", "Preis €")),
        ("cp1256", ("مساحت", "اتاق", "قيمت")),
        ("cp1251", ("площадь", "комнаты", "цена")),
        ("cp1250", ("wysokość", "věk", "cena")),
        ("utf-16", ("مساحت", "اتاق", "قیمت")),
        ("utf-8", ("é", "µ", "y")),
    ],
)
def test_names_survive_their_encoding(encoding, header):
    data = read(saved(";", header=header).encode(encoding))
    assert (*data.names, data.target) == header


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n0,435;1\n1,234;2\n", [0.435, 1.234]),
        ("x;y\n1,234;1,5\n2,345;2\n", [1.234, 2.345]),
        ("x;y\n1.234;1,5\n2.345;2\n", [1234, 2345]),
        ("x;y\n1,234;1.5\n2,345;2\n", [1234, 2345]),
        ("x;y\n1.234;1\n1.234.567;2\n", [1234, 1234567]),
        ("x,y\n1.234,1\n2.345,2\n", [1.234, 2.345]),
        ('x,y\n"1,200",1\n950,2\n', [1200, 950]),
        ('x,y\n"1,23,456",1\n950,2\n', [123456, 950]),
        ("x;y\n1,5;1\n2.5;2\n", [1.5, 2.5]),
        ("x;y\n۱٫۲۳۴;1\n۲٫۳۴۵;2\n", [1.234, 2.345]),
        ("x,y\n0.7%,1\n1.1 %,2\n0,3\n", [0.007, 0.011, 0]),
        ("x,y\nTRUE,1\nfalse,2\nTrue,2\n", [1, 0, 1]),
        ("x;y\n" + "1;1\n" * 900 + "1.234;2\n" + "1;2,5\n" * 900, [1] * 900 + [1234] + [1] * 900),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mark_is_read_by_its_company(text, expected):
    assert read(text).X[:, 0].tolist() == expected


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("x;y\n1,234;1\n2,345;2\n", "'1,234' in column 'x' could be 1.234 or 1234"),
        ("x;y\n1.234;1\n2.345;2\n", "'1.234' in column 'x'"),
        ("x\ty\n1,234\t1\n2,345\t2\n", "'1,234' in column 'x'"),
        ("x\ty\n1.200\t1\n950\t2\n", "'1.200' in column 'x'"),
        ("x;y\n1,234;1\n2.5;2\n3,5;2\n", "'1,234' in column 'x'"),
        ("x,y\n12%,1\n15,2\n30%,2\n", "'15' without it"),
        ("x,y\n1,5,2,5\n2,5,3,5\n", "Row 2, '1,5,2,5', has 4 cells"),
        ("x,y\n1,2,5\n2,3,5\n4,3,5\n", "has 3 cells"),
        ('x,y,note\n1,2,"5 inch\n2,3,a\n3,5,b\n', "Line 2 opens a quotation mark"),
        ("x,y\n$1,1\n$2,2\n€3,2\n$4,1\n", "is in '\\$' but has '€3'"),
        (saved() + "\nage,pets,wage\n1,2,3\n", "Row 11 starts a second table"),
        ("", "empty"),
        ("x,y\n", "no rows of data"),
        ("x\n1\n2\n", "only the column 'x'"),
        ("x,y\nc,a\nd,b\n", "target 'y' holds text such as 'a'"),
        ("x,y\n1,2\n?,3\n", "Only 1 row .* 'x' is missing"),
        ("id,y\n1,2\n2,3\n", "'id' is left out as an index"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "damaged or locked"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_messages_name_the_cause(text, named):
    with pytest.raises(InputError, match=named):
        read(text)


def test_the_decimal_option_settles_a_doubt():
    text = "x;y\n1,234;1\n2,345;2\n"
    assert read(text, decimal=",").X[:, 0].tolist() == [1.234, 2.345]
    assert read(text, decimal=".").X[:, 0].tolist() == [1234, 2345]


def test_a_doubt_in_an_unused_column_stops_nothing():
    assert numbers(read("x;z;y\n1;1,234;1\n2;2,345;2\n", features=["x"])) == [(1, 1), (2, 2)]


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=3, max_size=8),
    st.sampled_from(["{!r}", "{:.25e}", "{:,.20f}"]),
    st.sampled_from([{}, EUROPEAN, PERSIAN]),
)
def test_numbers_are_correctly_rounded(values, form, script):
    cells = [form.format(value) for value in [0.5, *values]]
    text = "x;y\n" + "".join(f"{cell.translate(script)};1\n" for cell in cells)
    assert read(text).X[:, 0].tolist() == [float(cell.replace(",", "")) for cell in cells]


def test_every_dropped_row_is_counted_once_with_its_reason():
    flawed = "?,NA,1\n1,2,\n1,inf,2\nabout 5,1,1\n\n1,2,3,4\n1,#DIV/0!,1e999"
    data = read(below_header(flawed))
    assert numbers(data) == ROWS
    assert {(d.reason, d.count, d.first_rows) for d in data.dropped} == {
        ("'area' is missing", 1, (2,)),
        ("'price' is missing", 1, (3,)),
        ("'rooms' is infinite", 1, (4,)),
        ("'area' is not a number, such as 'about 5'", 1, (5,)),
        ("no values", 1, (6,)),
        ("wrong number of cells", 1, (7,)),
        ("'price' is infinite", 1, (8,)),
    }


def test_a_gap_in_an_unused_column_costs_no_row():
    assert len(read("x,y,z\n1,2,?\n2,3\n3,5,1\n", "y", ["x"]).y) == 3


def test_a_total_is_no_observation():
    data = read("name,x,y\nAl,1,2\nBo,2,3\nCy,4,4\nDi,5,9\nTotal,12,18\nMean,3,4.5\n")
    assert numbers(data) == [(1, 2), (2, 3), (4, 4), (5, 9)]
    assert str(data.dropped[0]) == "Dropped 2 rows (6, 7): totals or other summary."


def test_a_total_without_a_label_is_known_by_its_sums():
    data = read(saved() + ",".join(map(str, np.sum(ROWS, axis=0))) + "\n\n")
    assert numbers(data) == ROWS


def test_dates_saved_as_a_spreadsheets_day_numbers_are_dates():
    assert read("date,x,y\n45300,1,2\n45310,2,5\n45333,3,5\n").left_out == {"date": "dates"}


def test_a_few_rows_may_add_up_by_chance():
    assert len(read("x,y\n0,0\n1,2\n2,4\n3,6\n4,8\n10,20\n").y) == 6


@pytest.mark.parametrize("shift", range(3))
def test_long_utf8_is_known_wherever_its_sample_ends(shift):
    data = read(f"{'x' * shift}قد,وزن\n" + "۱۲۳۴۵۶۷۸۹,۱۲۳۴۵۶۷۸۹€\n" * 3000)
    assert (data.target, data.y[-1]) == ("وزن", 123456789)


def test_a_category_called_average_is_one():
    assert len(read("grade,y\ngood,1\naverage,2\ngood,3\naverage,4\n").y) == 4


def test_categories_are_encoded_against_a_named_baseline():
    data = read("town,y\nRey,1\n qom ,2\nQom,3\nAmol,4\nREY,5\nQom,6\nRey,7\nNA,8\nYazd,?\n")
    assert data.names == ["town=Qom", "town=Rey"]
    assert data.baselines == {"town": "Amol"}
    assert data.X.T.tolist() == [[0, 1, 1, 0, 0, 1, 0], [1, 0, 0, 0, 1, 0, 1]]
    assert data.encode({"town": "Rey"}).tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "levels", [("AA", "Aa", "aa"), ("Full", "None", "Part"), ("0", "1", "2", "3+")]
)
def test_distinct_labels_stay_distinct(levels):
    data = read("kind,y\n" + "".join(f"{level},1\n" for level in levels) * 3)
    assert data.inputs[0].levels == levels


@pytest.mark.parametrize("name", ["", "Id", "Unnamed: 0", "PassengerId", "Serial No.", "ردیف"])
def test_an_index_is_left_out_visibly_unless_asked_for(name):
    text = f"{name},x,y\n1,5,2\n2,3,3\n3,8,5\n"
    data = read(text)
    assert data.names == ["x"]
    (index,) = data.left_out
    assert read(text, features=[index]).X[:, 0].tolist() == [1, 2, 3]


@pytest.mark.parametrize("header", ["x", "day", "acid", "year"])
def test_a_feature_may_count_up(header):
    assert read(f"{header},z,y\n1,5,2\n2,3,3\n3,8,5\n").names == [header, "z"]


def test_row_labels_without_a_name_as_r_writes_them():
    data = read('"x" "y"\n"1" 5 2\n"2" 3 3\n"3" 8 5\n')
    assert (data.names, numbers(data)) == (["x"], [(5, 2), (3, 3), (8, 5)])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("country,2019,2020\nA,1.5,2\nB,2.5,3\n", ["2019"]),
        ("0,1,2\n1.5,2,3\n2.5,1,4\n", ["0", "1"]),
        ("x,y,a,b,c,d,e\n1,2,,,,,\n2,3,,,,,\n", ["x"]),
        ("x,x,y\n1,2,3\n2,1,4\n", ["x", "x (2)"]),
        ('"area\n(m2)",y\n1,2\n2,3\n', ["area (m2)"]),
        ("Rows,2\n\nname,x,y\nAl,1,2\nBo,2,3\n", ["x"]),
    ],
)
def test_unusual_headers(text, names):
    data = read(text)
    assert (data.names, len(data.y)) == (names, 2)


def test_text_and_dates_are_left_out_visibly():
    rows = (f'2024-01-0{n},0{n}/02/2024,"says {n},\nand more",{n * n},{n}\n' for n in range(1, 7))
    text = "day,paid,remark,x,y\n" + "".join(rows)
    assert list(read(text).left_out) == ["day", "paid", "remark"]
    assert read(text, features=["day"]).X[:, 0].tolist() == [0, 1, 2, 3, 4, 5]
    with pytest.raises(InputError, match="could be 2024-02-01 or 2024-01-02"):
        read(text, features=["paid"])


def test_columns_are_found_however_their_name_is_typed():
    data = read(saved(header=("Area ", "ROOMS", "قيمت")), "قیمت", ["rooms"])
    assert data.names == ["ROOMS"]
    with pytest.raises(InputError, match="no column 'z'; choose from 'area', 'rooms', 'price'"):
        read(saved(), "z")
    with pytest.raises(InputError, match="is the target"):
        read(saved(), features=["price"])


@given(st.text(alphabet="0123456789,,,;;..\t\n\n\n\r \"'%$-()e?xé۱٫/\0\u200f", max_size=60))
def test_any_text_gives_finite_arrays_or_a_message(text):
    try:
        data = read(text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert np.isfinite(data.X).all() and np.isfinite(data.y).all()


@pytest.mark.parametrize(
    ("file", "target", "rows", "width", "left_out"),
    [
        ("Advertising.csv", "sales", 200, 3, ["column 1"]),
        ("Auto.csv", "mpg", 392, 7, ["name"]),
        ("winequality-red.csv", "quality", 1599, 11, ["Id"]),
        ("insurance.csv", "charges", 1338, 8, []),
        ("ex1data1.txt", None, 97, 1, []),
        ("anscombe.csv", "y1", 11, 5, []),
    ],
)
def test_real_tables_need_no_editing(real_data, file, target, rows, width, left_out):
    data = read((real_data / "tables" / file).read_bytes(), target)
    assert (data.X.shape, list(data.left_out)) == ((rows, width), left_out)
