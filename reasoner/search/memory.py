"""Training answers that no sure edge explains. Each also shows that the reversed path leads back."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kgstore.snapshot import Adjacency, Array, reverse_of, rows_among
from reasoner.graph.examples import Examples, reach
from reasoner.graph.walks import unpadded
from reasoner.search.transfer import transfer_answers


@dataclass(frozen=True)
class AnswerMemory:
    paths: Array  # (kinds, hops), padded
    triples: Array  # (answers, 3) of topic, kind, answer: a graph whose relations are paths
    scores: Array
    borrowed: Array = field(default_factory=lambda: np.zeros(0, int))  # kinds that do not lead back

    @classmethod
    def of(cls, graph: Adjacency, examples: Examples, scores: Array) -> "AnswerMemory":
        """`scores` says how far each example is to be believed."""
        owners = examples.owners
        listed = np.column_stack([owners, examples.answers])
        unreached = np.flatnonzero(~rows_among(listed, np.column_stack(reach(graph, examples))))
        lent, borrowers, rates = transfer_answers(examples, unreached)
        # A path that borrows answers is a kind of its own.
        places, count = np.concatenate([unreached, lent]), int(examples.kinds.max(initial=0)) + 1
        used, kinds = np.unique(
            np.concatenate([examples.kinds[owners[unreached]], count + borrowers]), return_inverse=True
        )
        paths = np.zeros((count, examples.paths.shape[1]), examples.paths.dtype)
        paths[examples.kinds] = examples.paths
        triples = np.stack([examples.topics[owners[places]], kinds, examples.answers[places]], axis=1)
        beliefs = scores[owners[places]] * np.concatenate([np.ones(len(unreached)), rates])
        return cls(paths[used % count], triples, beliefs, np.flatnonzero(used >= count))

    @cached_property
    def _graph(self) -> Adjacency:
        return Adjacency.of(self.triples, int(self.triples.max(initial=0)) + 1).viewed()

    @cached_property
    def _steps(self) -> dict[tuple[int, ...], list[int]]:
        steps: dict[tuple[int, ...], list[int]] = {}
        for kind, path in enumerate(map(unpadded, self.paths)):
            steps.setdefault(path, []).append(2 * kind)
            if kind not in self.borrowed:
                steps.setdefault(tuple(reverse_of(step) for step in reversed(path)), []).append(2 * kind + 1)
        return steps

    def answers(self, topic: int, path: tuple[int, ...]) -> dict[int, float]:
        found: dict[int, float] = {}
        graph = self._graph
        for step in self._steps.get(path, ()) if 0 <= topic < len(graph.indptr) - 1 else ():
            at = graph.span(topic, step)
            for answer, edge in zip(graph.targets[at], graph.edges[at], strict=True):
                found[answer] = max(self.scores.item(edge), found.get(answer, 0.0))
        return found
