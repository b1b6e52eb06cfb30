"""Large intermediate results: none is cut, and no path is listed."""

import pytest
from databases import empty

from kgstore.neo4j import relations
from kgstore.neo4j.connection import Database
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.runner import run
from kgstore.query import builder as q

CITIZENS, MEMBERS = 30_000, (1, 15_000, 30_000)
CLIQUE = 40


@pytest.fixture(scope="module")
def rows(local_server):
    database = Database.local(local_server)
    empty(database)
    database.execute(
        """CREATE (city:City {name: 'Bigton'}), (club:Club {name: 'Chess'})
        CREATE (:Person {id: 0})-[:MEMBER_OF]->(club)
        WITH city, club UNWIND range(1, $citizens) AS id CREATE (p:Person {id: id})-[:LIVES_IN]->(city)
        WITH p, club WHERE p.id IN $members CREATE (p)-[:MEMBER_OF]->(club)""",
        citizens=CITIZENS,
        members=MEMBERS,
    )
    database.execute("UNWIND range(1, $size) AS id CREATE (:Port {id: id})", size=CLIQUE)
    database.execute("MATCH (a:Port), (b:Port) WHERE a <> b CREATE (a)-[:ROUTE]->(b)")
    schema = discover(database)
    yield lambda built: run(database, schema, built.query).rows
    empty(database)
    database.close()


def test_an_intersection_with_a_large_side_loses_nothing(rows):
    citizens = q.nodes("Person").where(q.follow("LIVES_IN", q.entity("City:Bigton")))
    member = q.follow("MEMBER_OF", q.entity("Club:Chess"))
    for both in (citizens.where(member), q.nodes("Person").where(member, q.this.isin(citizens))):
        assert sorted(rows(both.select("id"))) == [(id_,) for id_ in MEMBERS]
    assert rows(citizens.where(~member).count()) == [(CITIZENS - len(MEMBERS),)]


def test_paths_through_hubs_are_not_listed(rows):
    """Each of these has over 10^13 paths, so that listing them would time out."""
    people = q.entity("Person:1")
    for _ in range(3):
        neighbour = q.follow("LIVES_IN", q.nodes("City").where(q.follow_back("LIVES_IN", people)))
        people = q.nodes("Person").where(neighbour)
    assert rows(people.count()) == [(CITIZENS,)]
    assert rows(q.nodes("Person").where(~neighbour).count()) == [(1,)]
    routes = q.follow("ROUTE", "Port", hops=9)
    assert rows(q.entity("Port:1").select(routes.count(), routes.max("id"))) == [(CLIQUE - 1, CLIQUE)]
    assert rows(q.nodes("Port").where(~q.follow("ROUTE", q.nodes("Port", id=0), hops=9)).count()) == [
        (CLIQUE,)
    ]


def test_a_sampled_label_spares_a_sum_its_distinct_only_while_no_node_has_two_edges(database, monkeypatch):
    monkeypatch.setattr(relations, "COUNTED", 100)
    database.execute(
        "CREATE (c:City {name: 'Oslo'}) FOREACH (i IN range(1, 500) | CREATE (:Bus {id: i})-[:IN]->(c))"
    )
    total = (
        q.nodes("Bus").where(q.follow("IN", q.nodes("City").alias("c"))).select(q.var("c"), q.this.id.sum())
    )
    for doubled in (False, True):
        table = run(database, discover(database), total.query)
        assert (table.rows[0][1], "DISTINCT" in table.cypher) == (500 * 501 // 2, doubled)
        database.execute("MATCH (b:Bus {id: 7})-->(c) CREATE (b)-[:IN]->(c)")
