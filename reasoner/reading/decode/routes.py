"""A path as the decoder reads it, in the snapshot's numbers."""

from typing import NamedTuple

ANY_LABEL = -1


class Route(NamedTuple):
    """A path in the snapshot's numbers, and the label that its answers must have."""

    steps: tuple[int, ...]
    label: int = ANY_LABEL


Routes = list[tuple[Route, float]]  # with their probabilities, the likeliest first
NOT_UNDERSTOOD = Route(())
