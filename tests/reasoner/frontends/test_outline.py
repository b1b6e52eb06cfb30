import pytest

from kgstore.errors import InputError
from kgstore.schema import Ends, Field, Kind, Label, Relation, Schema
from reasoner.frontends.capping import MAX_CHARACTERS
from reasoner.frontends.outline import outline, visible_schema
from reasoner.frontends.tools import SCHEMA, SchemaArguments

COLOUR = Field(type="text", count=5, distinct=2, examples=("red", "dark\nblue"))


def chain(size):
    """Each label has an edge to the next."""
    labels = {
        f"BusinessObject{i}": Label(count=5 + i, fields={f"{word}_{i}": COLOUR for word in ("trim", "paint")})
        for i in range(size)
    }
    ends = (
        Ends(head=a, tail=b, edges=4, heads=4, tails=2) for a, b in zip(labels, [*labels][1:], strict=False)
    )
    relations = {f"LEADS_TO_{i}": Relation(type="T", ends=(each,)) for i, each in enumerate(ends)}
    return Schema(kinds=(), types=(), labels=labels, relations=relations)


def shown(schema, *about):
    return SCHEMA.for_agent(visible_schema(schema, about), SchemaArguments(about=list(about)))


def test_a_small_schema_is_shown_in_full():
    assert outline(visible_schema(chain(2)), MAX_CHARACTERS).splitlines() == [
        "LABELS and their properties",
        "BusinessObject0: 5 nodes",
        '  trim_0: text, one of "red", "dark\\nblue"',
        '  paint_0: text, one of "red", "dark\\nblue"',
        "BusinessObject1: 6 nodes",
        '  trim_1: text, one of "red", "dark\\nblue"; some have none',
        '  paint_1: text, one of "red", "dark\\nblue"; some have none',
        "RELATIONS and their properties",
        "(BusinessObject0)-[LEADS_TO_0]->(BusinessObject1): 4 edges, many to one",
    ]


@pytest.mark.parametrize(
    ("size", "expected"), [(90, "trim_7: text\n"), (500, "BusinessObject0,"), (3000, "smaller ones")]
)
def test_a_large_schema_loses_detail_and_says_how_to_get_it(size, expected):
    text = shown(chain(size))
    assert len(text) <= MAX_CHARACTERS
    assert expected in text
    assert f"BusinessObject{size - 1}" in text
    assert '"about"' in text


def test_a_part_of_500_labels_is_shown_in_full_with_its_relations():
    for word in ("BusinessObject321", "business object 321", "paint_321"):
        part = visible_schema(chain(500), [word])
        assert list(part["labels"]) == ["BusinessObject321"]
        assert list(part["relations"]) == ["LEADS_TO_320", "LEADS_TO_321"]
    assert 'paint_321: text, one of "red"' in shown(chain(500), "paints 321")


def test_a_key_that_some_nodes_share_is_not_called_one():
    kinds = (Kind(label="Sport", key="name", shared=("Golf",)), Kind(label="Team", key="name"))
    labels = {kind.label: Label(count=3, key=("name",), kinds=(kind.label,)) for kind in kinds}
    visible = visible_schema(Schema(kinds=kinds, types=(), labels=labels))["labels"]
    assert [label["key"] for label in visible.values()] == [(), ("name",)]


def test_an_unknown_subject_gets_the_names_that_exist():
    with pytest.raises(InputError, match="BusinessObject1"):
        visible_schema(chain(2), ["weather"])
