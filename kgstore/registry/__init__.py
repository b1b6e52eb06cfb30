"""The SQL registry: everything that is kept outside the graph and the model folders."""

from kgstore.registry import tables
from kgstore.registry.audits import Audits
from kgstore.registry.candidates import Candidates
from kgstore.registry.declined import Declined
from kgstore.registry.engine import execute, open_engine
from kgstore.registry.jobs import Jobs
from kgstore.registry.leases import Leases
from kgstore.registry.loads import Loads
from kgstore.registry.models import Models
from kgstore.registry.questions import Questions
from kgstore.registry.runs import Runs
from kgstore.registry.schedules import Schedules
from kgstore.registry.verdicts import Verdicts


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

    def close(self) -> None:
        self.engine.dispose()
