"""What names suggest."""

import pytest

from kgstore.neo4j import naming


@pytest.mark.parametrize(
    ("label", "keys", "name"),
    [
        ("Categories", ["category_id", "category_name"], ("category_name",)),
        ("Campuses", ["Campus", "County"], ("Campus",)),
        ("Course", ["CName", "Days"], ("CName",)),
        ("Customer", ["cust_nm", "city"], ("cust_nm",)),
        ("Student", ["Fname", "LName", "title"], ("Fname", "LName")),
        ("Resource", ["uri", "skos__prefLabel"], ("skos__prefLabel",)),
        ("Order", ["shipName"], None),
    ],
)
def test_the_property_that_names_a_node(label, keys, name):
    assert next(iter(naming.names(label, keys, keys)), None) == name


@pytest.mark.parametrize(
    "name", ["MARRIED_TO", "hasSibling", "ns0__spouse", "shares border with", "INTERACTS_WITH"]
)
def test_a_relation_is_symmetric_by_its_meaning(name):
    assert naming.is_symmetric(name)


@pytest.mark.parametrize(
    "name", ["FOLLOWS", "KNOWS", "WORKS_AT", "WORKS", "CONNECTS_TO", "MARRIED_IN", "parent"]
)
def test_a_relation_with_a_direction_is_not(name):
    assert not naming.is_symmetric(name)
