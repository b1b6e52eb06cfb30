"""`load`: from files to the graph."""

from collections.abc import Mapping

from kgstore.bulk import collector_paused
from kgstore.files.graphs import Source, read_graph
from kgstore.local.importer import import_graph
from kgstore.neo4j import loader
from reasoner.progress import SILENT, Progress
from reasoner.workspace import Workspace


@collector_paused()
def load(
    workspace: Workspace,
    *sources: Source,
    entities: Source | None = None,
    columns: Mapping[str, str] | None = None,
    progress: Progress = SILENT,
) -> loader.Loaded:
    """Check files, pandas frames or iterables of triples, then add what the graph lacks."""
    progress.part(0, 0.15, "Reading")
    dataset = read_graph(*sources, entities=entities, columns=columns)
    part = progress.part(0.15, 1, "Writing")
    with workspace.registry.leases.hold("load", wait=True):
        imported = workspace.private and import_graph(workspace.server, dataset)
        return loader.load(workspace.database, dataset, part, imported=imported)
