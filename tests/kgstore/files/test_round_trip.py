"""A random graph, written in each format by that format's own library, loads to the same graph."""

import csv
import json
import random
from datetime import date, datetime, timedelta
from functools import partial

import networkx
import pandas
import polars
import pyoxigraph
import pytest
from databases import empty
from graph_files import contents, edges_of, nodes_of, read, workbook
from pyoxigraph import Literal, NamedNode, RdfFormat

BASE = "http://example.org/"
WORDS = [
    "Ann",
    "é",
    "東京",
    "🙂",
    "a,b",
    "a;b",
    "a|b",
    'say "hi"',
    "it's",
    "a\tb",
    "two\nlines",
    "<&>",
    "\\",
    "NA",
    "007",
]


def random_graph(seed, *, edge_properties=True):
    """Records of nodes and of edges. Some values are missing."""
    rng = random.Random(seed)

    def text():
        return " ".join(rng.sample(WORDS, 3))

    def some(**values):
        return {key: value for key, value in values.items() if rng.random() < 0.8}

    nodes = [
        {"id": f"{BASE}n{i}", "name": text(), "labels": rng.choice(["Film", "Person"])}
        | some(
            size=rng.randrange(-(10**9), 10**9),
            share=round(rng.uniform(0.01, 0.99), 4),
            born=date(1950, 1, 1) + timedelta(rng.randrange(30_000)),
            seen=datetime(2020, 1, 1) + timedelta(seconds=rng.randrange(10**8)),
            alive=rng.random() < 0.5,
            badge=f"00{i}",
            note=text(),
        )
        for i in range(20)
    ]
    triples = {
        (rng.choice(nodes)["id"], rng.choice(["knows", "née", "P31"]), rng.choice(nodes)["id"])
        for _ in range(40)
    }
    edges = [
        {"head": head, "relation": relation, "tail": tail}
        | (some(since=rng.randrange(1900, 2030), source=text()) if edge_properties else {})
        for head, relation, tail in sorted(triples)
    ]
    return nodes, edges


def keys(records):
    return list(dict.fromkeys(key for record in records for key in record))


def as_tables(write, suffix, folder, nodes, edges):
    paths = [folder / f"{name}{suffix}" for name in ("nodes", "edges")]
    for path, records in zip(paths, (nodes, edges), strict=True):
        write(path, records)
    return paths


def delimited(dialect, path, records):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, keys(records), **dialect)
        writer.writeheader()
        writer.writerows(records)


def frame(records):
    return polars.DataFrame(records, infer_schema_length=None)


def as_workbook(folder, nodes, edges):
    sheets = {
        name: [keys(r), *([x.get(k) for k in keys(r)] for x in r)] for name, r in (("N", nodes), ("E", edges))
    }
    (path := folder / "graph.xlsx").write_bytes(workbook(**sheets))
    return [path]


def as_network(nodes, edges):
    def plain(record, *own):
        return {k: v.isoformat() if isinstance(v, date) else v for k, v in without(record, *own).items()}

    graph = networkx.MultiDiGraph()
    graph.add_nodes_from((node["id"], plain(node, "id")) for node in nodes)
    graph.add_edges_from((edge["head"], edge["tail"], plain(edge, "head", "tail")) for edge in edges)
    return graph


def as_graphml(folder, nodes, edges):
    networkx.write_graphml(as_network(nodes, edges), path := folder / "graph.graphml")
    return [path]


def without(record, *own):
    return {key: value for key, value in record.items() if key not in own}


def as_apoc_json(folder, nodes, edges):
    """APOC is a plugin, so this and the next follow its manual."""
    lines = [
        {"type": "node", "id": n["id"], "labels": [n["labels"]], "properties": without(n, "id", "labels")}
        for n in nodes
    ] + [
        {
            "type": "relationship",
            "id": str(at),
            "label": e["relation"],
            "start": {"id": e["head"]},
            "end": {"id": e["tail"]},
        }
        | {"properties": without(e, "head", "relation", "tail")}
        for at, e in enumerate(edges)
    ]
    (path := folder / "all.json").write_text("\n".join(json.dumps(line, default=str) for line in lines))
    return [path]


def as_apoc_csv(folder, nodes, edges):
    rows = [{"_id": n["id"], "_labels": ":" + n["labels"]} | without(n, "id", "labels") for n in nodes]
    rows += [
        {"_start": e["head"], "_end": e["tail"], "_type": e["relation"]}
        | without(e, "head", "relation", "tail")
        for e in edges
    ]
    delimited({"quoting": csv.QUOTE_ALL}, path := folder / "all.csv", rows)
    return [path]


def as_rdf(format_, folder, nodes, edges):
    def literal(value):
        if isinstance(value, date):
            datatype = "dateTime" if isinstance(value, datetime) else "date"
            return Literal(
                value.isoformat(), datatype=NamedNode(f"http://www.w3.org/2001/XMLSchema#{datatype}")
            )
        return Literal(value)

    is_a = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
    triples = [(e["head"], BASE + e["relation"], NamedNode(e["tail"])) for e in edges]
    triples += [(n["id"], is_a, NamedNode(BASE + n["labels"])) for n in nodes]
    triples += [(n["id"], BASE + k, literal(v)) for n in nodes for k, v in without(n, "id", "labels").items()]
    path = folder / f"graph.{format_.file_extension}"
    pyoxigraph.serialize(
        (pyoxigraph.Triple(NamedNode(s), NamedNode(p), o) for s, p, o in triples), path, format_
    )
    return [path]


RDF = (
    RdfFormat.N_TRIPLES,
    RdfFormat.TURTLE,
    RdfFormat.N_QUADS,
    RdfFormat.TRIG,
    RdfFormat.N3,
    RdfFormat.RDF_XML,
    RdfFormat.JSON_LD,
)
WRITERS = {
    "CSV": partial(as_tables, partial(delimited, {}), ".csv"),
    "TSV": partial(as_tables, partial(delimited, {"delimiter": "\t"}), ".tsv"),
    "pandas' CSV": partial(
        as_tables, lambda path, records: pandas.DataFrame(records).to_csv(path), ".csv.gz"
    ),
    "European CSV": partial(
        as_tables,
        lambda path, r: frame(r).write_csv(path, separator=";", decimal_comma=True, date_format="%d.%m.%Y"),
        ".csv",
    ),
    "Parquet": partial(as_tables, lambda path, records: frame(records).write_parquet(path), ".parquet"),
    "JSON": partial(as_tables, lambda path, records: frame(records).write_json(path), ".json"),
    "JSON Lines": partial(as_tables, lambda path, records: frame(records).write_ndjson(path), ".jsonl"),
    "frames": lambda _, *tables: list(map(pandas.DataFrame, tables)),
    "workbook": as_workbook,
    "GraphML": as_graphml,
    "APOC's JSON": as_apoc_json,
    "APOC's CSV": as_apoc_csv,
    **{format_.name: partial(as_rdf, format_) for format_ in RDF},
}


def typed(properties):
    return {key: (type(value), value) for key, value in properties.items()}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("format_", WRITERS)
def test_each_format_is_read_as_the_graph_that_was_written(format_, seed, tmp_path):
    nodes, edges = random_graph(seed, edge_properties=format_ not in {rdf.name for rdf in RDF})
    dataset = read(*WRITERS[format_](tmp_path, nodes, edges))
    assert {id_: (name, labels, typed(rest)) for id_, (name, labels, rest) in nodes_of(dataset).items()} == {
        n["id"]: (n["name"], {n["labels"]}, typed(without(n, "id", "name", "labels"))) for n in nodes
    }
    assert [(*edge[:3], typed(dict(*edge[3:]))) for edge in edges_of(dataset)] == [
        (e["head"], e["relation"], e["tail"], typed(without(e, "head", "relation", "tail"))) for e in edges
    ]


def test_each_format_loads_the_graph_that_cypher_makes(reasoner, database, tmp_path):
    nodes, edges = random_graph(3)
    database.execute(
        "UNWIND $nodes AS row CREATE (n:Entity:$(row.labels)) SET n = row REMOVE n.labels", nodes=nodes
    )
    database.execute(
        """UNWIND $edges AS row MATCH (h {id: row.head}), (t {id: row.tail})
        CREATE (h)-[r:$(row.relation)]->(t) SET r = row REMOVE r.head, r.relation, r.tail""",
        edges=edges,
    )
    expected = contents(database)
    empty(database)
    for at, write in enumerate(WRITERS.values()):
        loaded = reasoner.load(*write(tmp_path, nodes, edges))
        assert (loaded.entities, loaded.triples, loaded.id is None) == (len(nodes), len(edges), at > 0)
    assert contents(database) == expected
