import pytest
from babel.messages import Catalog
from babel.messages.pofile import write_po

from engine import InputError
from engine.messages import joined, message, plural_message
from pages.parts.language import catalogue, extraction, update
from pages.parts.language.catalogue import Language
from pages.parts.lessons import catalogue as lessons

ROWS = ("{count:,} row", "{count:,} rows")


def catalogue_of(entries, code=None, path="page.py"):
    made = Catalog(code)
    for english, words in entries.items():
        made.add(english, words, [(path, None)])
    return made


def language_of(code, entries):
    return Language(code, catalogue_of(entries, code))


@pytest.mark.parametrize("code", sorted(set(catalogue.names()) - {catalogue.SOURCE}))
def test_every_catalogue_matches_the_source(code):
    assert list(extraction.faults(catalogue.load(code).catalogue, extraction.extract())) == []


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"Loss {loss:.3g}": None}, ["missing"]),
        ({"Loss {loss:.3g}": ""}, ["missing"]),
        ({ROWS: ("{count:,} Zeile", "")}, ["missing"]),
        ({"Gone": "Fort"}, ["stale"]),
        ({"Loss {loss:.3g}": "Verlust {los:.3g}"}, ["placeholders differ"]),
        ({"Loss {loss:.3g}": "Verlust {loss}"}, ["placeholders differ"]),
        ({"Loss {loss:.3g}": "Verlust {loss:.3g"}, ["placeholders differ"]),
        ({ROWS: ("{count:,} Zeile", "Zeilen")}, ["placeholders differ"]),
    ],
)
def test_faults_are_detected(change, expected):
    right = {"Loss {loss:.3g}": "Verlust {loss:.3g}", ROWS: ("{count:,} Zeile", "{count:,} Zeilen")}
    entries = {english: words for english, words in (right | change).items() if words is not None}
    found = extraction.faults(catalogue_of(entries, "de"), catalogue_of(dict.fromkeys(right)))
    assert [fault.partition(":")[0] for fault in found] == expected


def test_a_message_that_moved_to_another_file_is_a_fault():
    old, source = catalogue_of({"Play": "Los"}, "de"), catalogue_of({"Play": ""}, path="new.js")
    assert list(extraction.faults(old, source)) == ["moved: 'Play'"]


def test_plurals_follow_the_rule_of_the_language():
    polish = language_of(
        "pl", {ROWS: ("{count:,} wiersz", "{count:,} wiersze", "{count:,} wierszy")}
    )
    said = [polish.translate(plural_message(*ROWS, count)) for count in (1, 3, 5, 22)]
    assert said == ["1 wiersz", "3 wiersze", "5 wierszy", "22 wiersze"]
    untranslated = language_of("pl", {})
    assert [untranslated.translate(plural_message(*ROWS, n)) for n in (1, 5)] == ["1 row", "5 rows"]


def test_nested_messages_are_translated_and_users_text_is_not():
    words = {"In {file}: {reason}": "{reason} ({file})", "No {what}.": "Keine {what}."}
    german = language_of("de", words | {"rows": "Zeilen", ", ": " und "})
    error = InputError("No {what}.", what=joined([message("rows"), "rows", "{x}"], message(", ")))
    whole = message("In {file}: {reason}", file="rows", reason=error)
    assert whole == "In rows: No rows, rows, {x}."
    assert german.translate(whole) == "Keine Zeilen und rows und {x}. (rows)"


def test_a_minus_stays_on_the_left_in_right_to_left_text():
    persian = language_of("fa", {"Slope {slope:.1f}": "شیب {slope:.1f}"})
    assert persian.translate(message("Slope {slope:.1f}", slope=-2)) == "شیب \u2066-2.0\u2069"


def test_persian_has_no_arabic_yeh_or_kaf():
    letters = set((catalogue.FOLDER / "fa.po").read_text(encoding="utf-8"))
    assert not letters & {"\N{ARABIC LETTER YEH}", "\N{ARABIC LETTER KAF}"}


def test_a_teachers_lesson_stays_as_written(tmp_path, monkeypatch):
    step = 'link = "fit"\nquestion = "Is {1, 2} a set?"\ndo = "{"\nnotice = "{x}"'
    (tmp_path / "own.toml").write_text(f'title = "Overfitting"\nsummary = "}}"\n[[steps]]\n{step}')
    monkeypatch.setenv("LSQLAB_LESSONS", str(tmp_path))
    found, problems = lessons.load()
    german = language_of("de", {"Overfitting": "Überanpassung"})
    assert not problems
    assert german.translate(found["overfit"].title) == "Überanpassung"
    assert german.translate(found["own"].title) == "Overfitting"
    assert german.translate(found["own"].steps[0].question) == "Is {1, 2} a set?"


def test_a_third_language_needs_only_a_catalogue(tmp_path, monkeypatch):
    source = catalogue_of({"Play": ""}, path="player.js")
    with (tmp_path / "de.po").open("wb") as file:
        write_po(file, update.updated("de", catalogue_of({"Play": "Abspielen"}, "de"), source))
    monkeypatch.setattr(catalogue, "FOLDER", tmp_path)
    assert catalogue.names.__wrapped__() == {"en": "English", "de": "Deutsch"}
    german = catalogue.load("de")
    assert german.translate(message("Play")) == "Abspielen"
    assert german.words_of("player.js") == {"Play": "Abspielen"}
    assert not german.is_right_to_left
