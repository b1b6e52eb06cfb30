"""The SQL registry: everything that is kept outside the graph and the model folders."""

from typing import NamedTuple

import sqlalchemy as sa

from kgstore.registry import tables
from kgstore.registry.audits import Audits
from kgstore.registry.candidates import Candidates
from kgstore.registry.declined import Declined
from kgstore.registry.engine import execute, open_engine, prepared
from kgstore.registry.jobs import Jobs
from kgstore.registry.leases import Leases
from kgstore.registry.loads import Loads
from kgstore.registry.models import Models
from kgstore.registry.questions import Questions
from kgstore.registry.runs import Runs
from kgstore.registry.schedules import Schedules
from kgstore.registry.verdicts import CHANGES, Verdicts

_STATE = sa.select(tables.registry.c.model, tables.registry.c.question_changes, *CHANGES.selected_columns)


class State(NamedTuple):
    """All in the registry that an answer depends on."""

    model: str | None  # the current one
    questions: int  # changes whenever one is stored or forgotten
    verdicts: tuple[int | None, ...]  # changes whenever a verdict, an audit or the candidates do


class Registry:
    """Opening it creates or upgrades the tables. It is safe to share between threads."""

    def __init__(self, url: str, lease_seconds: float = 30.0) -> None:
        self.engine = open_engine(url)
        self.owner: str = execute(self.engine, tables.registry.select())[0].owner
        self.questions = Questions(self.engine)
        self.declined = Declined(self.engine)
        self.models = Models(self.engine)
        self.runs = Runs(self.engine)
        self.verdicts = Verdicts(self.engine)
        self.loads = Loads(self.engine)
        self.audits = Audits(self.engine)
        self.candidates = Candidates(self.engine)
        self.jobs = Jobs(self.engine, lease_seconds)
        self.schedules = Schedules(self.engine)
        self.leases = Leases(self.engine, lease_seconds)
        self._state = prepared(self.engine, _STATE)

    def state(self) -> State:
        model, questions, *verdicts = self._state()
        return State(model, questions, tuple(verdicts))

    def close(self) -> None:
        self.engine.dispose()
