"""The graph in memory, for as long as nothing is written. A search on it makes no round trip to Neo4j."""

from threading import Lock

from kgstore.schema import Schema
from kgstore.snapshot import Snapshot
from reasoner.catalog import Moment
from reasoner.model import Model

READ_PER_QUESTION = 50  # nodes and edges that are read whole in the time of one question's live reads
LARGEST = 250_000  # nodes and edges; a larger graph would hold a question up for more than a few seconds


class Mirror:
    """The model's own snapshot, if the database is as the training read it.

    Otherwise the graph is read whole once live reads have taken about as long as that will.
    """

    def __init__(self, moment: Moment, model: Model) -> None:
        self._live, schema, census = moment.known.graph, moment.known.schema, moment.known.finding.census
        self._size, self._asked, self._reading = census.nodes + census.edges, 0, Lock()
        ages = any(relation.ended_by for relation in schema.relations.values())  # edges end with no write
        self._holds = moment.bookmark is not None and not schema.stale and not ages
        as_trained = self._holds and model.source.get("bookmark") == moment.bookmark
        same = as_trained and Schema.model_validate(model.source["mapping"]) == schema
        self._snapshot = model.snapshot if same else None

    def snapshot(self, questions: int) -> Snapshot | None:
        """For so many more questions. One thread tries to read the graph, once, and no other waits."""
        self._asked += questions
        is_due = self._holds and self._size <= min(self._asked * READ_PER_QUESTION, LARGEST)
        if self._snapshot is None and is_due and self._reading.acquire(blocking=False):
            self._snapshot = self._live.snapshot()
        return self._snapshot
