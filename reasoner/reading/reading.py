"""What reading a question gives: a query, a choice between queries, or the reason for neither."""

from dataclasses import dataclass

from kgstore.query.tree import Query
from reasoner.results import Link, Status


@dataclass(frozen=True)
class Reading:
    status: Status = "answered"
    message: str | None = None
    query: Query | None = None  # only with the status `answered`
    confidence: float = 0.0
    linked: tuple[Link, ...] = ()
    alternatives: tuple[Link, ...] = ()
    close: tuple[Query, ...] = ()  # with the status `ambiguous`, the readings to choose from
    best: Query | None = None  # the best candidate, also where the gate declined it
    unread: tuple[str, ...] = ()  # the content words that `best` does not account for
