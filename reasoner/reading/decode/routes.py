"""What a question means, as the parser reads it."""

from dataclasses import dataclass
from typing import NamedTuple

from kgstore.graph import Path

ANY_LABEL = -1


class Route(NamedTuple):
    """A path in the snapshot's numbers, and the label that its answers must have."""

    steps: tuple[int, ...]
    label: int = ANY_LABEL


NOT_UNDERSTOOD = Route(())


class Walk(NamedTuple):
    """One entity's constraint: the answer lies at the end of this path from it."""

    start: str
    path: Path
    revisit: bool = False  # the path may pass through its start again


@dataclass(frozen=True)
class Query:
    """The answers are the entities that every walk reaches. The first walk starts at the topic."""

    walks: tuple[Walk, ...]
    label: str | None = None

    @property
    def plain(self) -> bool:
        """One walk and nothing else, which is what refinement and selection are trained on."""
        return len(self.walks) == 1 and self.label is None
