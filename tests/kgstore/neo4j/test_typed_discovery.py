"""The typed schema of a database with the habits of several importers."""

import pytest
from databases import empty

from kgstore.errors import InputError
from kgstore.graph import Entity, Step
from kgstore.neo4j import entities, live, survey
from kgstore.neo4j.connection import Database
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.live import LiveGraph
from kgstore.neo4j.matching import find_nodes, id_of, name_of
from kgstore.neo4j.printed import readings
from kgstore.neo4j.texts import LiveValues, Texts, read_values
from kgstore.schema import Ends, Overrides
from kgstore.text_scope import divided

GRAPH = """
CREATE (ann:User:Admin {name: 'Ann', password: 'hunter2', blob: '$2b$12$abcdefghijklmnopqrstuvwxyz',
    pay: '10', joined: '1996-07-04 00:00:00.000', region: 'NULL', home: point({x: 1, y: 2})}),
  (bob:User {name: 'Bob', password: 'letmein', pay: '9.5', joined: 'NULL', region: 'North'}),
  (one:Session {token: 'tok-1'}), (two:Session {token: 'tok-2'}),
  (ref:Column {table: 'a|b', name: 'ref'}), (:Column {table: 'c', name: 'ref'}),
  (:Book {title: 'Notes', year: 2012}), (:Book {title: 'Notes', year: 2020}),
  (:Book {title: 'Tides', year: 2012}),
  (monet:__Entity__:Painter {id: 'Claude Monet'}), (lilies:__Entity__:Painting {id: 'Water Lilies'}),
  (fern:Resource:ns0__Plant {uri: 'http://x.org/p1', rdfs__label: ['fougère@fr', 'fern@en'],
    ns0__colour: 'green@en'}),
  (:Resource {uri: 'http://x.org/terms#Scree'}), (:_Bloom_Perspective_ {name: 'Default'}),
  (bare {name: 'Bare'}),
  (ann)-[:HAS]->(one), (bob)-[:HAS]->(two), (ann)-[:HAS]->(bare), (ann)-[:MARRIED_TO]->(bob),
  (ann)-[:RELATES_TO {name: 'LIKES', how: 'warmly'}]->(lilies),
  (bob)-[:RELATES_TO {name: 'DISLIKES'}]->(lilies),
  (bob)-[:RELATES_TO {name: 'HAS'}]->(fern),
  (ann)-[:READS {until: 2006, apiKey: 'k-1'}]->(ref), (bob)-[:READS {until: 2999}]->(ref),
  (monet)-[:PAINTED {score: 0.99, head: 'h', evidence: 'a rule', accepted_by: 'a home'}]->(lilies)
"""


@pytest.fixture(scope="module")
def database(local_server):
    database = Database.local(local_server)
    empty(database)
    database.execute("CREATE CONSTRAINT FOR (n:Column) REQUIRE (n.table, n.name) IS UNIQUE")
    database.execute(GRAPH)
    yield database
    database.close()


@pytest.fixture(scope="module")
def schema(database):
    return discover(database)


@pytest.fixture(scope="module")
def snapshot(database, schema):
    return LiveGraph(database, schema).snapshot()


@pytest.fixture(scope="module")
def values(database, schema):
    return read_values(database, schema)


def test_secrets_are_nowhere_but_their_names_are_told(schema, snapshot, values):
    secrets = ["hunter2", "letmein", "$2b$", "tok-1", "k-1"]
    everything = schema.model_dump_json() + repr(snapshot.nodes)
    assert [secret for secret in secrets if secret in everything] == []
    assert values.find(secrets) == {}
    assert values.near("hunter", 5) == []
    (note,) = (note for note in schema.notes if note.startswith("Secrets"))
    assert all(name in note for name in (".password", ".blob", "Session.token", "READS.apiKey"))


def test_types_are_found_under_each_label_of_a_node(schema):
    user, admin = schema.labels["User"], schema.labels["Admin"]
    assert {key: (field.type, field.count) for key, field in user.fields.items()} == {
        "joined": ("date", 1),
        "name": ("text", 2),
        "pay": ("number", 2),
        "region": ("text", 1),
    }
    assert (user.fields["pay"].least, user.fields["region"].nulls) == (9.5, ("NULL",))
    assert (admin.kinds, admin.name, admin.also) == (("User",), ("name",), {"User": 1})
    assert "User.pay is a number stored as text." in schema.guesses


def test_every_node_has_an_id_and_only_a_key_of_its_own_is_writable(schema, snapshot):
    nodes = {node.id: node for node in snapshot.nodes if not node.id.startswith(("value:", "Session#"))}
    assert {id_: schema.writable(id_) for id_ in nodes if id_.startswith(("Book", "Column"))} == {
        "Book#Notes|2012": False,
        "Book#Notes|2020": False,
        "Book:Tides": True,
        "Column:a|b|ref": True,
        "Column:c|ref": True,
    }
    assert not schema.writable("Book:Notes")
    assert len([id_ for id_ in snapshot.ids if id_.startswith("Session#")]) == 2
    assert [node for id_, node in nodes.items() if id_.startswith(("Resource", "__"))] == [
        Entity("Resource:http://x.org/p1", "fern", ("ns0__Plant",), ("fougère",)),
        Entity("Resource:http://x.org/terms#Scree", "Scree", ("Resource",)),
        Entity("__Entity__:Claude Monet", "Claude Monet", ("Painter",)),
        Entity("__Entity__:Water Lilies", "Water Lilies", ("Painting",)),
    ]
    assert not {"Default", "Bare"} & {node.name for node in snapshot.nodes}


def test_each_node_is_found_again_by_its_id_and_its_name(database, schema, snapshot):
    nodes = {node for node in snapshot.nodes if not node.id.startswith("value:")}
    assert set(LiveGraph(database, schema).named({node.name for node in nodes})) == nodes
    parameters = []

    def bind(value):
        parameters.append(value)
        return f"$keys[{len(parameters) - 1}]"

    query = " UNION ALL ".join(
        f"MATCH (n:`{label}`) WHERE {found} "
        f"RETURN {id_of(schema, 'n', [label])} AS id, {name_of(schema, 'n', [label])} AS name"
        for label, found in find_nodes(schema, "n", [node.id for node in nodes], bind)
    )
    assert sorted(map(tuple, database.read(query, keys=parameters))) == sorted(node[:2] for node in nodes)


def test_a_predicate_in_a_property_is_a_relation(database, schema, snapshot, values):
    assert schema.types == ("DISLIKES", "HAS", "LIKES", "MARRIED_TO", "PAINTED", "READS", "RELATES_TO: HAS")
    assert schema.relations["LIKES"].predicate == ("name", "LIKES")
    assert (
        Ends(head="User", tail="Painting", edges=2, heads=2, tails=1) in schema.relations["RELATES_TO"].ends
    )
    for graph in (snapshot, LiveGraph(database, schema)):
        fans = graph.neighbours(["__Entity__:Water Lilies"], Step("LIKES", reverse=True), 9)
        assert fans == {"__Entity__:Water Lilies": ["User:Ann"]}
    assert {(m.owner, m.on_edge) for m in values.find(["Warmly"])["Warmly"]} == {
        ("LIKES", True),
        ("RELATES_TO", True),
    }


def test_an_ended_edge_and_the_unstored_direction_are_not_in_the_graph(database, schema, snapshot):
    assert schema.relations["MARRIED_TO"].symmetric
    for graph in (snapshot, LiveGraph(database, schema)):
        assert graph.neighbours(["User:Bob"], Step("MARRIED_TO"), 9) == {"User:Bob": []}


def test_the_provenance_of_an_accepted_edge_is_no_field(schema):
    assert schema.relations["PAINTED"].fields == {}


def test_each_guess_can_be_overridden(database):
    overrides = Overrides(
        labels={"User": {"types": {"pay": "text"}}, "__Entity__": {"base": False}},
        relations={
            "RELATES_TO": {"predicate": False},
            "MARRIED_TO": {"symmetric": False},
            "READS": {"ended_by": False},
        },
        include_labels=["User", "Session", "Column", "__Entity__", "_Bloom_Perspective_"],
        allow_secrets=["Session.token"],
        nulls=[],
    )
    schema = discover(database, overrides)
    assert [guess for guess in schema.guesses if ".joined" not in guess] == []
    assert "RELATES_TO" in schema.types
    assert schema.labels["Session"].key == ("token",)
    assert schema.labels["User"].fields["region"].examples == ("NULL", "North")


def test_what_one_label_of_a_node_excludes_no_other_shows(database):
    schema = discover(database, Overrides(exclude_properties=["Admin.pay"], exclude_types=["DISLIKES"]))
    assert "pay" not in {*schema.labels["User"].fields, *schema.labels["Admin"].fields, *schema.properties}
    assert {name for name, relation in schema.relations.items() if relation.type == "RELATES_TO"} == {
        "LIKES",
        "RELATES_TO: HAS",
    }


@pytest.mark.parametrize(
    ("settings", "near"),
    [
        ({"exclude_labels": ["session"]}, "'Session'"),
        ({"exclude_types": ["MARIED_TO"]}, "'MARRIED_TO'"),
        ({"exclude_properties": ["Users.pay"]}, "'User.pay'"),
        ({"exclude_properties": ["READS.untill"]}, "'READS.until'"),
    ],
)
def test_a_misspelt_name_is_refused_with_a_near_one(database, settings, near):
    with pytest.raises(InputError, match=f"Did you mean {near}"):
        discover(database, Overrides(**settings))


def test_a_sample_changes_no_type_and_no_id(database, schema, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE", 1)
    monkeypatch.setattr(survey, "SHARES", (1,))
    sampled = discover(database)
    assert [(k.label, k.keys, k.shared) for k in sampled.kinds] == [
        (k.label, k.keys, k.shared) for k in schema.kinds
    ]
    assert sampled.labels["User"].fields["pay"].type == "number"


@pytest.mark.parametrize("in_blocks", [False, True])
def test_many_kinds_are_read_by_a_parameter_as_few_are_by_name(
    database, schema, snapshot, monkeypatch, in_blocks
):
    monkeypatch.setattr(entities, "FEW_KINDS", len(schema.all_kinds) - 1 if in_blocks else 3)
    assert set(entities.match_entities(schema, schema.all_kinds)[1]["ordinary"]) == {"User", "__Entity__"}
    assert LiveGraph(database, schema).snapshot().fingerprint() == snapshot.fingerprint()


@pytest.mark.parametrize("same_ids", [False, True])
def test_among_many_kinds_a_name_is_found_through_the_index(
    database, schema, snapshot, values, monkeypatch, same_ids
):
    monkeypatch.setattr(live, "FEW_KINDS", 3)
    nodes = {node for node in snapshot.nodes if not node.id.startswith("value:")}
    graph = LiveGraph(database, schema, lambda: values, same_ids=same_ids)
    assert set(graph.named({node.name for node in nodes})) == nodes
    assert graph.named(["ann"]) == []


def test_what_the_index_has_no_room_for_is_found_in_the_live_graph(database, schema, values):
    held, rest = divided(schema, most=4)
    index, asked = (
        Texts(database, schema).index(held),
        ["ann", "NOTES", "north", "green", "fougère", "warmly", "claude monet"],
    )
    assert len(index.find(asked)) < len(asked)
    found = LiveValues(index, Texts(database, schema), rest, replaces=False).find(asked)
    assert {text: set(found[text]) for text in asked} == {
        t: set(own) for t, own in values.find(asked).items()
    }


def test_a_key_of_any_type_is_read_back_from_its_text(database):
    query = """
        UNWIND [1, -2.5, 1e21, true, date('2020-02-29'), localtime('10:30:01.5'), time('10:30+02:00'),
            localdatetime('2020-01-01T10:00'), datetime('2020-01-01T10:00:00.123456789Z'),
            datetime('2020-01-01T10:00-03:30'), datetime('2020-10-25T02:30+01:00[Europe/Paris]'),
            datetime('2020-01-01T10:00[UTC]'), duration('P1Y2M-3DT4H0.000000001S'),
            duration('PT-1.5S')] AS value
        RETURN toString(value) AS text, value IN coalesce($readings[toString(value)], [])"""
    texts = [row[0] for row in database.read(query, readings={})]
    rows = database.read(query, readings={text: readings(text) for text in texts})
    assert [text for text, found in rows if not found] == []
