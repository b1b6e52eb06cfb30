"""What was read from files, and what is in a database, in one form that tests can compare."""

import io

import openpyxl

from kgstore.files.graphs import read_graph
from kgstore.files.options import FileOptions
from kgstore.files.values import decode


def read(*sources, entities=None, **options):
    return read_graph(*sources, entities=entities, options=FileOptions(**options))


def edges_of(dataset):
    """Each edge as a triple, with its properties after it if it has any."""
    return [
        (dataset.ids[head], relation, dataset.ids[tail], *([decode(properties)] if properties else []))
        for head, relation, tail, properties in dataset.edges.iter_rows()
    ]


def nodes_of(dataset):
    return {
        id_: (node.name, set(node.labels), node.properties.plain()) for id_, node in dataset.nodes.items()
    }


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(file)
    return file.getvalue()


def contents(database):
    """Every node and edge. Each value is shown with its type, since to Python 1 is also 1.0 and True."""
    nodes = database.read("MATCH (n) RETURN labels(n), properties(n)")
    edges = database.read("MATCH (h)-[r]->(t) RETURN h.id, type(r), t.id, properties(r)")
    return (
        sorted(repr((sorted(labels), sorted(properties.items()))) for labels, properties in nodes),
        sorted(repr((*triple, sorted(properties.items()))) for *triple, properties in edges),
    )
