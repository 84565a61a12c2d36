"""Each kind of guess, on tables other than the sample files, and where it must not be made."""

import datetime
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from engine import InputError
from engine.data.tables import (
    Kind,
    Overrides,
    Role,
    as_matrix,
    default_sigma,
    default_target,
    read_table,
    select,
)

X = [3, 1, 4, 8, 5, 9, 2, 6, 7, 10]
Y = [6.5, 2.25, 8.5, 15.75, 10.5, 18.25, 4.5, 11.75, 14.5, 20.25]


def table(text, **given):
    return read_table(text.encode(), given=Overrides(**given))


def csv(separator=",", **columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def column(cells, name="x", **given):
    return table(csv(";", **{name: cells, "y": [*Y, *Y][: len(cells)]}), **given).columns[0]


def names(text, **given):
    return [each.name for each in table(text, **given).columns]


BODY = csv(x=X, y=Y).partition("\n")[2]
WORLD_BANK = (
    '\ufeff"Data Source","Indicators",\n\n"Last Updated Date","2024-06-28",\n\n'
    '"Country Name","Country Code","Indicator Name","1960","1961","2020","2021","2022",\n'
    '"Aruba","ABW","Births, total","","","","","",\n'
) + "".join(
    f'"Land {x}","L{x}","Births, total","","1","{x}","{y}","",\n' for x, y in zip(X, Y, strict=True)
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("land,1990,2000,2015\nA,1.5,2,9\nB,2.5,3,1\nC,1,3,1\n", "land 1990 2000 2015"),
        ("land,2021,2020\nA,1.5,2\nB,2.5,3\nC,1,3\n", "land 2021 2020"),
        ("land,2020\nA,1.5\nB,2.5\nC,1\n", "land 2020"),
        ("1401,1402,1403\n5,2,9\n7,3,1\n1,3,1\n", "1401 1402 1403"),
        ("land,2019,2020,2021\nA,1900,1500,1750\nB,2050,1300,1400\n", "land 2019 2020 2021"),
        ("land,2020-01,2020-02\nA,1.5,2\nB,2.5,3\n", "land 2020-01 2020-02"),
        ("sample,400,450,500\nA,0.1,0.2,0.4\nB,0.3,0.4,0.9\n", "sample 400 450 500"),
        ("401.2,403.9,410.1\n" + "0.1,0.2,0.4\n0.3,0.4,0.9\n" * 2, "401.2 403.9 410.1"),
        (",Births,\nland,2019,2020\nA,1.5,2\nB,2.5,3\n", "land 2019 2020"),
        ("dose,Response,\n,before,after\n1,2,3\n2,3,5\n4,1,1\n", "dose before after"),
        (",m,,f,\nage,n,x,n,x\n1,2,3,4,5\n2,3,5,1,1\n4,1,1,2,2\n", "age m_n m_x f_n f_x"),
        ("# Source: a lab, Oslo\n# missing: none\nx,y\n" + BODY, "x y"),
        ("Details,Values\nage,price\n" + BODY, "age price"),
        ("Flats, 2024\nage,price\n" + BODY, "age price"),
        ("time,voltage\ns,mV\n" + BODY, "time voltage"),
        ("# a,b\n# made today\nx,y\n" + BODY, "x y"),
        ("x,y,,slope,2\n" + BODY.replace("\n", ",,,\n").replace(",,,", ",,R2,0.9", 1), "x y"),
        ("|x|y|\n|---|---|\n|1|2|\n|2|5|\n|3|6|\n", "x y"),
    ],
)
def test_headers(text, expected):
    assert [name.replace(" ", "_") for name in names(text)] == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3\n2,5,4\n3,7,9\n",
        "1990,5.5\n1991,6.5\n1992,7\n",
        "A,1,2,3\nB,5,2,7\nC,4,4,1\n",
        "1400,1500\n1450,1610\n1390,1420\n",
        "# Source: a lab, Oslo\n1,2\n2,5\n3,7\n",
        "# Measured 2024\n1 2\n2 5\n3 7\n",
        "% Data set one\n1 2 3\n2 5 4\n3 7 9\n",
        "# height of plants\n1 2 3\n2 5 4\n3 7 9\n",
        "3,2,setosa,virginica\n5.1,3.5,0\n4.9,3.0,0\n4.7,3.2,1\n",
    ],
)
def test_a_first_row_of_data_is_no_header(text):
    read = table(text)
    assert (read.description.layout.header_rows, read.rows) == ((), 3)


def test_a_download_with_years_below_its_details():
    data = select(table(WORLD_BANK), features=["2020"])
    assert (data.target, data.X[:, 0].tolist(), data.y.tolist()) == ("2021", X, Y)
    assert data.row_numbers.tolist() == list(range(7, 17))


@pytest.mark.parametrize("typo", ["3 4.5", "3,4,5", "3;4", "3,,4", "l,4", "3,4..5", "3"])
@pytest.mark.parametrize("line", [1, 3, 5])
def test_a_mistyped_line_is_blamed_and_no_other(typo, line):
    lines = ["1,2", "2,2.5", "4,4", "5,5.5"]
    lines.insert(line - 1, typo)
    data = select(table("\n".join(lines)))
    assert (data.X[:, 0].tolist(), data.y.tolist()) == ([1, 2, 4, 5], [2, 2.5, 4, 5.5])
    assert [each.rows.tolist() for each in data.dropped] == [[line]]


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([*X[:8], -99.99], ["-99.99"]),
        ([*X[:8], 9999], ["9999"]),
        ([*X[:8], 99, 99], ["99"]),
        ([*X[:8], -200, -200], ["-200"]),
        ([*X[:8], -999, 999.9], ["-999", "999.9"]),
        ([*X[:8], -99, -98, -98], ["-99", "-98"]),
        ([-5, 3, -12, 8, 0, -9999], ["-9999"]),
        ([1000, 1900, 1500, 2650, 9999], ["9999"]),
        ([*X, -200], ["-200"]),
        ([18, 35, 62, 80, 99], []),
        ([4.99, 9.99, 5.49, 12.99, 99.99, 99.99], []),
        ([-200, 0, 200, -200, 0, 200, 100], []),
        ([-1, 0, 1, 2, -1, -1], []),
        ([-99, -80, -60, -71], []),
        ([1, 9, 99, 999, 9999], []),
    ],
)
def test_missing_codes(cells, codes):
    read = column(cells)
    assert list(read.missing) == codes
    assert np.isnan(read.values).tolist() == [str(cell) in codes for cell in cells]


def test_a_code_needs_less_evidence_once_it_is_known():
    read = table(csv(a=[*X[:8], -200, -200], b=[-200, *range(100, 1000, 100)]))
    assert [each.missing for each in read.columns] == [("-200",), ("-200",)]
    assert table("# missing is -1\n" + csv(a=[-1, *range(20, 29)], y=Y)).columns[0].missing == (
        "-1",
    )


@pytest.mark.parametrize("word", ["<0.5", "> 100", "<LOD", "BDL", "n.d.", "trace"])
@pytest.mark.parametrize("count", [1, 4, 6])
def test_words_among_measurements_cost_their_rows_only(word, count):
    data = select(table(csv(x=[word] * count + Y[count:], y=X)))
    assert (data.names, data.X[:, 0].tolist()) == (["x"], Y[count:])


@pytest.mark.parametrize(
    "levels",
    [
        ("+", "-"),
        ("+", "++", "-"),
        ("-", "N", "P"),
        ("1a", "1b", "2a"),
        ("A", "a"),
        ("AS", "EU", "NA"),
        ("K", "Na"),
        ("1st", "2nd", "3rd"),
        ("1_low", "2_high"),
        ("5", "10", "control"),
        ("5-10", "<5", ">10"),
        ("2019-20", "2020-21"),
    ],
)
def test_no_level_is_lost(levels):
    assert column([*levels] * 4).levels == levels


def test_a_rare_dash_among_words_is_a_gap_unless_told_otherwise():
    cells = ["a", "b"] * 4 + ["-"]
    assert column(cells).levels == ("a", "b")
    assert column(cells, missing={"x": ()}).levels == ("-", "a", "b")


def test_a_code_does_not_hide_an_uncertainty():
    assert default_target(table(csv(x=X, y=Y, unc=[-9.99, -9.99, *Y[2:]]))) == "y"


def test_a_group_named_once_holds_for_its_rows():
    plots = ["A", "", "", "B", "", "", "", "C", "", ""]
    assert column(plots).values.tolist() == [0, 0, 0, 1, 1, 1, 1, 2, 2, 2]
    assert not table(csv(x=X, y=Y, remark=plots)).columns[2].fill_down


@pytest.mark.parametrize(
    ("rows", "skipped"),
    [
        ("a,1,2|b,2,5|Subtotal,3,7|c,4,1|d,5,3|Subtotal,9,4|Total,12,11", [4, 7, 8]),
        ("North total,30,7|a,10,2|b,20,5|South total,90,4|c,40,1|d,50,3", [2, 5]),
        ("a,10,0.2|b,20,0.5|c,40,0.1|Total,70,0.23", [5]),
        ("a,1,2|b,2,5|c,6,2|Mean,3,3|SD,2.65,1.73|Max,6,5", [5, 6, 7]),
        ("a,5,3|b,7,4|Total,12,7|c,6,2|d,9,5|Total,15,7|All,27,14", [4, 7, 8]),
        ("N,5,3|N,7,4|Max,6,2|S,9,5|All,27,14", [6]),
        ("World,7,9|a,1,2|b,2,5|c,4,2", [2]),
        ("a,1,2|b,2,5|c,6,2|Total,40,70", [5]),
        ("a,1,2|b,2,5|c,6,2|SD,4,7", []),
        ("a,1,2|b,2,5|c,6,2|Max,9,9", []),
        ("Shell,9,8|BP,7,5|Total,6,4", []),
        ("a,1,0|b,2,0|All Bran,3,14|c,5,1", []),
    ],
)
def test_totals_are_known_by_their_arithmetic(rows, skipped):
    assert list(table("name,x,y\n" + rows.replace("|", "\n")).description.skipped_rows) == skipped


def test_a_total_under_any_name_is_known_by_its_sums():
    text = csv(name=["Iran", *"abcdefghij"], x=[sum(X), *X], y=[sum(Y), *Y])
    assert select(table(text)).y.tolist() == Y


@pytest.mark.parametrize(
    "name", ["student_id", "ID", "zip code", "Subject", "Patient No.", "σ", "y_err", "dy", "SD"]
)
def test_identifiers_and_uncertainties_are_neither_target_nor_feature(name):
    data = select(
        table(csv(x=X, y=Y, **{name: [104, 101, 109, 102, 107, 103, 108, 105, 106, 120]}))
    )
    assert (data.names, data.target, list(data.left_out)) == (["x"], "y", [name])


@pytest.mark.parametrize("name", ["errors", "dose", "day", "price index", "humid", "number"])
def test_names_that_only_resemble_those(name):
    assert default_target(table(csv(x=X, ay=Y, **{name: [n * n for n in X]}))) == name


@pytest.mark.parametrize(
    ("header", "sigma"),
    [
        ("t,counts,σ", "σ"),
        ("t (s),V (mV),σ_V (mV)", "σ_V (mV)"),
        ("t,V,u(V)", "u(V)"),
        ("x,y,dx,dy", "dy"),
        ("x,y,xerr,yerr", "yerr"),
        ("x,sd,y,sd y", "sd y"),
        ("x,sd,y", None),
        ("x,y,radius error", None),
    ],
)
def test_the_uncertainty_that_is_clearly_the_targets(header, sigma):
    read = table(csv(**dict.fromkeys(header.split(","), Y)))
    assert default_sigma(read, default_target(read)) == sigma


def test_uncertainties_and_weights():
    read = table("x,y,w\n1,2,4\n2,3,0\n3,5,0.25\n4,4,\n5,9,1\n")
    data = select(read, "y", weights="w")
    assert (data.names, data.sigma.tolist(), data.sigma_is_weights) == (["x"], [0.5, 2, 1], True)
    assert data.row_numbers.tolist() == [2, 4, 6]
    assert "Dropped row 3: 'w' is not above 0." in data.account()
    assert select(read, "y", sigma="w").sigma.tolist() == [4, 0.25, 1]


DAYS = [datetime.datetime(2004, 2, 27) + datetime.timedelta(n) for n in (0, 2, 3, 17, 400)]


@pytest.mark.parametrize(
    "pattern",
    [
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%m/%d/%y", "%Y/%m/%d", "%Y%m%d"),
        *("%d-%b-%Y", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%d%b%Y", "%Y年%m月%d日"),
        *("%Y-%m-%dT10:00:00+03:30", "%Y-%m-%d 10:00:00.5 UTC", "%d/%m/%Y 9:05 PM", "%Y%m%dT1030"),
    ],
)
def test_spellings_of_a_date(pattern):
    data = select(table(csv(";", day=[f"{day:{pattern}}" for day in DAYS], y=Y[:5])))
    assert data.X[:, 0].tolist() == [0, 2, 3, 17, 400]
    assert data.inputs[0].shown(0).startswith("2004-02-27")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1949-01", "1949-02", "1949-04"], [0, 31, 90]),
        (["Jan-49", "Feb-49", "Apr-49"], [0, 31, 90]),
        (["Nov-20", "Dec-20", "Jan-21"], [0, 30, 61]),
        (["Dec-68", "Jan-69", "Feb-69"], [0, 31, 62]),
        (["2023 Q4", "2024 Q1", "2024 Q2"], [0, 92, 183]),
        (["2023M12", "2024M01", "2024M02"], [0, 31, 62]),
        (["01.02.2024", "01.03.2024", "02.03.2024"], [0, 29, 30]),
        (["2024-03-31T01:00+01:00", "2024-03-31T14:00+02:00", "2024-04-01T00:00Z"], [0, 0.5, 1]),
        (["2024-01-30", "31/01/2024", "1 Feb 2024 12:00"], [0, 1, 2.5]),
        (["2024-02-28", "2024-02-31", "NA", "2024-03-01"], [0, np.nan, np.nan, 2]),
        (["۱۴۰۳/۰۶/۳۱", "۱۴۰۳/۰۷/۰۱", "۱۴۰۳/۱۲/۳۰", "۱۴۰۴/۰۱/۰۱"], [0, 1, 180, 181]),
        (["14030231", "14030301", "14030302", "14030304"], [0, 1, 2, 4]),
        (["۳۱ فروردین ۱۴۰۳", "۱ اردیبهشت ۱۴۰۳", "۱ خرداد ۱۴۰۳"], [0, 1, 32]),
        (["11:30 AM", "12:00 PM", "1:15 pm"], [0, 30, 105]),
        (["18.00.00", "19.00.00", "19.00.30"], [0, 60, 60.5]),
        (["23:50", "23:59", "00:10"], [0, 9, 20]),
        (["1:00.0", "1:30.0", "2:15.0"], [0, 0.5, 1.25]),
    ],
)
def test_dates_and_times_as_numbers(cells, expected):
    read = column(cells)
    assert (read.kind, read.problem) == (Kind.DATE, "")
    np.testing.assert_array_equal(read.values, expected)


@pytest.mark.parametrize(
    ("cells", "format", "expected"),
    [
        (["01/02/2024", "01/03/2024"], "day-first", [0, 29]),
        (["01/02/2024", "01/03/2024"], "month-first", [0, 1]),
        (["24/11/13", "24/11/14"], "year-first", [0, 1]),
        (["Jan 01", "Jan 02"], "month-first", [0, 1]),
        (["13/01/2024", "01/14/2024", "15/01/2024"], "day-first", [0, np.nan, 2]),
    ],
)
def test_a_date_that_reads_two_ways_waits_for_its_format(cells, format, expected):
    with pytest.raises(InputError, match="say whether the day, the month"):
        select(table(csv(day=cells, y=Y[: len(cells)])))
    np.testing.assert_array_equal(column(cells, formats={"x": format}).values, expected)


def test_one_row_anywhere_settles_the_order():
    days = ["01/02/2024"] * 150 + ["13/02/2024"] + ["02/02/2024"] * 900
    assert select(table(csv(day=days, y=range(len(days))))).X.max() == 12


def test_dates_are_typed_on_their_own_calendar():
    data = select(table(csv(day=["1403/06/30", "1403/06/31", "1403/07/02"], y=Y[:3])))
    assert data.encode({"day": "۱۴۰۳/۰۷/۱۰"}).tolist() == [[11]]
    assert data.encode({"day": datetime.date(2024, 9, 22)}).tolist() == [[2]]
    assert data.inputs[0].shown(11) == "1403-07-10"
    with pytest.raises(InputError, match="write it like 1403-06-30"):
        data.encode({"day": "1403/07/31"})


def test_a_second_file_is_read_as_the_first_was():
    days = [f"{day:%d/%m/%Y}" for day in DAYS]
    first = table(csv(day=days, chr=[1, 2, "X", 1, 2], y=Y[:5]), kinds={"chr": Kind.CATEGORY})
    data = select(first, "y", ["day", "chr"])
    second = data.encode_table(table("CHR,note,day\n2,a,01/03/2004\n7,b,02/03/2004\n1,c,\n"))
    assert (second.X.tolist(), second.row_numbers.tolist()) == ([[3, 1, 0]], [2])
    assert list(second.account()) == [
        "Dropped row 3: 'CHR' is not a fitted level, such as '7'.",
        "Dropped row 4: 'day' is missing.",
    ]
    with pytest.raises(InputError, match="no column 'day'"):
        data.encode_table(table("chr,x\n1,2\n"))


@pytest.mark.parametrize("text", ["x\n7\n", "x\n7", "y,x\n,7\n", "x,y\n7,\n"])
def test_one_row_is_enough_to_predict(text):
    assert select(table(csv(x=X, y=Y))).encode_table(table(text)).X.tolist() == [[7]]


def test_every_guess_can_be_changed():
    text = "a,b\n1,2\n2,3\n\nid,x,y,z\n1,5,2,0\n2,-99,3,0\n3,8,5,0\n4,7,5,0\n5,6,1,0\n9,9,9,9\n"
    read = table(
        text,
        header_rows=(5,),
        rows=(6, 10),
        columns=(1, 3),
        skipped_rows=(9,),
        missing={"x": ("6",)},
        roles={"ID": Role.VARIABLE},
    )
    data = select(read)
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 5], [2, -99], [3, 8]], [2, 3, 5])
    assert names(text, rows=(6, None)) == ["id", "x", "y", "z"]
    assert names(csv(x=X, y=Y), header_rows=()) == ["column 1", "column 2"]
    assert names("a;b,c\n1;2,3\n", separator=",") == ["a;b", "c"]
    assert (
        read_table("قد,y\n1,2\n".encode("cp1256"), given=Overrides(encoding="cp1256"))
        .columns[0]
        .name
        == "قد"
    )
    with pytest.raises(InputError, match="no column 'w'"):
        table(csv(x=X, y=Y), kinds={"w": Kind.TEXT})


@pytest.mark.parametrize("sign", "£¥€")
@pytest.mark.parametrize("rows", [1, 40])
def test_a_currency_sign_in_a_windows_file(sign, rows):
    text = csv(spend=[f"{sign}{x}" for x in X] * rows, y=Y * rows)
    assert select(read_table(text.encode("cp1252"))).X[:, 0].tolist() == X * rows


@pytest.mark.parametrize(
    ("start", "program"),
    [(b"$FL2@(#) SPSS", "SPSS"), (b"<stata_dta><header>", "Stata"), (b"\x72\x02\x01\0", "Stata")],
)
def test_files_of_other_programs_are_named(start, program):
    with pytest.raises(InputError, match=f"{program} data file; save the table as CSV"):
        read_table(start + bytes(200))


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("gene,a,error\nTP53,1,2\nMYC,,4\nTotal,1,6\n", "TP53 MYC", "a error"),
        ("sample,400,450\n11,1,2\n12,,4\n", "11 12", "400 450"),
        (",2019,2020\nA,1,2\nB,,4\n", "A B", "2019 2020"),
        ("a,b\n1,2\n,4\n", "row_1 row_2", "a b"),
    ],
)
def test_a_table_as_a_matrix(text, rows, columns):
    matrix = as_matrix(table(text))
    np.testing.assert_array_equal(matrix.values, [[1, 2], [np.nan, 4]])
    assert [name.replace(" ", "_") for name in matrix.row_names] == rows.split()
    assert list(matrix.column_names) == columns.split()


def test_the_leukaemia_matrix(real_data):
    matrix = as_matrix(read_table((real_data / "matrices" / "leukaemia.csv").read_bytes()))
    assert matrix.values.shape == (5000, 38) and np.isfinite(matrix.values).all()
    assert (matrix.row_names[0], matrix.column_names[0]) == ("M12759_at", "ALL_19769_B-cell")


CELLS = [
    *("", "1", "2", "2.5", "1,234", "-99.99", "9999", "2020", "2021", "20240101", "45300", "inf"),
    *(
        "1e308",
        "<5",
        "5%",
        "-",
        "+",
        "NA",
        "TRUE",
        "a",
        "Total",
        "Max",
        "SD",
        "id",
        "σ",
        "date",
        "#",
    ),
    *("# a", "01/02/2024", "13/02/24", "0001-01-01", "9999-12-31", "1403/12/30", "Jan-20", "23:59"),
    *("0:10", "9999:00", "10:00+99", "2024-01-01T10:00Z", "²", "۱۲", '"'),
]


@for_any(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=8),
    st.sampled_from(";, "),
    st.fixed_dictionaries(
        {},
        optional={
            "header_rows": st.sampled_from([(), (1,), (2, 3)]),
            "rows": st.sampled_from([(1, None), (2, 4), (4, 30)]),
            "columns": st.sampled_from([(2, None), (1, 2)]),
            "kinds": st.sampled_from(Kind).map(lambda kind: {"": kind}),
            "formats": st.sampled_from(["jalali", "spreadsheet", "running-clock"]).map(
                lambda f: {"": f}
            ),
            "fill_down": st.just({"": True}),
            "missing": st.just({"": ("a", "1", "(")}),
        },
    ),
)
def test_any_cells_and_choices_give_arrays_or_a_message(rows, separator, given):
    text = "\n".join(map(separator.join, rows))
    with suppress(InputError):
        assert not np.isinf(as_matrix(table(text, **given)).values).any()
    with suppress(InputError):
        read = table(text, **given)
        assert len(read.written(list(range(1, read.description.last_row + 1)))) >= read.rows
        data = select(read)
        assert np.isfinite(data.X).all() and np.isfinite(data.y).all()
        assert len(data.y) + sum(each.count for each in data.dropped) == read.rows
        assert np.isfinite(data.encode_table(read).X).all()
