"""Types that are stored as text."""

from collections import Counter

import pytest

from kgstore.columns import Column, field_of


def typed(texts, key="x", wanted=None, stored=None, beyond=True):
    column = Column(Counter(stored or {"STRING": len(texts)}), texts=Counter(texts), sampled=len(texts))
    return field_of(key, column, wanted, lambda pattern: beyond)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["9", "10.50", "-3", "n/a"], ("number", None, None, -3, 10.5)),
        (["$1,200.50", "$5"], ("number", "grouped", None, 5, 1200.5)),
        (["1996-07-04 00:00:00.000", "1995-01-31"], ("date", None, None, "1995-01-31", "1996-07-04")),
        (["1996-07-04 10:30"], ("date", None, "local", "1996-07-04T10:30", "1996-07-04T10:30")),
        (["1996-07-04T10:30Z"], ("date", None, "zoned", "1996-07-04T10:30Z", "1996-07-04T10:30Z")),
        (["31.1.1995", "4.7.1996"], ("date", "dmy", None, "1995-01-31", "1996-07-04")),
        (["1/31/1995", "7/4/1996"], ("date", "mdy", None, "1995-01-31", "1996-07-04")),
        (["TRUE", "false"], ("boolean", None, None, None, None)),
    ],
)
def test_a_type_is_found_in_text(texts, expected):
    field = typed(texts)
    assert (field.type, field.form, field.clock, field.least, field.most) == expected
    assert field.stored_as_text and not field.clean


@pytest.mark.parametrize(
    ("key", "texts"),
    [
        ("code", ["007", "12"]),
        ("code", ["12E4", "7E1"]),
        ("postalCode", ["12209", "75012"]),
        ("version", ["1.10", "1.1"]),
        ("price", ["$5", "€5"]),
        ("born", ["1/2/1995", "7/4/1996"]),
        ("country", ["NA", "NA"]),
        ("size", ["1", "2", "large"]),
    ],
)
def test_codes_and_doubtful_texts_stay_text(key, texts):
    field = typed(texts, key)
    assert (field.type, field.count, field.clean) == ("text", len(texts), True)


def test_the_configuration_settles_a_type():
    assert typed(["1/2/1995"], wanted="dmy").least == "1995-02-01"
    assert typed(["1", "2"], wanted="text").examples == ("1", "2")
    mostly = typed(["1", "2", "large"], wanted="number")
    assert (mostly.type, mostly.count, mostly.most) == ("number", 2, 2)


def test_a_guess_from_a_sample_must_hold_beyond_it():
    assert typed(["1", "2"], stored={"STRING": 100}).type == "number"
    assert typed(["1", "2"], stored={"STRING": 100}, beyond=False).type == "text"


def test_only_values_of_one_native_type_are_clean():
    assert typed(["1", "1.0E10"], stored={"INTEGER": 1, "FLOAT": 1}).clean
    assert not typed(["1", "2"], stored={"INTEGER": 1, "STRING": 1}).clean
    assert not typed(["a", "b"], stored={"STRING": 1, "LIST<STRING>": 1}).clean


@pytest.mark.parametrize("stored", ["POINT", "LIST<POINT>", "VECTOR<FLOAT32>(3)", "UUID"])
def test_a_type_that_is_not_listed_is_not_read(stored):
    assert not Column(Counter([stored])).readable("x")
