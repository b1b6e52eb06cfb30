"""What `ask`, `query`, `predict` and `evaluate` return."""

from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal, NamedTuple

Status = Literal["answered", "nothing_known", "no_entity", "ambiguous", "not_understood", "unsupported"]
NOTEBOOK_ROWS = 200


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
    evidence: tuple[Edge, ...]  # the likeliest chain from each entity of the question
    reason: str = ""  # what the score rests on besides that

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "evidence": [edge._asdict() for edge in self.evidence]}


class Link(NamedTuple):
    """Words of the question and an entity that they may name."""

    text: str
    id: str
    name: str


class Choice(NamedTuple):
    """One of several readings that fit a question."""

    reading: str
    query: dict[str, Any]


class Estimate(NamedTuple):
    """A count with the missing edges. It is meant to lie from `low` to `high` nine times in ten."""

    expected: float
    low: int
    high: int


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
    query: dict[str, Any] | None = field(default=None, hash=False)
    reading: str | None = None
    readings: tuple[Choice, ...] = field(default=(), hash=False)
    columns: list[str] = field(default_factory=list, hash=False)
    rows: list[list[Any]] = field(default_factory=list, hash=False)  # by asserted edges alone
    estimate: Estimate | None = None

    @property
    def is_table(self) -> bool:
        """Whether the rows say more than the answers do: they have several columns, or hold a measure."""
        measured = not self.path and any(type(row[0]) in (int, float) for row in self.rows[:1])
        return len(self.columns) > 1 or (measured and all(answer.known for answer in self.answers))

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "path": list(self.path),
            "conditions": [{"entity": entity, "path": list(path)} for entity, path in self.conditions],
            "answers": [answer.to_dict() for answer in self.answers],
            "candidates": [answer.to_dict() for answer in self.candidates],
            "linked": [link._asdict() for link in self.linked],
            "alternatives": [link._asdict() for link in self.alternatives],
            "readings": [choice._asdict() for choice in self.readings],
            "estimate": self.estimate and self.estimate._asdict(),
        }

    def to_frame(self) -> Any:
        """A pandas DataFrame of the rows if they are a table, and otherwise of the answers."""
        import pandas

        if self.is_table:
            return pandas.DataFrame(self.rows, columns=self.columns)
        return pandas.DataFrame([answer.to_dict() for answer in self.answers], columns=list(Answer._fields))

    def _repr_html_(self) -> str:
        notes = (
            self.reading and f"Read as: {self.reading}",
            self.message,
            *(f"{number}. {choice.reading}" for number, choice in enumerate(self.readings, 1)),
            self.estimate and "With missing edges: about {}, likely {} to {}.".format(*self.estimate),
            self.truncated and "The result is truncated.",
        )
        lines = "".join(f"<br>{escape(note)}" for note in notes if note)
        return f"<p><b>{escape(self.question)}</b> ({self.status}){lines}</p>{self._html_table()}"

    def _html_table(self) -> str:
        if self.is_table:
            header, count = self.columns, len(self.rows)
            rows = [[escape("" if c is None else str(c)) for c in row] for row in self.rows[:NOTEBOOK_ROWS]]
        else:
            header, count = ["answer", "score", "evidence"], len(self.answers)
            rows = [[escape(a.name), f"{a.score:.2f}", _grounds(a)] for a in self.answers[:NOTEBOOK_ROWS]]
        head = "".join(f"<th>{escape(name)}</th>" for name in header)
        body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
        more = f"<p>And {count - len(rows):,} more.</p>" * (count > len(rows))
        return f"<table><tr>{head}</tr>{body}</table>{more}" * bool(rows)


def _grounds(answer: Answer) -> str:
    return "<br>".join(filter(None, [*map(_html, answer.evidence), escape(answer.reason)]))


def _html(edge: Edge) -> str:
    text = escape(f"{edge.head} –{edge.relation}→ {edge.tail}")
    return text if edge.score == 1 else f"<i>{text} (inferred, {edge.score:.2f})</i>"


class Mistake(NamedTuple):
    """A labelled question that was answered, and wrongly."""

    question: str
    reading: str | None
    expected: list[Any]
    got: list[Any]


@dataclass(frozen=True)
class AnswerMetrics:
    """Shares of the questions. `right`, `declined` and `wrong` add up to 1."""

    hits_at_1: float
    exact_set: float
    f1: float
    count: int
    declined: float
    right: float
    wrong: float
    mistakes: tuple[Mistake, ...] = ()


@dataclass(frozen=True)
class RankMetrics:
    mrr: float
    hits_at_1: float
    hits_at_10: float
    count: int
