import argparse

import pytest

from engine import InputError
from engine.cli import table_options

TABLE = (
    "a note\nday|chr|x|y|note\n01/02/2024|1|1,5|2|ok\n|2|7|3|ok\n"
    "01/04/2024|1|-1|5|redo\n01/05/2024|2|4|9|ok\n01/06/2024|2|4|9|ok\n"
)


@pytest.fixture
def load(tmp_path):
    (tmp_path / "table").write_text(TABLE)
    parser = argparse.ArgumentParser()
    table_options.add_arguments(parser)
    return lambda flags: table_options.load(
        parser.parse_args([str(tmp_path / "table"), *flags.split()])
    )


def test_the_target_is_the_last_column_of_numbers(load):
    assert load("").target == "y"


def test_each_part_of_the_description_has_a_flag(load):
    data = load(
        "--encoding utf-8 --separator bar --decimal , --header 2 --rows 3- --columns A-D --skip 7 "
        "--kind chr=category --role day=variable --format month-first --missing=-1 "
        "--fill-down day=yes"
    )
    assert data.names == ["day", "chr=2", "x"]
    assert data.X.tolist() == [[0, 0, 1.5], [0, 1, 7], [3, 1, 4]]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--kind x=colour", "--kind cannot be 'colour'"),
        ("--kind z=text", "no column 'z'"),
        ("--format x=jalali", "has no format 'jalali'"),
        ("--rows 9-3", "no range"),
        ("--rows 50-", "no rows of data"),
        ("--header 999", "within the first"),
        ("--columns K-M", "only 5 columns"),
        ("--sigma note", "holds text"),
    ],
)
def test_a_flag_that_does_not_fit_is_named(load, flags, cause):
    with pytest.raises(InputError, match=cause):
        load(flags)
