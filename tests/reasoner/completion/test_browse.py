"""The link, the style sheet and the queries for Neo4j Browser."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from planted import FILMS, A, B, C, films, plant

from kgstore.errors import InputError
from kgstore.graph import Triple
from reasoner.completion.browse import link


def drawn(reasoner, query):
    """Each edge's head, type and tail."""
    edges = (path.relationships[0] for (path,) in reasoner.workspace.database.read(query))
    return sorted((edge.start_node["id"], edge.type, edge.end_node["id"]) for edge in edges)


def inferred(*triples):
    return [(head, "INFERRED", tail) for head, _, tail in triples]


def parameter(url, name):
    return parse_qs(urlsplit(url).query)[name][0]


def test_the_link_opens_browser_on_the_latest_run_that_wrote_and_keeps_accepted_edges(reasoner, server):
    films(reasoner)
    for cap in (1, 2, 3):
        reasoner.complete(max_edges=cap)
    view = reasoner.browse()
    assert b"Neo4j Browser" in build_opener(ProxyHandler({})).open(view.url).read()
    assert drawn(reasoner, parameter(view.url, "arg")) == inferred(B, C)
    assert server.password not in repr(view)
    assert server.password in Path(view.password_in).read_text()
    assert {"relationship.INFERRED {", "  caption: '{name}';"} < {
        *Path(view.style_sheet).read_text().split("\n")
    }
    reasoner.accept(*B)
    assert drawn(reasoner, view.query) == drawn(reasoner, reasoner.browse().query) == [B, *inferred(C)]


def test_a_large_run_is_sampled_across_its_relations(reasoner):
    people = [f"Person {i}" for i in range(60)]
    reasoner.load([(p, r, f"{r} {i}") for p in people for r in ("likes", "sees") for i in range(5)])
    reasoner.load([("Ann", "likes", "Jam"), ("Ann", "sees", "Sea")])
    many = dict.fromkeys((Triple(person, "likes", "Jam") for person in people), 0.999)
    plant(reasoner, many | {Triple(person, "sees", "Sea"): 0.99 for person in people[:4]})
    reasoner.complete()
    view = reasoner.browse()
    tails = [tail for _, _, tail in drawn(reasoner, view.query)]
    assert (tails.count("Jam"), tails.count("Sea")) == (11, 4)
    assert "15 of 64" in view.shows and "15 of 64" in view.query


def test_an_edge_is_drawn_with_its_support_and_an_entity_with_its_asserted_edges(reasoner):
    films(reasoner, 'rules = ["spouse <- ~spouse"]')
    reasoner.complete()
    edge, support = ("Person 5", "spouse", "Person 4"), ("Person 4", "spouse", "Person 5")
    view = reasoner.browse(edge=("person 5", "SPOUSE", "PERSON 4"))
    assert drawn(reasoner, view.query) == [support, *inferred(edge)]
    reasoner.accept(*edge)
    assert drawn(reasoner, view.query) == drawn(reasoner, reasoner.browse(edge=edge).query) == [support, edge]
    own = [triple for triple in FILMS if triple.head == A.head]
    assert drawn(reasoner, reasoner.browse(entity="film 0").query) == sorted([*inferred(A), *own])


def test_an_empty_view_gets_a_message_and_no_link(reasoner):
    films(reasoner)
    dry, undone = reasoner.complete(dry_run=True), reasoner.complete()
    reasoner.undo(undone.id)
    for options, message in [
        ({}, "No run has edges"),
        ({"run": dry.id}, "was a dry run"),
        ({"run": undone.id}, "is undone"),
        ({"entity": "Drama"}, "Drama has no inferred edge"),
        ({"entity": "Horor"}, "Did you mean 'Horror'"),
        ({"edge": A}, "is no inferred or accepted edge"),
    ]:
        with pytest.raises(InputError, match=message):
            reasoner.browse(**options)


def test_an_entitys_name_stays_text_in_the_link(reasoner):
    name = "O'Brien \\ & #1 */"
    reasoner.load([(name, "likes", "Tea"), ("Ann", "likes", "Jam"), ("Ann", "likes", "Tea")])
    plant(reasoner, {Triple(name, "likes", "Jam"): 0.999})
    reasoner.complete()
    query = parameter(reasoner.browse(entity=name).url, "arg")
    assert drawn(reasoner, query) == [(name, "INFERRED", "Jam"), (name, "likes", "Tea")]


@pytest.mark.parametrize(
    ("uri", "site", "page", "bolt"),
    [
        ("bolt://db.example:7687", None, "http://db.example:7474/browser/", "bolt://ann@db.example:7687"),
        ("bolt+ssc://[::1]:1", None, "https://[::1]:7473/browser/", "bolt+s://ann@[::1]:1"),
        (
            "neo4j+s://1a.databases.neo4j.io",
            None,
            "https://browser.neo4j.io/",
            "neo4j+s://ann@1a.databases.neo4j.io",
        ),
        (
            "bolt://neo4j:7687",
            "http://localhost:7474",
            "http://localhost:7474/browser/",
            "bolt://ann@localhost:7687",
        ),
        (
            "bolt://db.example",
            "https://ui.example/browser/",
            "https://ui.example/browser/",
            "bolt://ann@db.example",
        ),
    ],
)
def test_the_link_leads_to_where_a_person_finds_browser_and_the_server(uri, site, page, bolt):
    url = link(uri, site, "ann", None, "RETURN 1")
    assert (url.partition("?")[0], parameter(url, "dbms")) == (page, bolt)


def test_the_documented_queries_find_a_runs_edges_and_an_entitys(reasoner):
    films(reasoner)
    run = reasoner.complete()
    page = (Path(__file__).parents[3] / "docs/write-back.md").read_text()
    by_run, by_entity = re.findall(r"```cypher\n(MATCH.*?)```", page, re.DOTALL)
    assert drawn(reasoner, by_run.replace("RUN", run.id)) == inferred(A, B, C)
    assert drawn(reasoner, by_entity.replace("ENTITY", "Horror")) == inferred(C)
