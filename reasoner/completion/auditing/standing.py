"""How an audit stands, for the one who judges it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kgstore.graph import Triple
from kgstore.provenance import InferredEdge
from kgstore.registry.audits import Member
from kgstore.registry.verdicts import Subject
from reasoner.completion.auditing.groups import shown
from reasoner.completion.auditing.protocol import Verdicts
from reasoner.completion.writing import current_schema
from reasoner.workspace import Workspace


@dataclass(frozen=True)
class Group:
    subject: str  # a rule, a source, or a band of the ranked list
    words: str
    edges: int
    accepted: int
    rejected: int
    state: str  # waiting, screening, kept, dropped or struck


@dataclass(frozen=True)
class Audit:
    kind: Subject
    subject: str
    drawn: int
    accepted: int
    rejected: int
    bound: float  # precision is at least this, at 95% confidence
    pending: list[InferredEdge]  # drawn, and waiting for a verdict or a second look
    precision: float  # that it sets out to show
    stage: str  # screening, testing, judging all, sampling, passed or ended
    left: int  # verdicts, if all are acceptances
    certified: int  # edges that it vouches for unseen
    reviewers: dict[str, int]  # how many of its verdicts each gave
    message: str
    groups: list[Group] = field(default_factory=list)
    drawn_for: list[str] = field(default_factory=list)  # the subject of each pending edge's group, if any

    @property
    def passed(self) -> bool:
        return self.bound >= self.precision


def tally(triples: Iterable[Triple], verdicts: Verdicts) -> tuple[int, int, dict[str, int]]:
    """The acceptances and the rejections among these, and who gave them."""
    given = [verdicts[triple] for triple in triples if triple in verdicts]
    accepted = sum(verdict.accepted for verdict in given)
    return accepted, len(given) - accepted, dict(Counter(v.reviewer or "unknown" for v in given))


def as_drawn(
    workspace: Workspace, kind: Subject, subject: str, members: Sequence[Member]
) -> list[InferredEdge]:
    """Each edge as it was first shown. It is kept, and becomes the provenance of its verdict."""
    verdicts = workspace.registry.verdicts
    edges = {edge.triple: edge for edge in verdicts.sample(kind, subject)} if members else {}
    if new := [member for member in members if member.triple not in edges]:
        drawn = shown(workspace, workspace.graph(current_schema(workspace)), new)
        verdicts.draw(kind, subject, drawn)
        edges.update((edge.triple, edge) for edge in drawn)
    return [edges[member.triple] for member in members]
