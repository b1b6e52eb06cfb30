"""What training learned about wordings, apart from the parser's weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reasoner.reading.decode.routes import Route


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
    plain: list[str]  # words that look like an unsupported constraint and here are none
    known: dict[str, Route]  # labelled wordings whose route is settled
    revisits: Revisits
    empty_rate: float  # how often the right path reaches nothing by asserted edges

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "revisits": [self.revisits.default, sorted(self.revisits.exceptions)]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Language":
        known = {text: Route(tuple(steps), label) for text, (steps, label) in data["known"].items()}
        default, exceptions = data["revisits"]
        return cls(
            **{**data, "known": known, "revisits": Revisits(default, frozenset(map(tuple, exceptions)))}
        )
