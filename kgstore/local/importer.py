"""A large first load, by Neo4j's offline importer, which writes a store without transactions."""

import csv
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from kgstore.files.dataset import Dataset, in_order
from kgstore.local.java import administer
from kgstore.local.server import LocalServer
from kgstore.neo4j.connection import Database
from kgstore.schema import LOADED_LABEL

WORTH_A_RESTART = 200_000  # triples
COMMAND = (
    *("database", "import", "full", f"--nodes={LOADED_LABEL}=nodes.csv", "--relationships=edges.csv"),
    *("--id-type=actual", "--multiline-fields=true", "--legacy-style-quoting=false"),
)


def import_graph(server: LocalServer, dataset: Dataset) -> bool:
    """Give an empty private database the dataset's ids, names and edges if that pays, and say if it did."""
    if len(dataset.triples) < WORTH_A_RESTART:
        return False
    if existed := server.store.exists():
        server.start()
    version = server.store.version() if existed else {}  # before the look, so that no write falls between
    with server.writing(), server.store.draft() as folder, ThreadPoolExecutor(1) as pool:
        empty = pool.submit(lambda: not existed or _empty(server))  # a new server takes a second to say
        places = {id_: place for place, id_ in enumerate(sorted(dataset.ids))}
        names = {id_: node.name for id_, node in dataset.nodes.items()}
        nodes = ((place, id_, names.get(id_) or id_) for id_, place in places.items())
        _write(folder / "nodes.csv", (":ID", "id", "name"), nodes)
        if empty.done() and not empty.result():  # otherwise the wait is spent on the edges
            return False
        edges = ((places[head], relation, places[tail]) for head, relation, tail in in_order(dataset.triples))
        _write(folder / "edges.csv", (":START_ID", ":TYPE", ":END_ID"), edges)
        if not empty.result():
            return False
        administer(folder, *COMMAND)
        with server.stopped():
            if untouched := server.store.version() == version:
                server.store.adopt_draft()
    return untouched


def _empty(server: LocalServer) -> bool:
    with closing(Database.local(server)) as database:
        indexes = database.read("SHOW INDEXES YIELD type WHERE type <> 'LOOKUP'")
        return not indexes and not database.read("MATCH (n) RETURN 1 LIMIT 1")


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(header) + "\n")
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
