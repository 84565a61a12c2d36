"""All that the table reader says keeps its template, so that a page can translate it."""

from pathlib import Path

from engine import InputError
from engine.data.tables import load_table, select
from engine.messages import Joined, Message


def test_every_note_and_reason_of_the_table_cases_is_a_message():
    said = []
    for path in sorted(Path(__file__).with_name("table_cases").rglob("*.csv")):
        try:
            table = load_table(path)
            said += [words for c in table.columns for words in (c.left_out, c.problem) if words]
            data = select(table)
        except InputError:
            continue
        said += [*data.account(), *(each.reason for each in data.dropped)]
    assert len(said) > 10
    assert [words for words in said if not isinstance(words, Message | Joined)] == []
