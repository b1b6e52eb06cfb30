"""What `ask`, `predict` and `evaluate` return."""

from dataclasses import dataclass
from html import escape
from typing import Any, Literal, NamedTuple

Status = Literal["answered", "nothing_known", "no_entity", "ambiguous", "not_understood", "unsupported"]


class Edge(NamedTuple):
    """An edge in its stored direction. Only an asserted edge scores 1."""

    head: str
    relation: str
    tail: str
    score: float


class Answer(NamedTuple):
    id: str
    name: str
    score: float
    known: bool  # asserted edges alone reach it
    evidence: tuple[Edge, ...]  # the likeliest chain from the topic; empty if only other answers suggest it

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "evidence": [edge._asdict() for edge in self.evidence]}


class Link(NamedTuple):
    """Words of the question and an entity that they may name."""

    text: str
    id: str
    name: str


@dataclass(frozen=True)
class Result:
    question: str
    status: Status
    message: str | None = None
    topic: str | None = None
    path: tuple[str, ...] = ()
    conditions: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each further entity and its own path
    confidence: float = 0.0  # that this is what the question means; scores are conditional on it
    cypher: str | None = None
    truncated: bool = False
    answers: tuple[Answer, ...] = ()
    candidates: tuple[Answer, ...] = ()
    linked: tuple[Link, ...] = ()
    alternatives: tuple[Link, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "path": list(self.path),
            "conditions": [{"entity": entity, "path": list(path)} for entity, path in self.conditions],
            "answers": [answer.to_dict() for answer in self.answers],
            "candidates": [answer.to_dict() for answer in self.candidates],
            "linked": [link._asdict() for link in self.linked],
            "alternatives": [link._asdict() for link in self.alternatives],
        }

    def to_frame(self) -> Any:
        """The answers as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame([answer.to_dict() for answer in self.answers], columns=list(Answer._fields))

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{escape(a.name)}</td><td>{a.score:.2f}</td>"
            f"<td>{'<br>'.join(map(_html, a.evidence))}</td></tr>"
            for a in self.answers
        )
        table = f"<table><tr><th>answer</th><th>score</th><th>evidence</th></tr>{rows}</table>" * bool(rows)
        note = self.message or " → ".join(self.path) + " (truncated)" * self.truncated
        return f"<p><b>{escape(self.question)}</b><br>{self.status}: {escape(note)}</p>{table}"


def _html(edge: Edge) -> str:
    text = escape(f"{edge.head} –{edge.relation}→ {edge.tail}")
    return text if edge.score == 1 else f"<i>{text} (inferred, {edge.score:.2f})</i>"


@dataclass(frozen=True)
class AnswerMetrics:
    hits_at_1: float
    exact_set: float
    f1: float
    count: int
    declined: float


@dataclass(frozen=True)
class RankMetrics:
    mrr: float
    hits_at_1: float
    hits_at_10: float
    count: int
