"""One walk's candidates, from the search, remembered answers and popularity, with their features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kgstore.graph import Triple
from kgstore.snapshot import Array, Snapshot
from reasoner.edges.proposals import HIGHEST_SCORE
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import degrees
from reasoner.reading.decode.routes import Walk
from reasoner.search.beam import Found, Hit
from reasoner.search.memory import AnswerMemory

KNOWN, UNKNOWN = 12, 28  # candidates that the later stages look at
POPULAR = 4
FEATURES = 16
_NO_HIT = Hit(0.0, 0.0, (), 0)


class Candidate(NamedTuple):
    score: float
    id: str
    hit: Hit
    remembered: float

    @property
    def known(self) -> bool:
        return self.hit.best == 1


class Guesses(NamedTuple):
    """The entities that may be listed though the search does not reach them, with a share for each."""

    remembered: Mapping[str, float] = {}
    popular: Mapping[str, float] = {}


@dataclass(frozen=True)
class Shortlist:
    topic: int  # -1 for an entity that is newer than the model, here and in `numbers`
    path: tuple[int, ...]
    candidates: list[Candidate]  # best first
    rest: list[Candidate]  # too many to look at again; they keep the search's word
    numbers: Array


@lru_cache(maxsize=4)
def _rejected_ends(rejected: frozenset[Triple]) -> dict[str, dict[str, set[str]]]:
    """For each relation and entity, the entities at the other end of its rejected edges."""
    ends: dict[str, dict[str, set[str]]] = {}
    for head, relation, tail in rejected:
        for one, other in ((head, tail), (tail, head)):
            ends.setdefault(relation, {}).setdefault(one, set()).add(other)
    return ends


class Shortlister:
    def __init__(self, snapshot: Snapshot, types: EntityTypes, answer_memory: AnswerMemory) -> None:
        self.snapshot, self.types, self.answer_memory = snapshot, types, answer_memory
        self._popular: dict[int, dict[str, float]] = {}

    def __call__(self, walk: Walk, found: Found, guesses: Guesses, rejected: frozenset[Triple]) -> Shortlist:
        (topic, path), (remembered, popular) = self._numbered(walk), guesses
        # A remembered or popular answer may rest on a rejected edge.
        first, last = (_rejected_ends(rejected).get(walk.path[i].relation, {}) for i in (0, -1))
        barred = last if len(path) > 1 else last.get(walk.start, ())
        avoid = None if walk.revisit else walk.start
        if len(path) > 1 and walk.start in first:
            remembered = {}
        everything = []
        for id_ in {**found.hits, **remembered, **popular}:
            allowed = id_ != avoid and id_ not in barred
            hit, memory = found.hits.get(id_, _NO_HIT), allowed * remembered.get(id_, 0.0)
            if hit.best == 1:
                everything.append(Candidate(1.0, id_, hit, memory))
            elif hit.branches or allowed:
                score = 1 - (1 - hit.probability) * (1 - memory) * (1 - 0.05 * popular.get(id_, 0.0))
                everything.append(Candidate(min(score, HIGHEST_SCORE), id_, hit, memory))
        index, degree = self.snapshot.index, self.snapshot.degree.data
        everything.sort(
            key=lambda c: (-c.score, -c.remembered, -degree[index[c.id]] if c.id in index else 0, c.id)
        )
        known = sum(c.known for c in everything)
        listed = everything[: min(known, KNOWN)] + everything[known : known + UNKNOWN]
        rest = everything[KNOWN:known] + [c for c in everything[known + UNKNOWN :] if c.score >= 0.3]
        return Shortlist(topic, path, listed, rest, np.array([index.get(c.id, -1) for c in listed], np.int64))

    def guesses(self, walk: Walk) -> Guesses:
        topic, path = self._numbered(walk)
        remembered = {self.snapshot.ids[i]: p for i, p in self.answer_memory.answers(topic, path).items()}
        return Guesses(remembered, self._most_common(path[-1]))

    def _numbered(self, walk: Walk) -> tuple[int, tuple[int, ...]]:
        snapshot = self.snapshot
        return snapshot.index.get(walk.start, -1), tuple(snapshot.step_index[step] for step in walk.path)

    def _most_common(self, step: int) -> dict[str, float]:
        if step not in self._popular:
            counts = self.types.degree[:, [step ^ 1]].toarray().ravel()
            best = np.argsort(-counts, kind="stable")[:POPULAR]
            self._popular[step] = {
                self.snapshot.ids[i]: float(counts[i] / counts.sum()) for i in best if counts[i] > 1
            }
        return self._popular[step]

    def features(self, shortlists: Sequence[Shortlist]) -> Array:
        """(candidates, FEATURES) over all the shortlists in turn. Column 0 is the search's logit."""
        graph, sizes = self.snapshot.adjacency, [len(s.candidates) for s in shortlists]
        own = np.array(
            [
                (c.score, *c.hit[:2], c.hit.branches, c.remembered, sum(p < 1 for _, p in c.hit.chain), place)
                for s in shortlists
                for place, c in enumerate(s.candidates)
            ]
        ).reshape(-1, 7)
        shared = np.array(
            [
                (
                    s.path[-1],
                    len(s.path),
                    sum(c.known for c in (*s.candidates, *s.rest)),
                    next((c.score for c in s.candidates if not c.known), 0.0),
                )
                for s in shortlists
            ]
        ).reshape(-1, 4)
        score, probability, best, branches, remembered, guesses, place = own.T
        last, hops, known, top = np.repeat(shared, sizes, axis=0).T
        numbers, last = np.concatenate([s.numbers for s in shortlists]), last.astype(np.int64)
        seen, safe = numbers >= 0, np.maximum(numbers, 0)
        uses = degrees(graph, safe, last ^ 1) * seen
        columns = [
            np.log((score + 1e-5) / (1.0005 - score)) / 4,
            np.log(probability + 1e-5) / 4,
            np.log(best + 1e-5) / 4,
            best == 1,
            np.log1p(branches),
            remembered,
            guesses / 2,
            np.log1p(place) / 2,
            hops - 2,
            np.log1p(known),
            known == 0,
            np.log(top + 1e-4) / 4,
            np.log1p(uses) / 3,
            np.log((uses + 0.3) / self.types.edges[last]) / 4 + 1,
            np.log1p(self.snapshot.degree[safe] * seen) / 3,
            score / (top + 1e-4) * (best < 1),
        ]
        return np.array(columns, np.float32).T
