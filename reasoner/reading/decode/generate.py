"""Training wordings for the paths that occur in a graph, from the names of its relations and labels."""

from collections.abc import Sequence
from itertools import cycle, islice, pairwise
from random import Random
from typing import TypeVar

import numpy as np

from kgstore.snapshot import is_reversed, relation_of, reverse_of
from reasoner.graph.entity_types import EntityTypes
from reasoner.reading.decode.lexicon import Foreign, Lexicon
from reasoner.reading.decode.patterns import CLAUSES, IDLE_TALK, PAIRS, PHRASES, QUESTIONS, expand
from reasoner.reading.decode.routes import NOT_UNDERSTOOD, Route
from reasoner.reading.decode.thesaurus import KINDS
from reasoner.reading.decode.wording import OTHER, TOPIC

T = TypeVar("T")
TRIES = 12  # draws of a pattern that a relation's words can fill
HOPS = (1, 1, 1, 2, 2, 2, 3, 3)  # the lengths of paths, in their proportions
ALIKE = 0.1  # the cosine between two types' members, under which a path seldom joins them
OVERLAPPING = 0.2  # the overlap from which two steps start, or end, at the same kind of thing
FAN_OUT = 4  # past which a step in the middle of a path soon becomes rare
PAIRS_PER_WORDING = 0.2

# How often each way of putting something is chosen, where it fits:
FRAMED = 0.35  # a noun phrase in a frame: "what is the owner of X"
SHARING = 0.55  # a step and its way back in one phrase: "the firms that share an owner with X"
PLAINLY = 0.25  # a question as for any other relation, where there is a special one: "when", "who else"
BY_LABEL = 0.6  # a label that narrows the answers
BY_NOUN = 0.5  # a patient's own noun: "the imports of X"
VAGUELY = 0.3  # no word for the relation: "X's firms"
INTRODUCED = 0.2  # the topic after its type: "the firm X"
WITH_OBJECT = 0.12  # a verb with what it makes: "wrote the text of"
JOINED = 0.15  # two entities by one relation: "X and Y"


class Generator:
    def __init__(self, types: EntityTypes, lexicon: Lexicon, rng: np.random.Generator) -> None:
        self.types, self.lexicon, self.rng = types, lexicon, rng
        self.random = Random(int(rng.integers(2**31)))  # for single draws, at which it is far quicker
        self._appeal = types.size[: types.steps] ** 0.5
        self._onwards = np.cumsum(types.shared[: types.steps, : types.steps] ** 0.4, axis=1, dtype=float)
        # A phrase that names no relation means the commonest one between the two types.
        alike, back = types.overlap[: types.steps] > OVERLAPPING, reverse_of(np.arange(types.steps))
        self._usual = types.edges / (types.edges * (alike & alike[back][:, back])).max(axis=1).clip(min=1)

    def wordings(self, count: int, max_hops: int) -> list[tuple[str, Route]]:
        """Every step in turn, longer paths by random walks, and pairs of entities."""
        steps, made, singles = self.types.steps, [], cycle(range(self.types.steps))
        # Longer paths seldom start at a hub or pass through one.
        firsts = iter(self.rng.choice(steps, TRIES * count, p=self._appeal / self._appeal.sum()).tolist())
        for _ in range(count):
            hops = min(max_hops, self._pick([*HOPS, max_hops]))
            walks = (self._walk(first, hops) for first in islice(firsts, TRIES if hops > 1 else 0))
            path = next(filter(self._is_natural, walks), ())
            made.append(self._question(path or (next(singles),)))
        meetings = np.count_nonzero(self.types.shared[reverse_of(np.arange(steps)), :steps], axis=1)
        weights = meetings * self._usual**0.5
        for first in self.rng.choice(
            steps, int(PAIRS_PER_WORDING * count), p=weights / weights.sum()
        ).tolist():
            made += self._pair(first)
        return made

    def extended(self, wording: str, route: Route, *, max_hops: int) -> tuple[str, Route] | None:
        """A labelled wording, asked of what another path reaches in place of its topic."""
        path, added = route.steps, self._pick([1, 2])
        for _ in range(added):
            path = (reverse_of(self._onward(reverse_of(path[0]))), *path)
        if len(path) > max_hops or TOPIC not in wording or OTHER in wording:
            return None
        if any(map(self._spreads, path[1 : added + 1])):
            return None
        return wording.replace(TOPIC, self._phrase(path[:added])), Route(path, route.label)

    def declined(self, count: int, foreign: Foreign) -> list[tuple[str, Route]]:
        """Idle talk, and proper questions about relations that the graph lacks."""
        (words, ideas), made = foreign, []
        for i in range(count):
            if i % 2:
                pattern = self._draw(IDLE_TALK).replace("{w}", self._pick(words), 1)
                made.append(pattern.format(x=TOPIC, w=self._pick(words)))
                continue
            nouns, verbs = self._pick(ideas) if ideas and i % 4 else (words, words)
            framed = self._draw(QUESTIONS["frames"]).format(x=self._draw(PHRASES["agent"]))
            pattern = self._draw([framed, self._pick(QUESTIONS["agent"])], has_verb=bool(verbs))
            n, v, t = map(self._pick, (nouns, verbs or nouns, nouns))
            u = self._pick(self._pick(KINDS))
            made.append(pattern.format(x=TOPIC, n=n, v=v, t=t, u=u))
        return [(text, NOT_UNDERSTOOD) for text in made]

    def _pick(self, options: Sequence[T]) -> T:
        return self.random.choice(options)

    def _onward(self, step: int) -> int:
        """A step that some targets of `step` really have. Rare ones get more than their share."""
        totals = self._onwards[reverse_of(step)]
        return int(totals.searchsorted(self.random.random() * totals[-1], side="right"))

    def _spreads(self, step: int) -> bool:
        return not self._chance((FAN_OUT / self.types.fan_out[step]) ** 2)

    def _chance(self, share: float) -> bool:
        return bool(self.random.random() < share)

    def _vague(self, step: int) -> bool:
        return self._chance(VAGUELY * self._usual[step]) and not self._to_agent(step)

    def _is_natural(self, path: tuple[int, ...]) -> bool:
        """Not if it joins two types that only a few entities have both of, as namesakes do."""
        shared, size = self.types.shared, self.types.size
        return all(
            self.random.random() * ALIKE < shared[reverse_of(a), b] / (size[reverse_of(a)] * size[b]) ** 0.5
            for a, b in pairwise(path)
        )

    def _walk(self, first: int, hops: int) -> tuple[int, ...]:
        path = [first]
        while len(path) < hops:
            tries = (self._onward(path[-1]) for _ in range(3))
            if (step := next((s for s in tries if not self._spreads(s)), None)) is None:
                turns = len(path) == 1 and self._chance(1 / 2)  # it ends at a hub, so start from there
                return self._walk(reverse_of(first), hops) if turns else tuple(path)
            if self._to_holder(path[-1]) and step == reverse_of(path[-1]):
                break  # back to the same value
            path.append(step)
            if len(path) > 2 and path[-1] == path[-3] == reverse_of(path[-2]):
                return tuple(path[:-1])  # there, back and there again is hardly ever asked
        return tuple(path)

    def _to_agent(self, step: int) -> bool:
        return self.lexicon.relations[relation_of(step)].agent_is_tail != is_reversed(step)

    def _to_holder(self, step: int) -> bool:
        """From a property's value to the nodes that have it."""
        return is_reversed(step) and self.lexicon.relations[relation_of(step)].is_property

    def _draw(self, patterns: Sequence[str], *, has_verb: bool = True, holding: str = "") -> str:
        """One form of one pattern: if possible one that holds `holding`, and needs no lacking verb."""
        for _ in range(TRIES):
            form = expand(self._pick(patterns), self.random)
            if holding in form and (has_verb or "{v}" not in form):
                break
        return form

    def _fill(self, patterns: Sequence[str], step: int, x: str, label_noun: str | None = None) -> str:
        terms, nouns = self.lexicon.relations[relation_of(step)], self.lexicon.type_nouns
        pattern = self._draw(patterns, has_verb=bool(terms.verbs), holding="{t}" if label_noun else "")
        n, v, t, u = map(
            self._pick, (terms.nouns, terms.verbs or terms.nouns, nouns[step], nouns[reverse_of(step)])
        )
        if terms.objects and "{v} by" not in pattern and self._chance(WITH_OBJECT):
            v += f" the {self._pick(terms.objects)} {self._pick(('of', 'for'))}"
        return pattern.format(x=x, n=n, v=v, t=label_noun or t, u=u)

    def _role(self, step: int) -> str:
        """What the step's targets are to its relation, by which patterns are listed."""
        return "agent" if self._to_agent(step) else "patient"

    def _way_back(self, path: tuple[int, ...]) -> str | None:
        """The name of the patterns for a last step that undoes the one before it."""
        if len(path) > 1 and path[-2] == reverse_of(path[-1]):
            return f"same_{self._role(path[-2])}"
        return None

    def _phrase(self, path: tuple[int, ...]) -> str:
        """A noun phrase for what the path reaches."""
        if not path:
            return TOPIC
        step = path[-1]
        if (same := self._way_back(path)) and self._chance(SHARING):
            return self._fill(PHRASES[same], step, self._start(path, 2))
        ends = () if self._to_agent(step) else self.lexicon.relations[relation_of(step)].patient_nouns
        if ends and self._chance(BY_NOUN):
            return self._draw(PHRASES["noun"]).format(x=self._start(path, 1), n=self._pick(ends))
        kind = "vague" if self._goes_unsaid(path) else self._role(step)
        return self._fill(PHRASES[kind], step, self._start(path, 1))

    def _goes_unsaid(self, path: tuple[int, ...]) -> bool:
        """The "firms of the owner of X" are those that she owns, whatever else joins people to firms."""
        if len(path) == 1 or not self._to_agent(path[-2]):
            return self._vague(path[-1])
        if self._way_back(path):
            return self._chance(VAGUELY)
        is_alike = self.types.overlap[reverse_of(path[-1]), path[-2]] > OVERLAPPING
        return not is_alike and self._vague(path[-1])

    def _start(self, path: tuple[int, ...], back: int) -> str:
        """What the last `back` steps start from. The topic is sometimes introduced by its type."""
        if len(path) == back and self._chance(INTRODUCED):
            return f"the {self._pick(self.lexicon.type_nouns[reverse_of(path[0])])} {TOPIC}"
        return self._phrase(path[:-back])

    def _question(self, path: tuple[int, ...]) -> tuple[str, Route]:
        step = path[-1]
        kind, back, labels = self._role(step), 1, self.types.narrowing_labels(step)
        if labels and self._chance(BY_LABEL):
            label = self._pick(labels)
            patterns = [*QUESTIONS[kind], *PHRASES[kind], *PHRASES["vague"], *QUESTIONS["labelled"]]
            noun = self._pick(self.lexicon.labels[label])
            return self._fill(patterns, step, self._start(path, 1), noun), Route(path, label)
        if self._chance(FRAMED):
            return self._draw(QUESTIONS["frames"]).format(x=self._phrase(path)), Route(path)
        if (same := self._way_back(path)) and not self._chance(PLAINLY):
            kind, back = same, 2
        elif self._to_holder(step):
            kind = "holder"
        elif self.lexicon.temporal[step] and not self._chance(PLAINLY):
            kind = "time"
        return self._fill(QUESTIONS[kind], step, self._start(path, back)), Route(path)

    def _clause(self, step: int, x: str) -> str:
        kind = "holder" if self._to_holder(step) else "vague" if self._vague(step) else self._role(step)
        return self._fill(CLAUSES[kind], step, x)

    def _pair(self, first: int) -> list[tuple[str, Route]]:
        """One question about two entities, once with each as the topic."""
        steps, (one, two) = (first, reverse_of(self._onward(first))), "\1\2"
        is_vague = self._vague(first)
        if steps[0] == steps[1] or self._chance(JOINED):
            steps = (first, first)
            patterns = PHRASES["vague"] + PAIRS["vague"] if is_vague else QUESTIONS[self._role(first)]
            text = self._fill(patterns, first, self._draw(PAIRS["joined"]).format(x=one, y=two))
        else:
            a, b, noun = *map(self._clause, steps, (one, two)), self._pick(self.lexicon.type_nouns[first])
            text = self._draw(PAIRS["short" if is_vague else "both"]).format(t=noun, a=a, b=b, x=one)
        return [
            (text.replace(one, a).replace(two, b), Route((step,)))
            for step, (a, b) in zip(steps, ((TOPIC, OTHER), (OTHER, TOPIC)), strict=True)
        ]
