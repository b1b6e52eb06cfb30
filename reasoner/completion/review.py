"""The review queue, and taking it to a spreadsheet and back."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

from kgstore.errors import InputError
from kgstore.neo4j.inferred import inferred_triples
from kgstore.provenance import InferredEdge, triple_key
from reasoner.completion import files
from reasoner.completion.candidates import open_relations, still_open, with_provenance
from reasoner.completion.listing import explain
from reasoner.completion.planning import unknown_relation
from reasoner.completion.verdicts import Judged, judge
from reasoner.completion.writing import current_schema
from reasoner.scoring import scorer
from reasoner.workspace import Workspace


def review(workspace: Workspace, *, limit: int = 20, relation: str | None = None) -> list[InferredEdge]:
    """The best proposals that are neither in the graph nor judged. A user's own candidates come first."""
    current, relations = scorer(workspace), open_relations(workspace)
    if relation is not None:
        if relation not in current.model.snapshot.relations:
            raise unknown_relation(relation, current.model.snapshot.relations)
        relations = [relation] if relation in relations else []
    graph, registry = workspace.graph(current_schema(workspace)), workspace.registry
    written = set(inferred_triples(workspace.database, registry.owner))
    sources = registry.candidates.sources()
    own = current.score(graph, (t for t in sources if t.relation in relations and t not in written))
    guesses = (
        e for e in current.best(graph, relations) if e.triple not in written and e.triple not in sources
    )
    queue = still_open(workspace, chain(sorted(own, key=lambda edge: -edge.score), guesses))
    return with_provenance(workspace, list(islice(queue, max(limit, 0))))


def export_review(workspace: Workspace, edges: Sequence[InferredEdge], path: Path | str) -> None:
    """Save edges with an empty `verdict` column, for `judge_file` to read back."""
    if Path(path).exists() and not _is_spent(workspace, Path(path)):
        raise InputError(f"{path} exists, and may hold verdicts. Choose another name, or remove it.")
    keys = (triple_key(edge.triple) for edge in edges)
    records = ({**record, "key": key} for record, key in zip(explain(workspace, edges), keys, strict=True))
    files.export(Path(path), records, files.REVIEW_COLUMNS)


def judge_file(
    workspace: Workspace, path: Path | str, *, force: bool = False, reviewer: str | None = None
) -> Judged:
    """Give the verdicts in a file. A row that `export_review` wrote needs no `force`, however old it is."""
    given = files.read_verdicts(Path(path))
    forced = force or given.exported
    return judge(workspace, accepted=given.accepted, rejected=given.rejected, force=forced, reviewer=reviewer)


def _is_spent(workspace: Workspace, path: Path) -> bool:
    """Whether it is an earlier round's file, all of whose verdicts have been given."""
    try:
        given = files.read_verdicts(path)
    except InputError:
        return False
    verdicts = workspace.registry.verdicts
    recorded = verdicts.accepted() >= set(given.accepted) and verdicts.rejected() >= set(given.rejected)
    return recorded and bool(given.accepted or given.rejected)
