"""What the graph's owner and its reviewers have said, which the scorer heeds with no retraining."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgstore.graph import Triple


class Certified(NamedTuple):
    """An edge that an audit vouches for."""

    score: float
    basis: str  # in words, such as "audit: 299 of 299 true"
    rule: str | None = None  # if given, the edge counts only while the graph has this rule's path


@dataclass(frozen=True, eq=False)
class Knowledge:
    closed: frozenset[str] = frozenset()  # relations that lack no edge
    rejected: frozenset[Triple] = frozenset()
    accepted: frozenset[Triple] = frozenset()  # of the edges that a model put forward
    rules: tuple[str, ...] = ()  # declared true
    certified: Mapping[Triple, Certified] = field(default_factory=dict)
    required: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by label, steps that all nodes have
