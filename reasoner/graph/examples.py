"""Questions whose path is settled, as arrays: the evidence that answers give about edges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgstore.snapshot import Adjacency, Array
from reasoner.graph.walks import NOBODY, follow, kernel, mark, new_marks

MAX_WALK = 20_000  # edges crossed in one hop of one example


class Examples(NamedTuple):
    topics: Array  # (examples,)
    paths: Array  # (examples, hops), padded
    avoid: Array  # (examples,) the topic where the path may not revisit it, else NOBODY
    kinds: Array  # (examples,) equal where the paths are
    origins: Array  # (examples,) the labelled question behind each
    indptr: Array  # (examples + 1,)
    answers: Array

    @classmethod
    def of(
        cls, topics: Array, paths: Array, revisits: Array, origins: Array, answers: Sequence[Sequence[int]]
    ) -> "Examples":
        kinds = np.unique(paths, axis=0, return_inverse=True)[1].ravel()
        indptr = np.cumsum([0, *map(len, answers)])
        flat = np.fromiter((a for listed in answers for a in listed), np.int32, indptr[-1])
        return cls(topics, paths, np.where(revisits, NOBODY, topics), kinds, origins, indptr, flat)

    @property
    def size(self) -> int:
        return len(self.topics)

    @property
    def owners(self) -> Array:
        """The example that each answer belongs to."""
        return np.repeat(np.arange(self.size), np.diff(self.indptr))

    def answered(self, owners: Array, answers: Array) -> "Examples":
        """The same questions with these answers, less the questions that are left with none."""
        counts = np.bincount(owners, minlength=self.size)
        kept = counts > 0
        indptr = np.concatenate([[0], np.cumsum(counts[kept])])
        columns = (self.topics, self.paths, self.avoid, self.kinds, self.origins)
        topics, paths, avoid, kinds, origins = (column[kept] for column in columns)
        return Examples(topics, paths, avoid, kinds, origins, indptr, answers.astype(np.int32))

    def where(self, keep: Array) -> "Examples":
        kept = keep[self.owners]
        return self.answered(self.owners[kept], self.answers[kept])


@kernel
def reach(graph: Adjacency, examples: Examples) -> tuple[Array, Array]:
    """Every (example, entity) that the graph's edges lead to."""
    marks, owners, found = new_marks(graph), [np.int64(0)][:0], [np.int32(0)][:0]
    for i in range(len(examples.topics)):
        ends, whole = follow(graph, examples.topics[i], examples.paths[i], examples.avoid[i], marks, MAX_WALK)
        for end in ends if whole else ends[:0]:
            owners.append(np.int64(i))
            found.append(end)
    return np.array(owners), np.array(found)


@kernel
def agreement(graph: Adjacency, examples: Examples) -> tuple[Array, Array]:
    """Per example, how many entities the graph reaches and how many of those are listed."""
    marks, listed = new_marks(graph), new_marks(graph)
    reached, hits = np.zeros(len(examples.topics), np.int64), np.zeros(len(examples.topics), np.int64)
    for i in range(len(examples.topics)):
        ends, _ = follow(graph, examples.topics[i], examples.paths[i], examples.avoid[i], marks, MAX_WALK)
        stamp = mark(listed, examples.answers[examples.indptr[i] : examples.indptr[i + 1]])
        reached[i], hits[i] = len(ends), np.sum(listed[ends] == stamp)
    return reached, hits
