"""RDF's names, types and identities."""

from datetime import date

import pytest
from graph_files import nodes_of, read

from kgstore.errors import InputError
from kgstore.schema import TERM_LABEL

PREFIXES = """
@prefix : <http://e/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix dc: <http://purl.org/dc/terms/> .
"""


@pytest.fixture
def nodes(file):
    return lambda turtle: nodes_of(read(file(PREFIXES + turtle, "a.ttl")))


@pytest.mark.parametrize(
    ("said", "name", "properties"),
    [
        ('rdfs:label "Hilfe"@de, "Help!"@en', "Help!", {"aliases": "Hilfe"}),
        ('skos:altLabel "AMI"; skos:prefLabel "Infarction"@en', "Infarction", {"aliases": "AMI"}),
        ('foaf:title "Sir"; foaf:name "Tim"', "Tim", {"title": "Sir"}),
        ('foaf:title "Sir"', "x", {"title": "Sir"}),
        (':title "Accountant"; foaf:name "Bob"', "Bob", {"title": "Accountant"}),
        (':title "Big"; skos:altLabel "B"', "Big", {"aliases": "B"}),
        ('dc:title "Big"; rdfs:label "Big (film)"', "Big (film)", {"aliases": "Big"}),
    ],
)
def test_a_name_follows_the_vocabularys_meaning(nodes, said, name, properties):
    assert nodes(f":x {said} .")["http://e/x"] == (name, set(), properties)


def test_a_slash_may_be_part_of_a_name(nodes):
    found = nodes("""
        <http://dbpedia.org/resource/AC/DC> :r :The_Who, :Queen, <http://e/Days/Green>, <http://e/city/Rome> .
        <http://e/Band/Yes> a :Band .""")
    assert {name for name, _, _ in found.values()} == {
        "AC/DC",
        "The Who",
        "Queen",
        "Days/Green",
        "Rome",
        "Yes",
    }


def test_literals_have_their_datatypes(nodes):
    said = 'a :Album; :length 2.14E2; :tag "pop", "rock"; :out "1965-08-06"^^xsd:date; :live false; :no "007"'
    expected = {"length": 214, "tag": ["pop", "rock"], "out": date(1965, 8, 6), "live": False, "no": "007"}
    assert repr(nodes(f":x {said} .")["http://e/x"]) == repr(("x", {"Album"}, expected))
    assert nodes(':x :n 1, 2.5; :m "?"^^xsd:integer .')["http://e/x"][2] == {"n": [1.0, 2.5], "m": "?"}


def test_a_predicates_label_names_its_unchanged_type(file):
    data, ontology = (
        file(PREFIXES + ":a :P57 :b .", "a.ttl"),
        file(PREFIXES + ':P57 rdfs:label "director" .', "b.ttl"),
    )
    dataset = read(ontology, data)
    assert dataset.triples == {("http://e/a", "P57", "http://e/b")}
    assert nodes_of(dataset)["http://e/P57"] == ("director", {TERM_LABEL}, {"term": "P57"})


def test_relative_iris_resolve_against_their_own_file(file):
    ann = file('<#me> <http://e/name> "Ann"; <http://e/knows> <../bob/card.ttl#me> .', "ann/card.ttl")
    dataset = read(ann, file('<#me> <http://e/name> "Bob" .', "bob/card.ttl"))
    assert (len(dataset.ids), dataset.examples()) == (2, (("Ann", "knows", "Bob"),))


def test_blank_nodes_keep_the_ids_that_stored_graphs_have(file):
    dataset = read(file("\ufeff<a:a> <a:r> [ <a:r> [] ] .\r\n", "a.ttl"))
    assert dataset.triples == {("a:a", "r", "_:a8773753-0"), ("_:a8773753-0", "r", "_:a8773753-1")}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.n3", "{ <a:a> <a:r> <a:b> } => { <a:b> <a:r> <a:a> } .", "a formula"),
        ("a.ttl", "<a:a> <a:says> <<( <a:a> <a:r> <a:b> )>> .", "a triple inside a triple"),
        ("a.ttl", "<a:a> <a:r> 'é' .".encode("cp1252"), "not UTF-8"),
        ("a.ttl", "# nothing", "holds no triples"),
    ],
)
def test_what_is_no_fact_is_refused(file, name, content, message):
    with pytest.raises(InputError, match=message):
        read(file(content, name))
