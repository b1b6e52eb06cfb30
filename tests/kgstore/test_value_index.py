"""Names and values, found by how people type them."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgstore import value_index
from kgstore.graph import Entity
from kgstore.value_index import Place, Row, ValueIndex
from kgstore.values import Match, fold

NAMES, CITY = Place(("Person",), "name", labels=("Person",)), Place(("Person",), "city")
ZOE, OTHER = (Entity(f"Person:{i}", "Zoë Ångerman", ("Person",), ("Z",) * i) for i in (0, 1))
INDEX = ValueIndex.of(
    [
        Row(ZOE.name, NAMES, 1, ZOE),
        Row(OTHER.name, NAMES, 9, OTHER),
        Row("New York", CITY, 2),
        Row("New York", Place(("Person", "Manager"), "city"), 3),
        *(Row(text, CITY, 1) for text in ("York", "Yorkton", "Łódź", "+")),
    ]
)


def test_case_accents_spaces_and_punctuation_do_not_matter():
    found = INDEX.find(["zoe-angerman", "LODZ", "+", "-", "", "nobody"])
    assert found == {
        "zoe-angerman": [Match(ZOE.name, "Person", "name", 2, (OTHER, ZOE))],
        "LODZ": [Match("Łódź", "Person", "city", 1)],
        "+": [Match("+", "Person", "city", 1)],
    }


def test_a_value_is_counted_under_each_label_of_its_nodes():
    assert [(m.owner, m.count) for m in INDEX.find(["newyork"])["newyork"]] == [("Person", 5), ("Manager", 3)]


@pytest.mark.parametrize("listed", [2, 900])  # the rows of a common word are left to a scan
def test_whole_words_are_found_within_texts_and_slips_nearby(monkeypatch, listed):
    monkeypatch.setattr(value_index, "VARIABLES", listed)
    assert [match.text for match in INDEX.containing("york", 2)] == ["York", "New York"]
    assert [match.text for match in INDEX.near("yrokton", 1)] == ["Yorkton"]
    assert INDEX.near("something else", 5) == INDEX.containing("", 5) == INDEX.containing("5", 5) == []


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sets(st.text(st.characters(codec="utf-8"), min_size=1, max_size=6), max_size=8))
def test_a_pickled_index_finds_each_text_and_only_its_like(texts):
    index = pickle.loads(pickle.dumps(ValueIndex.of(Row(text, CITY, 1) for text in texts)))
    found = index.find(texts)
    for text in filter(fold, texts):
        assert {match.text for match in found[text]} == {
            other for other in texts if fold(other) == fold(text)
        }
