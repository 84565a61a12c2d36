"""Settings, and the address that holds them."""

from importlib import import_module
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pages
from pages.parts.ui.address import Address, Preset
from pages.parts.ui.settings import Choice, Choices, Number, Steps, Switch
from pages.parts.ui.store import Store

SCREENS = {
    path.parent.name: import_module(f"pages.parts.{path.parent.name}.settings").ALL
    for path in Path(pages.__file__).parent.glob("parts/*/settings.py")
    if path.parent.name != "ui"
}
# Addresses as the first release wrote them.
RELEASED = [
    ("fit", "source=By+hand", "by-hand"),
    ("fit", "model=Locally+weighted", "locally-weighted"),
    ("fit", "tab=Working", "working"),
    ("fit", "penalty=1e-06", 1e-6),
    ("fit", "penalty=1e%2B06", 1e6),
    ("fit", "bandwidth=1.0", 1.0),
    ("fit", "at_x2=3.5", 3.5),
    ("fit", "duplicate=true", True),
    ("race", "method=Mini-batch", "minibatch"),
    ("race", "race=Which+should+I+use%3F", "which-should-i-use"),
    ("race", "rate=0.0123", 0.0123),
    ("race", "steps=Auto", None),
    ("race", "accuracy=2+digits", "2-digits"),
    ("race", "overlap=None", "none"),
    ("basis", "view=NMF+beside+PCA", "nmf-beside-pca"),
    ("basis", "sample=Whole", "whole"),
    ("basis", "train=All", None),
    ("basis", "train=2000&train=2000", 2000),
    ("basis", "cell=2+read+as+3", "2-read-as-3"),
    ("basis", "solver=HALS", "hals"),
    ("basis", "example=7", 7),
    ("rank", "study=How+far+a+small+test+swings", "how-far-a-small-test-swings"),
    ("solvers", "solvers=HALS&solvers=MU", ["hals", "mu"]),
    ("solvers", "init=NNDSVD", "nndsvd"),
    ("read", "example=Number", "Number"),
    ("read", "reader=Paper", "paper"),
]


def values_of(setting):
    match setting:
        case Choice():
            return list(setting.options)
        case Choices():
            return [[], list(setting.options)[:2]]
        case Steps():
            return setting.values
        case Number():
            return [setting.low, setting.high]
        case Switch():
            return [True, False]
    return ["1"]


@pytest.mark.parametrize(("screen", "query", "value"), RELEASED)
def test_released_links_keep_their_meaning(screen, query, value):
    ((key, texts),) = parse_qs(query).items()
    (setting,) = (setting for setting in SCREENS[screen] if setting.key == key)
    assert setting.parse(texts) == value


@pytest.mark.parametrize("screen", SCREENS)
def test_keys_are_distinct_and_every_value_comes_back_from_the_address(screen):
    assert len({setting.key for setting in SCREENS[screen]}) == len(SCREENS[screen])
    for setting in SCREENS[screen]:
        for value in values_of(setting):
            assert setting.parse(setting.spell(value)) == value


@given(st.sampled_from(["nan", "inf", "-1", "1e999", "2.5", "", "۳"]) | st.text(max_size=6))
def test_any_text_gives_a_value_in_range(text):
    for setting in (setting for screen in SCREENS.values() for setting in screen):
        value = Store(texts={setting.key: [text]}).get(setting)
        if isinstance(setting, Number):
            assert type(value) is type(setting.default) and setting.low <= value <= setting.high
        elif isinstance(setting, Choice):
            assert value in [*setting.options, setting.default]


def test_names_that_differ_only_in_case_stay_apart():
    column = Choice("target", "", "a", "", {"a": "a", "A": "A"})
    assert [column.parse([name]) for name in "aA"] == ["a", "A"]


K, NOISE = Number("k", "", 10, "", 1, 60), Number("noise", "", 1.0, "", 0.0, 5.0)
ONE, OTHER = (K, NOISE), (K,)


def test_the_navigation_bar_brings_settings_along_and_a_link_or_back_does_not():
    address = Address()
    address.open(ONE, {"k": ["31"], "noise": ["2"], "stray": ["1"]}, False)
    address.open(OTHER, {}, False)
    assert address.query() == {"k": ["31"]}
    address.open(ONE, {}, False)
    assert address.query() == {"k": ["31"], "noise": ["2"]}
    address.open(OTHER, {"k": ["10"]}, False)
    assert address.get(K) == 10
    address.open(ONE, {}, True)
    assert address.query() == {}


def test_a_query_from_before_the_last_change_does_not_undo_it():
    address = Address()
    address.open(ONE, {"k": ["5"]}, False)
    address.set(K, 6)
    address.query()
    assert not address.open(ONE, {"k": ["5"]}, False)
    assert address.get(K) == 6
    assert address.open(ONE, {"k": ["5"]}, True)
    assert address.get(K) == 5


def test_a_preset_stands_in_for_the_defaults_and_is_spelled_out_on_leaving():
    address, name = Address(), {"lesson": ["x"]}
    address.named = Preset(name, {"k": ["3"], "noise": ["2"]})
    address.open(ONE, name, False)
    assert (address.get(K), address.query()) == (3, name)
    address.set(K, K.default)
    assert address.query() == name | {"k": ["10"]}
    address.named = Preset()
    address.open(OTHER, {}, False)
    address.open(ONE, {}, False)
    assert address.query() == {"noise": ["2"]}


def test_a_screen_must_list_the_settings_that_it_draws():
    address = Address()
    address.open(OTHER, {}, False)
    with pytest.raises(LookupError, match="noise"):
        address.widget_key(NOISE)
