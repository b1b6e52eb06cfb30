"""Training as a job: from the database and the stored questions to a registered model."""

from __future__ import annotations

import hashlib
import secrets
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgstore.bulk import collector_paused
from kgstore.errors import InputError, UnavailableError
from kgstore.files.questions import Question, read_questions
from kgstore.snapshot import Snapshot
from reasoner.jobs.models import unregistered
from reasoner.parts import Map, in_turn
from reasoner.progress import SILENT, Progress
from reasoner.workspace import Workspace

if TYPE_CHECKING:
    from kgstore.registry.questions import Batch

File = str | PathLike[str]
Questions = File | Iterable[File | Mapping[str, Any]]
"""A file, several files, records with `question` and `answers`, or a pandas frame with those columns."""


@collector_paused()
def read_batches(given: Questions, *, dev: bool = False) -> list[Batch]:
    """Each file is a source under its full path, so that giving it again replaces its questions."""
    if isinstance(given, str | PathLike):
        given = [given]
    elif hasattr(given, "itertuples"):
        given = given.astype(object).where(given.notna(), None).to_dict("records")  # type: ignore[attr-defined]
    batches: list[Batch] = []
    records = []
    for number, item in enumerate(given, 1):
        if isinstance(item, str | PathLike):
            batches.append((str(Path(item).resolve()), read_questions(Path(item)), dev))
        elif isinstance(item, Mapping) and (question := Question.of(item, f"Question {number}")).labelled:
            records.append(question)
        else:
            raise InputError(f"Question {number}: expected a file, or a dict with 'question' and 'answers'.")
    if records:
        batches.append((f"records {_digest(records)}", records, dev))
    return batches


def _digest(records: Sequence[Question]) -> str:
    """Of the fields in use alone, so that the same records replace those that any release has stored."""
    blank = repr(Question(""))
    unused = blank[blank.index(", query=") : -1]
    return hashlib.sha256(repr(records).replace(unused, "").encode()).hexdigest()[:16]


def store_questions(workspace: Workspace, batches: Sequence[Batch], *, forget: bool) -> None:
    """Store questions for a worker to train on, once they are known to fit the graph."""
    if batches:
        _check(workspace.graph(workspace.discover()).snapshot(), batches)
    workspace.registry.questions.store(batches, forget=forget)


def train_model(
    workspace: Workspace,
    *,
    seed: int = 0,
    progress: Progress = SILENT,
    hold_out: Collection[int] = (),
    before_publish: Callable[[], None] | None = None,
    batches: Sequence[Batch] = (),
    forget: bool = False,
    promote: bool = False,
    map_parts: Map = in_turn,
) -> str:
    """Train, save and register a model. `promote` makes it current. A failure or a kill changes nothing."""
    from kgstore.neo4j.changes import settled_bookmark

    progress.part(0, 0.03, "Reading the graph")
    config, registry = workspace.config, workspace.registry
    _check_writable(workspace.settings.models)
    graph = workspace.graph(workspace.discover())
    mark, (nodes, edges) = settled_bookmark(graph.database), graph.counts()
    snapshot = graph.snapshot()
    if not len(snapshot.triples):
        raise InputError(
            "The graph has no edges to learn from. Run `reasoner load FILE`, or set REASONER_NEO4J_URI "
            "and see what `reasoner schema` finds."
        )
    _check(snapshot, batches)
    held_out = set(hold_out)
    questions, dev = (
        [
            pair
            for pair in registry.questions.preview(batches, forget=forget, dev=dev)
            if pair[0] not in held_out
        ]
        for dev in (False, True)
    )
    from reasoner.training.pipeline import train

    model = train(
        snapshot,
        [question for _, question in questions],
        dev=[question for _, question in dev],
        graph=graph,
        learning=config.model,
        closed=config.completion.closed,
        rejected=registry.verdicts.rejected(),
        seed=seed,
        device=workspace.settings.device,
        progress=progress.part(0.03, 1, "Preparing"),
        map_parts=map_parts,
    )
    source = {
        "mapping": graph.schema.model_dump(mode="json"),
        "database": graph.database.identity(),
        "bookmark": mark,
        "nodes": nodes,
        "edges": edges,
        "fingerprint": snapshot.fingerprint(),
        "questions": [id_ for id_, _ in questions],
        "held_out": sorted(held_out),
    }
    if before_publish:
        before_publish()
    model_id = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    with unregistered(workspace, model_id) as folder:
        model.save(folder, source)
        registry.models.add(model_id, model.summary, batches=batches, forget=forget, promote=promote)
    return model_id


def _check_writable(folder: Path) -> None:
    """Found out now, rather than when the training is over."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UnavailableError(
            f"Cannot write models to {folder}: {error.strerror}. Mend it, or set REASONER_MODELS."
        ) from None


def _check(snapshot: Snapshot, batches: Sequence[Batch]) -> None:
    from reasoner.training.wordings import usable

    for source, questions, _ in batches:
        try:
            usable(snapshot, questions)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
