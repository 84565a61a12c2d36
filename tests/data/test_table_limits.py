import pytest

from engine import InputError
from engine.data.tables import limits, load_table, read_table, select
from engine.data.tables.files import text
from engine.data.tables.values import cells


def test_a_large_file_is_refused_unread(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_MEGABYTES * 10**6 + 1)
    with pytest.raises(InputError, match=f"limit of {limits.MAX_FILE_MEGABYTES} MB"):
        load_table(path)


@pytest.mark.parametrize(
    ("rows", "columns", "things"),
    [(limits.MAX_ROWS + 1, 2, "rows"), (3, limits.MAX_COLUMNS + 1, "columns")],
)
def test_a_shape_past_the_limit_is_refused(rows, columns, things):
    with pytest.raises(InputError, match=f"{things} and the limit is"):
        read_table((b"1," * (columns - 1) + b"1\n") * rows)


def test_short_rows_count_as_the_cells_they_would_become():
    with pytest.raises(InputError, match="cells and the limit is"):
        read_table((b"1," * 999 + b"1\n") * 30 + b"1\n" * 100_000)


def test_many_categories_must_be_asked_for_and_too_many_are_refused():
    def table(levels):
        rows = "".join(f"town {n % levels},{n % 7},{n}\n" for n in range(1000))
        return read_table(f"town,x,y\n{rows}".encode())

    assert select(table(limits.MAX_CATEGORIES)).names == ["x"]
    assert len(select(table(limits.MAX_CATEGORIES), "y", ["town"]).names) == 199
    with pytest.raises(InputError, match="over 200 values"):
        select(table(limits.MAX_CATEGORIES + 1), "y", ["town"])


def test_categories_may_not_swell_past_the_limit():
    rows = "".join(f"town {n},1\n" for n in range(200)) * 1000
    with pytest.raises(InputError, match="a column for each category"):
        select(read_table(f"town,y\n{rows}".encode()), "y", ["town"])


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_read_in_blocks_gives_what_it_gives_whole(monkeypatch, end):
    rows = [f'{n},"a{end * (n % 7 == 0 and end != chr(13))}b ""c""",{n}.5' for n in range(600)]
    rows[300], rows[400], rows[500] = "<5,a,1", "1,a,2,3", '7,a,"1,234.5"'
    content = end.join(["x,note,y", *rows, "", "Source: a lab"]).encode()
    whole = select(read_table(content), "y", ["x"])
    monkeypatch.setattr(text, "_BLOCK_BYTES", 100)
    parts = select(read_table(content), "y", ["x"])
    assert parts.y.tolist() == whole.y.tolist() and whole.y[498] == 1234.5
    assert [each.rows.tolist() for each in parts.dropped] == [[402], [302]]


def test_running_out_of_memory_is_a_message(monkeypatch):
    monkeypatch.setattr(limits, "_SPARE_BYTES", 2**60)
    monkeypatch.setattr(limits, "_BYTES_A_CELL", 2**60)
    with pytest.raises(InputError, match="not enough free memory"):
        read_table(b"x,y\n1,2\n2,3\n")


def test_numbers_are_the_same_once_their_text_is_let_go(monkeypatch):
    monkeypatch.setattr(cells, "_KEPT_BYTES", 0)
    rows = [f"{n} kg;{n},5" for n in range(3000)] + ["<5;1", "NA;1", "1,250 kg;2"]
    data = select(read_table("\n".join(["x;y", *rows]).encode()))
    assert data.X[:, 0].tolist() == [*range(3000), 1.25]
    assert "Column 'x' is in 'kg'." in data.notes and "'<5'" in data.dropped[0].reason
