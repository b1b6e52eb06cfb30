"""One walk's candidates, from the search, remembered answers and popularity, with their features."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kgstore.snapshot import Array, Snapshot, reverse_of
from reasoner.edges.proposals import HIGHEST_SCORE
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import degrees
from reasoner.search.beam import Found, Hit
from reasoner.search.memory import AnswerMemory
from reasoner.search.paths import Walk

KNOWN, UNKNOWN = 12, 28  # candidates that the later stages look at
POPULAR = 4  # the commonest ends of a step, which are always listed
POPULARITY = 0.05  # the weight of being one: enough to order candidates, and never to make an answer
WORTH_LISTING = 0.3  # the score from which a candidate is kept though the later stages have no room for it
LOGIT_SCALE = 4  # features are logarithms divided by this
FEATURES = 16
_NO_HIT = Hit(0.0, 0.0, (), 0)
_Row = tuple[float, float, int, str, Hit, int]
"""Sorts best first: the score, the memory and the degree, all negated, and then the id, hit and number."""


class Candidate(NamedTuple):
    score: float
    id: str
    hit: Hit
    remembered: float
    known: bool


class Guesses(NamedTuple):
    """The entities that may be listed though the search does not reach them, with a share for each."""

    remembered: Mapping[str, float] = {}
    popular: Mapping[str, float] = {}

    def without(self, ids: Collection[str]) -> "Guesses":
        return Guesses(*({id_: p for id_, p in shares.items() if id_ not in ids} for shares in self))


class Shortlist(NamedTuple):
    topic: int  # -1 for an entity that is newer than the model, here and in `numbers`
    path: tuple[int, ...]
    candidates: list[Candidate]  # best first
    rest: list[Candidate]  # too many to look at again; they keep the search's word
    numbers: Array


class Shortlister:
    def __init__(self, snapshot: Snapshot, types: EntityTypes, answer_memory: AnswerMemory) -> None:
        self.snapshot, self.types, self.answer_memory = snapshot, types, answer_memory
        self._popular: dict[int, dict[str, float]] = {}

    def __call__(self, walk: Walk, found: Found, guesses: Guesses) -> Shortlist:
        (topic, path), (remembered, popular) = self._numbered(walk), guesses
        hits, index, degree = found.hits, self.snapshot.index, self.snapshot.degree.data
        known: list[_Row] = []
        others: list[_Row] = []
        for id_ in {**hits, **remembered, **popular}:
            hit, memory = hits.get(id_, _NO_HIT), remembered.get(id_, 0.0)
            number = index.get(id_, -1)
            fame = degree[number] if number >= 0 else 0
            if hit.best == 1:
                known.append((-1.0, -memory, -fame, id_, hit, number))
                continue
            # The labelled answer that is remembered has voted for the chain's edges too, and counts once.
            score = hit.probability if hit.probability > memory else memory
            # One edge has the scorer's score, as everywhere else.
            if id_ in popular and (len(path) > 1 or not hit.branches):
                score += (1 - score) * POPULARITY * popular[id_]
            others.append((-min(score, HIGHEST_SCORE), -memory, -fame, id_, hit, number))
        known.sort()
        others.sort()
        listed = known[:KNOWN] + others[:UNKNOWN]
        rest = known[KNOWN:] + [row for row in others[UNKNOWN:] if -row[0] >= WORTH_LISTING]
        numbers = np.array([row[-1] for row in listed], np.int64)
        return Shortlist(topic, path, _candidates(listed), _candidates(rest), numbers)

    def guesses(self, walk: Walk) -> Guesses:
        (topic, path), ids = self._numbered(walk), self.snapshot.ids
        remembered = {ids[i]: p for i, p in self.answer_memory.answers(topic, path).items()}
        guesses = Guesses(remembered, popular := self._most_common(path[-1]))
        leads_back = walk.start in remembered or walk.start in popular
        return guesses.without([walk.start]) if leads_back and not walk.revisit else guesses

    def _numbered(self, walk: Walk) -> tuple[int, tuple[int, ...]]:
        snapshot = self.snapshot
        return snapshot.index.get(walk.start, -1), tuple(map(snapshot.step_index.__getitem__, walk.path))

    def _most_common(self, step: int) -> dict[str, float]:
        if step not in self._popular:
            counts = self.types.degree[:, [reverse_of(step)]].toarray().ravel()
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
                (
                    c.score,
                    c.hit.probability,
                    c.hit.best,
                    c.hit.branches,
                    c.remembered,
                    sum(edge.score < 1 for edge in c.hit.chain),
                    place,
                )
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
        uses = degrees(graph, safe, reverse_of(last)) * seen
        columns = [
            np.log((score + 1e-5) / (1.0005 - score)) / LOGIT_SCALE,
            np.log(probability + 1e-5) / LOGIT_SCALE,
            np.log(best + 1e-5) / LOGIT_SCALE,
            best == 1,
            np.log1p(branches),
            remembered,
            guesses / 2,
            np.log1p(place) / 2,
            hops - 2,
            np.log1p(known),
            known == 0,
            np.log(top + 1e-4) / LOGIT_SCALE,
            np.log1p(uses) / 3,
            np.log((uses + 0.3) / self.types.edges[last]) / LOGIT_SCALE + 1,
            np.log1p(self.snapshot.degree[safe] * seen) / 3,
            score / (top + 1e-4) * (best < 1),
        ]
        return np.array(columns, np.float32).T


def _candidates(rows: list[_Row]) -> list[Candidate]:
    return [Candidate(-score, id_, hit, -memory, hit.best == 1) for score, memory, _, id_, hit, _ in rows]
