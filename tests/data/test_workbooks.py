import datetime
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from engine import InputError
from engine.data.tables import limits, read_table, select, sheet_names, table_megabytes

TABLE = [["x", "y"], [1.234, 0.1 + 0.2], [2.345, 1e-30], [1200, -5]]


def saved(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return as_bytes(book)


def as_bytes(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def rewritten(content, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return file.getvalue()


def test_numbers_below_a_title_and_beside_a_margin():
    data = select(read_table(saved(a=[["Report"], [], *([None, *row] for row in TABLE)])))
    assert (data.names, data.target) == (["x"], "y")
    assert data.X[:, 0].tolist() == [1.234, 2.345, 1200]
    assert data.y.tolist() == pytest.approx([0.3, 1e-30, -5], rel=1e-15, abs=0)


def test_numbers_typed_as_text_do_not_change_the_true_numbers():
    data = select(read_table(saved(a=[["x", "y"], [1.234, "1,5"], ["2,5", "۲"], [3, 4]])))
    assert (data.X[:, 0].tolist(), data.y.tolist()) == ([1.234, 2.5, 3], [1.5, 2, 4])


def test_dates_truth_values_and_errors():
    day = datetime.date(2024, 1, 1)
    rows = [[day + datetime.timedelta(n), n % 2 == 0, "#DIV/0!" if n == 1 else n] for n in range(4)]
    data = select(read_table(saved(a=[["day", "on", "y"], *rows])), "y", ["day", "on"])
    assert data.X.tolist() == [[0, 1], [2, 1], [3, 0]]
    assert str(data.dropped[0]) == "Dropped row 3: 'y' is missing."


def test_the_first_sheet_with_a_table_unless_another_is_named():
    content = saved(cover=[["Read me"]], first=TABLE, second=[["a", "b"], [1, 2], [3, 4]])
    assert "Read sheet 'first', one of 3." in read_table(content).notes
    assert select(read_table(content, sheet="second")).target == "b"
    with pytest.raises(InputError, match="no sheet 'z'; choose from 'cover', 'first', 'second'"):
        read_table(content, sheet="z")


def test_sheets_are_listed_whether_or_not_they_hold_a_table():
    book = openpyxl.load_workbook(io.BytesIO(saved(cover=[["Read me"]], secret=TABLE, empty=[])))
    book["secret"].sheet_state = "hidden"
    assert sheet_names(as_bytes(book)) == ["cover", "empty"]
    assert sheet_names(b"x,y\n1,2\n") == sheet_names(b"") == []
    with pytest.raises(InputError, match="no table"):
        read_table(as_bytes(book))


@pytest.mark.parametrize("read", [sheet_names, read_table])
def test_listing_and_reading_refuse_the_same_files(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_MEGABYTES", 1)
    content, archive = saved(a=TABLE), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("notes.txt", "")
    for bad, cause in (
        (content[:-100], "damaged"),
        (b"\xd0\xcf\x11\xe0", "damaged or locked"),
        (archive.getvalue(), "not an XLSX"),
        (rewritten(content, lambda xml: xml + b" " * 10**6), "unpacks to more than"),
    ):
        with pytest.raises(InputError, match=cause):
            read(bad)


def test_a_workbook_is_expected_to_need_more_memory_than_text():
    assert table_megabytes(b"PK\x03\x04" + bytes(10**6)) > table_megabytes(b"PK,y" + bytes(10**6))


@pytest.mark.parametrize("far_cell", ["XFD1048576", "BZ1000000"])
def test_a_far_cell_is_refused_before_its_rectangle_is_filled(far_cell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[far_cell] = 1
    with pytest.raises(InputError, match="the limit is"):
        read_table(as_bytes(book))


def test_cells_that_do_not_name_their_place_are_read_and_limited():
    content = rewritten(saved(a=TABLE), lambda xml: re.sub(rb'<c r="\w+"', b"<c", xml))
    assert select(read_table(content)).X[:, 0].tolist() == [1.234, 2.345, 1200]
    far_and_wide = b'<row r="1000000">' + b"<c><v>1</v></c>" * 90
    with pytest.raises(InputError, match="the limit is"):
        read_table(rewritten(content, lambda xml: xml.replace(b'<row r="4">', far_and_wide)))


def test_a_far_cell_that_is_only_formatted_is_harmless():
    book = openpyxl.load_workbook(io.BytesIO(saved(a=TABLE)))
    book.active["XFD1048576"].number_format = "0.00"
    assert read_table(as_bytes(book)).rows == 3


def test_text_that_swells_by_being_shared_is_refused():
    content = saved(a=[["x", "y"], *[["TEXT", 1]] * 300])
    with pytest.raises(InputError, match="limit of 250 MB"):
        read_table(rewritten(content, lambda xml: xml.replace(b"TEXT", b"a" * 10**6)))


def test_damage_gives_a_message():
    content = saved(a=TABLE)
    for damaged in (
        content[:-100],
        content[:200] + bytes(2000) + content[2200:],
        rewritten(content, lambda xml: xml.replace(b"<row", b"<<row").replace(b"</v>", b"")),
    ):
        with pytest.raises(InputError, match=r"damaged|no table"):
            read_table(damaged)


def test_xls_with_a_margin_merged_cells_and_dates():
    content = (Path(__file__).with_name("table_cases") / "merged-cells.xls").read_bytes()
    data = select(read_table(content), "y", ["year", "day"])
    assert data.X.tolist() == [[2020, 0], [2020, 2], [2021, 4], [2021, 6]]
    assert (data.y[0], data.row_numbers[0]) == (1.234, 3)


def test_merged_numbers_on_a_later_sheet():
    rows = [["x", "year", "y"], [1, 2020, 2], [2, None, 5], [3, None, 6], [4, 2021, 7]]
    book = openpyxl.load_workbook(io.BytesIO(saved(cover=[["Read me"]], data=rows)))
    book["data"].merge_cells("B2:B3")
    assert select(read_table(as_bytes(book))).X.tolist() == [[1, 2020], [2, 2020], [4, 2021]]


def ods(*rows):
    table = "".join(f"<table:table-row{row}</table:table-row>" for row in rows)
    content = (Path(__file__).with_name("table_cases") / "format.ods").read_bytes()
    return rewritten(
        content,
        lambda xml: re.sub(rb"(?s)<table:table-row.*</table:table-row>", table.encode(), xml),
    )


def ods_cell(value, more=""):
    return f'<table:table-cell office:value-type="float" office:value="{value}" {more}/>'


def test_merged_cells_in_ods():
    merged = ods_cell(7, 'table:number-rows-spanned="2"')
    content = ods(
        ' table:number-rows-repeated="2">' + ods_cell(1) + ods_cell(4),
        ">" + merged + ods_cell(5),
        "><table:covered-table-cell/>" + ods_cell(6),
    )
    assert select(read_table(content)).X[:, 0].tolist() == [1, 1, 7, 7]


def test_a_sheet_that_swells_ends_only_the_process_that_reads_it(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHEET_MEGABYTES", 100)
    row = ' table:number-rows-repeated="100000">'
    with pytest.raises(InputError, match="too large to open"):
        read_table(ods(row + ods_cell(1, 'table:number-columns-repeated="120"')))
    assert select(read_table(saved(a=TABLE))).target == "y"


def test_formulas_saved_as_zero_are_not_taken_for_values():
    content = saved(a=[["x", "y"], [1, "=A2*2"], [2, "=A3*2"], [4, "=A4*2"]])
    with pytest.raises(InputError, match="'y' holds formulas"):
        select(
            read_table(rewritten(content, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", xml)))
        )
    computed = rewritten(content, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>3</v>", xml))
    assert select(read_table(computed)).y.tolist() == [3, 3, 3]
