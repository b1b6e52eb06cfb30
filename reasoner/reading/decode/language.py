"""What training learned about wordings, apart from the parser's weights."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from kgstore.graph import VALUE_PREFIX
from kgstore.snapshot import Snapshot
from reasoner.reading.decode.routes import Route

TYPED = 0.5  # the share of a graph's nodes that have a label, from which it counts as typed


def is_typed(snapshot: Snapshot) -> bool:
    """A graph of bare triples is not: only its edges show what kind of thing a node is."""
    nodes = [node for node in snapshot.nodes if not node.id.startswith(VALUE_PREFIX)]
    return sum(bool(node.labels) for node in nodes) >= TYPED * len(nodes)


@dataclass(frozen=True)
class Revisits:
    """Whether a path may pass its topic again: "co-stars" may not, "father's children" may."""

    default: bool
    exceptions: frozenset[tuple[int, ...]]

    @classmethod
    def of(cls, gains: Mapping[tuple[int, ...], float]) -> "Revisits":
        """`gains` holds each labelled path's log odds of revisiting. An exception takes odds of 20 to 1."""
        shown = [gain > 0 for gain in gains.values() if gain]
        default = sum(shown) > max(2, 0.75 * len(shown))
        return cls(
            default, frozenset(path for path, gain in gains.items() if (-gain if default else gain) > 3)
        )

    def __call__(self, path: tuple[int, ...]) -> bool:
        return len(path) == 1 or self.default != (path in self.exceptions)  # one step may be a loop


@dataclass(frozen=True)
class Language:
    encoder: str
    max_hops: int
    vocabulary: list[str]  # the words that wordings use
    nicknames: dict[str, int]  # what labelled questions call a topic when not by its name, run together
    plain: list[str]  # words that ask for no more than a path here, even if they look like operators
    known: dict[str, Route]  # labelled wordings whose route is settled
    revisits: Revisits
    empty_rate: float  # how often the right path reaches nothing by asserted edges
    labelled_steps: list[int] = field(default_factory=list)  # those that labelled questions have asked for
    revision: str | None = None  # of the encoder, which the parser's weights are fitted to
    relation_words: dict[str, int] = field(default_factory=dict)  # those that speak of just one relation
    # Other words, with the relations beside which they narrow nothing.
    harmless: dict[str, list[int]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "revisits": [self.revisits.default, sorted(self.revisits.exceptions)]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Language":
        known = {text: Route(tuple(steps), label) for text, (steps, label) in data["known"].items()}
        default, exceptions = data["revisits"]
        return cls(
            **{**data, "known": known, "revisits": Revisits(default, frozenset(map(tuple, exceptions)))}
        )
