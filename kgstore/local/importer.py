"""A large first load, by Neo4j's offline importer, which writes a store without transactions."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import polars as pl

from kgstore.files.dataset import Dataset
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
    """Give an empty private database the dataset's ids, names and bare edges if that pays; say if it did.

    A node's place in the store is then its position among the ids.
    """
    if dataset.edges["properties"].null_count() < WORTH_A_RESTART:
        return False
    if existed := server.store.exists():
        server.start()
    version = server.store.version() if existed else {}  # before the look, so that no write falls between
    with server.writing(), server.store.draft() as folder, ThreadPoolExecutor(1) as pool:
        empty = pool.submit(lambda: not existed or _empty(server))  # a new server takes a second to say
        names = [
            node.name or id_ if (node := dataset.nodes.get(id_)) else id_ for id_ in dataset.ids.to_list()
        ]
        nodes = pl.DataFrame({"id": dataset.ids, "name": names}).with_row_index(":ID")
        nodes.write_csv(folder / "nodes.csv", quote_style="non_numeric")
        edges = dataset.edges.filter(pl.col("properties").is_null()).drop("properties")
        edges.columns = [":START_ID", ":TYPE", ":END_ID"]
        edges.write_csv(folder / "edges.csv", quote_style="non_numeric")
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
