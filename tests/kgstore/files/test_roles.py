"""Which column is which."""

import json

import pytest
from graph_files import edges_of, nodes_of, read

from kgstore.errors import InputError
from kgstore.graph import Entity

BIG = ("Big", "by", "Penny")


def table(text):
    return text.replace(" / ", "\n") + "\n"


@pytest.mark.parametrize(
    ("text", "properties"),
    [
        ("from,type,to,source / Big,by,Penny,IMDb", {"source": "IMDb"}),
        ("s,p,o,start,end,type / Big,by,Penny,1987,1988,x", {"start": 1987, "end": 1988, "type": "x"}),
        ("source,type,target,from,to / Big,by,Penny,1987,1988", {"from": 1987, "to": 1988}),
        ("subject,relation,object,from,to / Big,by,Penny,a,b", {"from": "a", "to": "b"}),
        ("Source ID,Target ID,Type / Big,Penny,by", None),
        ("source_name,source_id,target_id,type / B,Big,Penny,by", {"source_name": "B"}),
        ("id,from_id,to_id,type / 01,Big,Penny,by / 02,Big,Penny,by", {"id": "01"}),
        ("id,node1,label,node2 / e1,Big,by,Penny", {"id": "e1"}),
        ("Source,Target,Type,Label / Big,Penny,Directed,by", {"Type": "Directed"}),
        ("source,target,r,type / Big,Penny,0.5,by", {"r": 0.5}),
        ("subject,relation,target / Big,by,Penny", None),
        ("entity,relation,value / Big,by,Penny", None),
        ("~id,~from,~to,~label,dist:int / 9,Big,Penny,by,3", {"dist": 3}),
        ('a.name,type(r),b.name / """Big""","""by""","""Penny"""', None),
    ],
)
def test_the_whole_header_and_the_data_give_an_edges_columns(file, text, properties):
    assert edges_of(read(file(table(text)))) == [(*BIG, properties) if properties else BIG]


@pytest.mark.parametrize(
    ("text", "node"),
    [
        (
            "id,name,type,start,end / 1,Ann,war,1939,1945",
            ("Ann", set(), {"type": "war", "start": 1939, "end": 1945}),
        ),
        ("person_id,name,city_id / 1,Ann,7 / 2,Bob,7", ("Ann", set(), {"city_id": "7"})),
        ("id,label,type / 1,Ann,Person / 2,Rome,City", ("Ann", set(), {"type": "Person"})),
        ("id,label / 1,Ann / 2,Bob", ("Ann", set(), {})),
        ("id,label,born / 1,Person,1950 / 2,Person,1960", (None, {"Person"}, {"born": 1950})),
        ("id,name,label / 1,Ann,Person;Actor / 2,Bob,Person;Actor", ("Ann", {"Person", "Actor"}, {})),
        ("id,rdfs:label,source / 1,Ann,IMDb", (None, set(), {"rdfs:label": "Ann", "source": "IMDb"})),
        ("personId:ID{id-type:long},name,:LABEL / 1,Ann,Person", ("Ann", {"Person"}, {})),
        ("personId:ID{label:Person},name,born:int / 1,Ann,1950", ("Ann", {"Person"}, {"born": 1950})),
        (
            "id,title,alias,name / 1,Dr,Annie|A,Ann",
            ("Ann", set(), {"title": "Dr", "aliases": ["Annie", "A"]}),
        ),
    ],
)
def test_the_whole_header_and_the_data_give_a_nodes_columns(file, text, node):
    dataset = read(file(table(text)))
    assert (nodes_of(dataset)["1"], dataset.triples) == (node, set())


@pytest.mark.parametrize(
    ("text", "asks_for", "options"),
    [
        ("film,role,person / Big,by,Penny / Big,with,Tom", "--header", {"header": True}),
        ("Big,by,Penny / Jaws,with,Roy / Jaws,from,1975", "--no-header", {"header": False}),
        ("film,type,person / Big,by,Penny", "--header", {"header": True}),
        (
            "film_id,person_id,role / Big,Penny,by",
            "--column head=",
            {"columns": {"head": "film_id", "relation": "role", "tail": "2"}},
        ),
        ("source,target / Big,Penny", "--relation", {"relation": "by"}),
        ("Big,Penny / Big,Ann", "--relation", {"relation": "by"}),
        ("Source,Target,Type / Big,Penny,Directed", "--relation", {"relation": "by"}),
        (
            "from,to,source,target,type / a,b,Big,Penny,by",
            "--column head=source",
            {"columns": {"head": "source", "tail": "target"}},
        ),
        (
            "id,name,type,start,end / 1,A,by,Big,Penny",
            "--column head=start",
            {"columns": {"head": "start", "tail": "end"}},
        ),
        ("Big by Penny", "--separator", {"separator": " "}),
        (
            "Big,Penny,by,1988",
            "may be a number",
            {"header": False, "columns": {"head": "1", "tail": "2", "relation": "3"}},
        ),
    ],
)
def test_where_two_readings_fit_the_refusal_shows_the_header_and_the_option(file, text, asks_for, options):
    path = file(table(text))
    with pytest.raises(InputError) as refusal:
        read(path)
    assert text.split(" / ")[0].replace(",", ", ") in str(refusal.value)
    assert asks_for in str(refusal.value)
    assert BIG in read(path, **options).triples


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Id,Label,size / 0,Myriel,1 / 1,Valjean,2", {}, "--column name=Label or --column label=Label"),
        ("name,age,city / Ann,30,Paris / Bob,40,Rome", {}, "is this row a header"),
        ("id,type,start,end / g1,gene,100,900", {}, "nodes or edges"),
        ("film,director / Big,Penny", {"relation": "by"}, "is this row a header"),
        (
            "Big,Penny,by,1988 / Jaws,Steven,by,1975",
            {"columns": {"head": "1", "tail": "2"}},
            "is this row a header",
        ),
        (
            "id,film,how,who / 1,Big,by,Penny",
            {"columns": {"head": "flim", "relation": "how", "tail": "who"}},
            "no column 'flim'",
        ),
        ("id,name / 1,Ann", {"columns": {"label": "kind"}}, "no column 'kind'"),
        (
            "head,relation,tail / Big,by,Penny",
            {"relation": "with"},
            "--relation is for edges with no relation",
        ),
    ],
)
def test_nothing_is_guessed_and_no_option_is_ignored(file, text, options, message):
    with pytest.raises(InputError, match=message):
        read(file(table(text)), **options)


def test_the_order_of_unknown_json_keys_is_not_trusted(file):
    with pytest.raises(InputError, match="--column head="):
        read(file(json.dumps([{"film": "Big", "person": "Penny", "role": "by"}]), "a.json"))


@pytest.mark.parametrize(
    "text",
    [
        "entity,is_a,thing / cell,is_a,organ",
        "entity,is_a,thing / cell,part_of,entity",
        "head,above,tail / neck,above,foot",
        "Big,type,Film / Big,by,Penny",
        "Big,by,Penny / Jaws,with,Roy",
        "1,0,2 / 3,0,4",
        "PAR1,binds,thrombin",
        "Big,by,Penny",
    ],
)
def test_triples_with_no_header_keep_their_first_row(file, text):
    assert read(file(table(text))).triples == {tuple(row.split(",")) for row in text.split(" / ")}


def test_rows_of_one_triple_are_parallel_edges_if_their_properties_differ(file):
    rows = (
        "head,relation,tail,year / Big,by,Penny,1988 / Big,by,Penny, / Big,by,Penny,1990 / Big,by,Penny,1988"
    )
    assert edges_of(read(file(table(rows)), [BIG])) == [(*BIG, {"year": 1988}), (*BIG, {"year": 1990})]


def test_admin_headers_give_labels_lists_and_id_spaces(file):
    films = file(
        table("id:ID(Film),title,genres:string[],x:IGNORE,:LABEL / 1,Big,comedy;fantasy,y,Film;Hit"), "f"
    )
    people = file(table("id:ID(Person),name / 1,Penny"), "p")
    edges = file(table(":START_ID(Person),:END_ID(Film),:TYPE / 1,1,DIRECTED"), "e")
    snapshot = read(films, people, edges).snapshot()
    assert snapshot.entities(["Film:1"]) == {"Film:1": Entity("Film:1", "Big", ("Film", "Hit"))}
    assert set(map(snapshot.named_triple, snapshot.triples)) == {
        ("Person:1", "DIRECTED", "Film:1"),
        ("Film:1", "genres", "value:comedy"),
        ("Film:1", "genres", "value:fantasy"),
    }


def test_two_tables_that_each_count_from_one_are_not_merged_in_silence(file, caplog):
    read(file(table("id,name / 1,Rome"), "en"), file(table("id,name / 1,Roma"), "it"))
    assert "'Roma' here, and 'Rome' in another table. They are loaded as one node" in caplog.text
    with pytest.raises(InputError, match="the id 1 is 'Big' here, and 'Ann' in another"):
        read(file(table("person_id,name / 1,Ann"), "p"), file(table("film_id,title / 1,Big"), "f"))


@pytest.mark.parametrize(
    ("text", "edges", "names"),
    [
        ("Me, Myself / 007", [], {"Me, Myself": None, "007": None}),
        ("Lee, Ann / Roy, Bob", [], {"Lee, Ann": None, "Roy, Bob": None}),
        ("20,000 / 1,000", [("20,000", "over", "1,000")], {"20,000": None, "1,000": None}),
        ("Big / Entity, The / Jaws", [], {"Big": None, "Entity, The": None, "Jaws": None}),
        ("m1,Big / m2,Cast Away", [], {"m1": "Big", "m2": "Cast Away"}),
        ("m1, Big / m2, Jaws", [("m1", "before", "m2")], {"m1": "Big", "m2": "Jaws"}),
        ("name / Ann / id", [], {"Ann": "Ann", "id": "id"}),
        ("id\tname / 007\tBond", [], {"007": "Bond"}),
        ("007\tBond / 008\t", [], {"007": "Bond", "008": None}),
    ],
)
def test_entities_come_as_a_list_or_a_table(file, text, edges, names):
    assert {id_: node.name for id_, node in read(edges, entities=file(table(text))).nodes.items()} == names
