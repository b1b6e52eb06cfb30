"""Graph files and question files as people have them."""

import gzip

import pandas
import pytest

from kgstore.errors import InputError
from kgstore.files.graphs import read_graph
from kgstore.files.questions import Question, read_questions
from kgstore.files.text import MAX_LINE
from kgstore.graph import Entity

TRIPLES = {("007", "genre", "NA"), ("Me, Myself", "genre", "Comédie"), ('"Weird" Al', "born", "1959")}
CSV = '007,genre,NA\n"Me, Myself",genre,Comédie\n"""Weird"" Al",born,1959\n'
TSV = '007\tgenre\tNA\nMe, Myself\tgenre\tComédie\n"Weird" Al\tborn\t1959\n'
TURTLE = """
@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:help a :Album ; rdfs:label "Hilfe"@de, "Help!"@en ; :artist :The_Beatles ;
    :tag "pop", "rock" ; :length 2.14E2 .
:john a :Person ; :name "John Lennon" ; :member :The_Beatles ; :address [ :city "Liverpool" ] .
"""


@pytest.fixture
def file(tmp_path):
    def write(content, name="data.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", CSV),
        ("tabs.tsv", TSV),
        ("pipes.txt", TSV.replace("\t", "|")),
        ("packed.tsv.gz", gzip.compress(TSV.encode(), mtime=0)),
        ("header.csv", "Subject,Predicate,Object\n" + CSV),
        ("own header.csv", "film,relation,value\n" + CSV),
        ("excel.csv", "\ufeff" + ("head;relation;tail\n" + TSV.replace("\t", ";")[:-22]).replace("\n", "\r\n")
         + '\r\n"""Weird"" Al";born;1959\r\n'),
        ("titled.csv", "My films,,\n\nhead,relation,tail\n,,\n" + CSV + "\n\n"),
        ("trailing.tsv", TSV.replace("\n", "\t\n")),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)  # fmt: skip
def test_every_form_of_a_table_gives_the_same_text(file, name, content):
    assert read_graph(file(content, name)).triples == TRIPLES


def test_a_first_triple_that_looks_like_a_header_is_kept(file):
    assert len(read_graph(file("entity\tis_a\tthing\ncell\tis_a\tentity\n")).triples) == 2


def test_a_skipped_title_is_reported(file, caplog):
    read_graph(file("Big directed_by Penny\n" + TSV))
    assert "line 1: skipped as a title: Big directed_by Penny" in caplog.text


def test_columns_can_be_named(file):
    path = file("id,film,how,who\n1,Big,directed_by,Penny\n")
    columns = {"head": "film", "relation": "how", "tail": "who"}
    assert read_graph(path, columns=columns).triples == {("Big", "directed_by", "Penny")}
    with pytest.raises(InputError, match="no column 'flim'"):
        read_graph(path, columns=columns | {"head": "flim"})


def test_admin_headers_give_labels_lists_and_id_spaces(file):
    films = file(
        "id:ID(Film),title,genres:string[],x:IGNORE,:LABEL\n1,Big,comedy;fantasy,y,Film;Hit\n", "f.csv"
    )
    people = file("id:ID(Person),name\n1,Penny\n", "p.csv")
    edges = file(":START_ID(Person),:END_ID(Film),:TYPE\n1,1,DIRECTED\n", "e.csv")
    snapshot = read_graph(films, people, edges).snapshot()
    assert snapshot.entities(["Film:1"]) == {"Film:1": Entity("Film:1", "Big", ("Film", "Hit"))}
    assert set(map(snapshot.named_triple, snapshot.triples)) == {
        ("Person:1", "DIRECTED", "Film:1"),
        ("Film:1", "genres", "value:comedy"),
        ("Film:1", "genres", "value:fantasy"),
    }


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("Me, Myself\n007\n", {"Me, Myself": None, "007": None}),
        ("id\tname\n007\tBond\n", {"007": "Bond"}),
        ("007\tBond\n008\t\n", {"007": "Bond", "008": None}),
    ],
)
def test_entities_come_as_a_list_or_a_table(file, content, names):
    assert {id_: node.name for id_, node in read_graph(entities=file(content)).nodes.items()} == names


def test_turtle_gives_labels_names_and_every_literal(file):
    dataset = read_graph(file(TURTLE, "music.ttl"))
    album, john, band = (dataset.nodes[f"http://example.org/{n}"] for n in ("help", "john", "The_Beatles"))
    assert (album.name, john.name, band.name) == ("Help!", "John Lennon", "The Beatles")
    assert album.labels == {"Album"}
    assert album.properties == {"tag": ["pop", "rock"], "length": ["214"], "aliases": ["Hilfe"]}
    assert dataset.triples == read_graph(file(TURTLE, "again.ttl")).triples  # blank nodes keep their ids


def test_frames_and_iterables_are_read_like_files():
    frame = pandas.DataFrame(sorted(TRIPLES), columns=["head", "relation", "tail"])
    for source in (frame, frame[["tail", "head", "relation"]], iter(TRIPLES), frame.to_dict("records")):
        assert read_graph(source).triples == TRIPLES
    with pytest.raises(InputError, match="Item 2"):
        read_graph([("a", "b", "c"), 7])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", TSV + "only\ttwo\n", "a.tsv, line 4: 2 fields"),
        ("a.csv", CSV + 'a,b,"open\n', "line 4: broken quoting"),
        ("a.csv", CSV + "a,b,\n", "line 4: an entity's id is empty"),
        ("a.csv", CSV + "a,INFERRED,b\n", "line 4: a relation cannot be named"),
        ("a.csv", CSV + "value:a,b,c\n", "line 4: only a property value's id"),
        ("a.csv", "head,relation,tail\n", "no row below"),
        ("a.csv", "from,to\na,b\n", "no relation column"),
        ("a.csv", CSV.encode("utf-16"), "not UTF-8"),
        ("a.csv", "\n", "is empty"),
        ("a.csv", "x" * (MAX_LINE + 1), "line 1: longer than"),
        ("a.csv.gz", "not gzip", "Cannot read"),
        ("a.nt", "<a:a> <a:b> <a:c> .\n<a:a> oops\n", "a.nt, line 2"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_graph(file(content, name))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.txt", "who is in [007]\tNA|B, Jr\n"),
        ("q.jsonl", '{"question": "who is in [007]", "answers": ["NA", "B, Jr"]}\n'),
        ("q.csv", 'Answers,Question\n"NA|B, Jr",who is in [007]\n'),
        ("q.csv", "\ufeffOur questions;\r\n\r\nquestion;answers\r\nwho is in [007];NA|B, Jr\r\n"),
    ],
)
def test_every_form_of_a_question_file_gives_the_same_questions(file, name, content):
    assert read_questions(file(content, name)) == [Question("who is in [007]", ("NA", "B, Jr"))]


def test_a_question_may_give_its_topic_and_path(file):
    path = file("question,answers,topic,path\nwho made it,A,Big,~made|by\n")
    assert read_questions(path) == [Question("who made it", ("A",), "Big", ("~made", "by"))]


def test_answers_are_needed_only_for_training(file):
    path = file("who is [A]\tB\nwho is [C]\n", "q.txt")
    assert len(read_questions(path, labelled=False)) == 2
    with pytest.raises(InputError, match=r"q\.txt, line 2: the question has no answers"):
        read_questions(path)
