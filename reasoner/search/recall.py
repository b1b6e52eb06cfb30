"""Training answers that no sure edge explains. Each also shows that the reversed path leads back."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgstore.snapshot import Adjacency, Array, rows_among
from reasoner.graph.examples import Examples, reach
from reasoner.graph.walks import unpadded


@dataclass(frozen=True)
class Recall:
    paths: Array  # (kinds, hops), padded
    triples: Array  # (answers, 3) of topic, kind, answer: a graph whose relations are paths
    scores: Array

    @classmethod
    def of(cls, graph: Adjacency, examples: Examples, scores: Array) -> "Recall":
        """`scores` says how far each example is to be believed."""
        owners = examples.owners
        new = ~rows_among(
            np.column_stack([owners, examples.answers]), np.column_stack(reach(graph, examples))
        )
        owners = owners[new]
        paths, kinds = np.unique(examples.paths[owners], axis=0, return_inverse=True)
        triples = np.stack([examples.topics[owners], kinds.ravel(), examples.answers[new]], axis=1)
        return cls(paths, triples, scores[owners])

    @cached_property
    def _graph(self) -> Adjacency:
        return Adjacency.of(self.triples, int(self.triples.max(initial=0)) + 1)

    @cached_property
    def _steps(self) -> dict[tuple[int, ...], list[int]]:
        steps: dict[tuple[int, ...], list[int]] = {}
        for kind, path in enumerate(map(unpadded, self.paths)):
            steps.setdefault(path, []).append(2 * kind)
            steps.setdefault(tuple(step ^ 1 for step in reversed(path)), []).append(2 * kind + 1)
        return steps

    def answers(self, topic: int, path: tuple[int, ...]) -> dict[int, float]:
        found: dict[int, float] = {}
        for step in self._steps.get(path, ()) if 0 <= topic < len(self._graph.indptr) - 1 else ():
            at = self._graph.span(topic, step)
            found.update(
                zip(
                    self._graph.targets[at].tolist(), self.scores[self._graph.edges[at]].tolist(), strict=True
                )
            )
        return found
