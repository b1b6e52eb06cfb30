import random
from dataclasses import replace

import pytest

from kgstore.graph import Step
from kgstore.query.shape import Shape
from kgstore.query.tree import Compare, Follow, Node, Property, Query, Variable
from kgstore.schema import Ends, Field, Kind, Label, Relation, Schema
from reasoner.search.paths import PathQuery, Walk, as_paths, as_query
from reasoner.search.shapes import substituted

LABELS = ("Film", "Person")
SCHEMA = Schema(
    kinds=(Kind(label="Film", key="title", properties=("year",)),),
    types=("BY", "LIKES"),
    labels={"Film": Label(count=1, fields={"year": Field(type="number")}), "Person": Label(count=1)},
    relations={
        "BY": Relation(type="BY", ends=(Ends(head="Film", tail="Person", edges=1, heads=1, tails=1),)),
        "LIKES": Relation(
            type="LIKES",
            ends=tuple(Ends(head="Person", tail=tail, edges=1, heads=1, tails=1) for tail in LABELS),
        ),
    },
)
BIG = Node("Film", ("Film:Big",))


@pytest.mark.parametrize("seed", range(5))
def test_a_path_comes_back_from_its_query(seed):
    rng, tried = random.Random(seed), 0
    while tried < 40:
        steps = tuple(
            Step(rng.choice(["BY", "LIKES", "year"]), rng.random() < 0.5) for _ in range(rng.randint(1, 4))
        )
        start = "value:1988" if steps[0] == Step("year", reverse=True) else "Film:Big"
        paths = PathQuery((Walk(start, steps, revisit=len(steps) == 1 or rng.random() < 0.5),))
        if query := as_query(paths, SCHEMA):
            back, tried = as_paths(query, SCHEMA), tried + 1
            assert back.walks[0][:2] == (start, steps)
            assert as_query(back, SCHEMA) == query


def test_a_path_is_found_from_either_end_and_keeps_only_a_label_that_narrows():
    from_topic = Query(Node("Film", BIG.entities, (Follow("BY", Node("Person", var="p")),)), (Variable("p"),))
    assert as_paths(from_topic, SCHEMA) == PathQuery((Walk("Film:Big", (Step("BY"),), revisit=True),))
    liked = Query(Node("Film", where=(Follow("LIKES", from_topic.match, "in"),)))
    assert as_paths(liked, SCHEMA) is None  # its far end has a condition of its own
    assert as_paths(Query(Node("Film", where=(Follow("LIKES", BIG, "in"),))), SCHEMA).label == "Film"


def test_a_filter_or_a_limit_is_no_path():
    by = Follow("BY", BIG, "in")
    assert as_paths(Query(Node(where=(by, Compare(Property("year"), ">", 1)))), SCHEMA) is None
    assert as_paths(Query(Node(where=(by,)), limit=1), SCHEMA) is None


def test_only_constants_are_substituted():
    def query(film, year):
        return Query(
            Node(where=(Follow("BY", Node("Film", (film,))), Compare(Property("Film"), "=", year))), limit=1
        )

    assert substituted(query("Film", 1), {"Film": "Big", 1: 2}) == query("Big", 2)


def test_queries_of_one_shape_keep_their_own_entities():
    path = (Step("BY"), Step("BY", reverse=True))
    for revisit, label in ((False, None), (True, None), (False, "Person")):
        for start in ("Film:Big", "Film:Up"):
            paths = PathQuery((Walk(start, path, revisit),), label)
            query = as_query(paths, SCHEMA)
            assert as_paths(query, SCHEMA) == as_paths(replace(query), SCHEMA) == paths
            assert Shape.of(query, SCHEMA).lists == Shape.of(replace(query), SCHEMA).lists
