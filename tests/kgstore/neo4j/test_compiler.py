"""The compiled Cypher on a small graph that has every quirk of storage."""

from itertools import islice

import pytest
from agreement import WAYS, as_if_large, as_shown, bag
from databases import empty
from oracle import read_oracle
from quirks import make_quirky_graph
from random_queries import random_queries

from kgstore.neo4j.connection import Database
from kgstore.neo4j.runner import run, run_many
from kgstore.query import builder as q
from kgstore.query.errors import QueryError
from kgstore.query.tree import Node, Query

PEOPLE = q.nodes("Person")


@pytest.fixture(scope="module")
def graph(local_server):
    database = Database.local(local_server)
    empty(database)
    yield database, read_oracle(database, make_quirky_graph(database, seed=0))
    database.close()


def test_random_queries_give_what_the_oracle_gives(graph):
    database, oracle = graph
    for number, query in enumerate(islice(random_queries(oracle, seed=0), 40)):
        WAYS[number % len(WAYS)](database, oracle, query)


@pytest.mark.parametrize(("limit", "skip"), [(1, 0), (3, 0), (2, 1)])
def test_ties_are_kept_where_losers_are_dropped_early(graph, limit, skip):
    oldest = PEOPLE.order_by(q.this.age.desc(), "happy").limit(limit, skip=skip)
    as_if_large(*graph, PEOPLE.where(q.this.isin(oldest)).select(q.this.collect()).query)


def test_what_the_schema_hides_is_never_read(graph):
    database, oracle = graph
    edges = q.nodes().where(q.follow(None, q.nodes().alias("far"), alias="edge", when="ever"))
    reached = edges.select(q.var("far"), q.var("edge").relation_name())
    rows = run(database, oracle.schema, reached.query).rows
    assert rows and not {relation for _, relation in rows} & {"INFERRED", "PRIVATE"}
    assert not {node.name for node, _ in rows} & {"Person 13", "No label", "Ours"}
    colours = run(database, oracle.schema, q.nodes().select("colour").distinct().query).rows
    assert ("green",) in colours and ("withheld",) not in colours
    with pytest.raises(QueryError, match="password"):
        run(database, oracle.schema, PEOPLE.select("password").query)


def test_only_the_last_rows_are_cut(graph):
    database, oracle = graph
    oldest = PEOPLE.where(~q.this.age.is_missing()).select("age").order_by(q.this.age.desc())
    ages = oracle.run(oldest.query).rows
    for query in (oldest.query, oldest.limit(5).query):
        table = run(database, oracle.schema, query, limit=3)
        assert (table.rows, table.truncated) == (ages[:3], True)
        assert [tuple(record) for record in database.read(table.cypher)] == ages[:3]
    assert not run(database, oracle.schema, oldest.query, limit=len(ages)).truncated
    assert run(database, oracle.schema, PEOPLE.count().query, limit=1).rows == [(13,)]
    assert len(run(database, oracle.schema, PEOPLE.limit(2).query).rows) == 2


def test_the_shown_statement_is_right_with_two_lists_for_one_node(graph):
    as_shown(*graph, q.entity("Firm:1", "Firm:2").where(q.this != "Firm:2").query)


def test_an_entity_answer_has_a_column_of_ids(graph):
    database, oracle = graph
    table = run(database, oracle.schema, q.nodes("Firm").query)
    assert {record["id"] for record in database.read(table.cypher)} == {firm.id for (firm,) in table.rows}


def test_a_text_stays_a_text(graph):
    database, oracle = graph
    texts = ["' OR true //", "\\", "\\u0027 + '", "a\nb\0c", "$p0", "\00\0"]
    table = run(
        database, oracle.schema, PEOPLE.where(q.this.name.isin([*texts, "Person 1"])).select("name").query
    )
    assert table.rows == [("Person 1",)] == [tuple(record) for record in database.read(table.cypher)]


def test_a_batch_keeps_its_order_and_takes_one_statement_for_each_shape(graph, monkeypatch):
    database, oracle = graph
    people = [q.entity(f"Person:Person {number}") for number in range(13)]
    queries = [
        rows.query
        for one in people
        for rows in (PEOPLE.where(q.follow_back("KNOWS", one)), one.select("age"))
    ]
    sent, scan = [], database.scan
    monkeypatch.setattr(database, "scan", lambda text, *rest: sent.append(text) or scan(text, *rest))
    tables = run_many(database, oracle.schema, queries)
    assert [bag(table.rows) for table in tables] == [bag(oracle.run(query).rows) for query in queries]
    assert len(sent) == 2


@pytest.mark.parametrize("entities", [["Person:Person 1"], (1,), ("\ud800",)])
def test_a_known_shape_with_bad_entities_is_refused(graph, entities):
    database, oracle = graph
    assert run(database, oracle.schema, Query(Node(entities=("Person:Person 1",)))).rows
    with pytest.raises(QueryError, match="entities"):
        run(database, oracle.schema, Query(Node(entities=entities)))
