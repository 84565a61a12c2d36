import pytest

from engine import InputError
from engine.data.tables import default_features, load_table, read_table, select

CONTENT = b"a,b,y\n1,5,2\n2,3,4\n4,4,7\n"


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        *(({"decimal": mark}, "decimal mark") for mark in ("comma", "", ".,", 1, ["."])),
        ({"sheet": "Sheet1"}, "no sheet 'Sheet1'"),
    ],
)
def test_an_unknown_option_is_refused(tmp_path, option, cause):
    (tmp_path / "table").write_bytes(CONTENT)
    with pytest.raises(InputError, match=cause):
        read_table(CONTENT, **option)
    with pytest.raises(InputError, match=cause):
        load_table(str(tmp_path / "table"), **option)


def test_the_letters_of_one_text_are_not_taken_for_features():
    with pytest.raises(InputError, match="list of names"):
        select(read_table(CONTENT), "y", "ab")


def test_an_unknown_target_has_no_default_features():
    with pytest.raises(InputError, match="no column 'z'"):
        default_features(read_table(CONTENT), "z")
