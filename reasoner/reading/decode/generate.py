"""Training wordings for the paths that occur in a graph, from the names of its relations and labels."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from kgstore.snapshot import Array, is_reversed, relation_of, reverse_of
from reasoner.graph.entity_types import EntityTypes
from reasoner.reading.decode import english
from reasoner.reading.decode.lexicon import Foreign, Lexicon
from reasoner.reading.decode.routes import ANY_LABEL, NOT_UNDERSTOOD, Route
from reasoner.reading.decode.wording import OTHER, TOPIC

T = TypeVar("T")


class Generator:
    def __init__(self, types: EntityTypes, lexicon: Lexicon, rng: np.random.Generator) -> None:
        self.types, self.lexicon, self.rng = types, lexicon, rng
        self._appeal = types.size[: types.steps] ** 0.5
        self._onwards = np.cumsum(types.shared[: types.steps, : types.steps] ** 0.4, axis=1, dtype=float)
        # A phrase that names no relation means the commonest one between the two types.
        alike, back = types.overlap[: types.steps] > 0.2, np.arange(types.steps) ^ 1
        self._usual = types.edges / (types.edges * (alike & alike[back][:, back])).max(axis=1).clip(min=1)

    def wordings(self, count: int, max_hops: int) -> list[tuple[str, Route]]:
        """Every step in turn, longer paths by random walks, and pairs of entities."""
        steps, made = self.types.steps, []
        # Longer paths seldom start at a hub or pass through one.
        firsts = self.rng.choice(steps, count, p=self._appeal / self._appeal.sum()).tolist()
        for i in range(count):
            hops = min(max_hops, self._pick([1, 1, 1, 1, 2, 2, 2, 3, 3, max_hops]))
            made.append(self._question(self._walk(firsts[i], hops) if hops > 1 else (i % steps,)))
        meetings = (self.types.shared[reverse_of(np.arange(steps)), :steps] > 0).sum(
            axis=1
        ) * self._usual**0.5
        for first in self.rng.choice(steps, count // 5, p=meetings / meetings.sum()).tolist():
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
                pattern = self._pick(english.OFF_TOPIC).replace("{w}", self._pick(words), 1)
                made.append(pattern.format(x=TOPIC, w=self._pick(words)))
                continue
            nouns, verbs = self._pick(ideas) if ideas and i % 4 else (words, words)
            framed = self._pick(english.FRAMES).format(x=self._pick(english.TO))
            pattern = self._pick(_fillable((framed, self._pick(english.ASK_TO)), verbs) or english.TO)
            n, v, t = map(self._pick, (nouns, verbs or nouns, nouns))
            made.append(
                pattern.format(x=TOPIC, n=n, v=v, t=t, u=self._pick(self._pick(self.lexicon.type_nouns)))
            )
        return [(text, NOT_UNDERSTOOD) for text in made]

    def _pick(self, options: Sequence[T] | Array) -> T:
        return options[int(self.rng.integers(len(options)))]

    def _onward(self, step: int) -> int:
        """A step that some targets of `step` really have. Rare ones get more than their share."""
        totals = self._onwards[reverse_of(step)]
        return int(totals.searchsorted(self.rng.random() * totals[-1], side="right"))

    def _spreads(self, step: int) -> bool:
        return bool(self.rng.random() > (4 / self.types.fan_out[step]) ** 2)

    def _vague(self, step: int, chance: float) -> bool:
        return bool(self.rng.random() < chance * self._usual[step]) and not self._to_agent(step)

    def _walk(self, first: int, hops: int) -> tuple[int, ...]:
        path = [first]
        while len(path) < hops:
            tries = (self._onward(path[-1]) for _ in range(3))
            if (step := next((s for s in tries if not self._spreads(s)), None)) is None:
                return (
                    self._walk(reverse_of(first), hops)
                    if len(path) == 1 and self.rng.random() < 0.5
                    else tuple(path)
                )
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

    def _fill(self, patterns: Sequence[str], step: int, x: str, noun: str | None = None) -> str:
        terms, nouns = self.lexicon.relations[relation_of(step)], self.lexicon.type_nouns
        pattern = self._pick(_fillable(patterns, terms.verbs) or patterns)
        n, v, t, u = map(
            self._pick, (terms.nouns, terms.verbs or terms.nouns, nouns[step], nouns[reverse_of(step)])
        )
        return pattern.format(x=x, n=n, v=v, t=noun or t, u=u)

    def _phrase(self, path: tuple[int, ...]) -> str:
        """A noun phrase for what the path reaches."""
        if not path:
            return TOPIC
        step = path[-1]
        if len(path) > 1 and path[-2] == reverse_of(step) and self.rng.random() < 0.55:
            return self._fill(
                english.FELLOW if self._to_agent(step) else english.SAME, step, self._start(path, 2)
            )
        patterns = (
            english.TO if self._to_agent(step) else english.VAGUE if self._vague(step, 0.25) else english.FROM
        )
        return self._fill(patterns, step, self._start(path, 1))

    def _start(self, path: tuple[int, ...], back: int) -> str:
        """What the last `back` steps start from. The topic is sometimes introduced by its type."""
        if len(path) == back and self.rng.random() < 0.2:
            return f"the {self._pick(self.lexicon.type_nouns[reverse_of(path[0])])} {TOPIC}"
        return self._phrase(path[:-back])

    def _question(self, path: tuple[int, ...]) -> tuple[str, Route]:
        step, draw = path[-1], self.rng.random()
        to_agent, labels = self._to_agent(step), self.types.narrowing_labels(step)
        if labels and self.rng.random() < 0.6:
            label = self._pick(labels)
            patterns = [
                p
                for p in (english.ASK_TO + english.TO if to_agent else english.ASK_FROM + english.FROM)
                + english.VAGUE
                if "{t}" in p
            ]
            patterns += ["which {t} is {x} in", "what {t} are in {x}"]
            noun = self._pick(self.lexicon.labels[label])
            return self._fill(patterns, step, self._start(path, 1), noun), Route(path, label)
        if draw < 0.4:
            return self._pick(english.FRAMES).format(x=self._phrase(path)), Route(path)
        if len(path) > 1 and path[-2] == reverse_of(step) and draw < 0.85:
            patterns, back = english.ASK_FELLOW if to_agent else english.ASK_SAME, 2
        elif self._to_holder(step):
            patterns, back = english.ASK_HOLDER, 1
        elif self.lexicon.temporal[step] and draw < 0.8:
            patterns, back = english.ASK_WHEN, 1
        else:
            patterns, back = english.ASK_TO if to_agent else english.ASK_FROM, 1
        return self._fill(patterns, step, self._start(path, back)), Route(path)

    def _clauses(self, step: int) -> list[str]:
        if self._to_holder(step):
            return ["{v} in {x}", "from {x}", "in {x}", "with {n} {x}"]
        if self._to_agent(step):
            return english.CLAUSE_TO
        return english.CLAUSE_VAGUE if self._vague(step, 0.3) else english.CLAUSE_FROM

    def _pair(self, first: int) -> list[tuple[str, Route]]:
        """One question about two entities, once with each as the topic."""
        steps = (first, reverse_of(self._onward(first)))
        if steps[0] == steps[1] or self.rng.random() < 0.15:
            steps, patterns = (first, first), english.ASK_TO if self._to_agent(first) else english.ASK_FROM
            patterns = (
                [*english.VAGUE, "which {t} have {x}", "what {t} was {x} in"]
                if self._vague(first, 0.4)
                else patterns
            )
            text = self._fill(patterns, first, self._pick(english.PAIR).format(x="\1", y="\2"))
        else:
            a, b = (self._fill(self._clauses(s), s, x) for s, x in zip(steps, "\1\2", strict=True))
            noun = self._pick(self.lexicon.type_nouns[first])
            frames = english.BOTH_SHORT if self._vague(first, 0.4) else english.BOTH
            text = self._pick(frames).format(t=noun, a=a, b=b, x="\1")
        return [
            (text.replace("\1", one).replace("\2", two), Route((step,), ANY_LABEL))
            for step, (one, two) in zip(steps, ((TOPIC, OTHER), (OTHER, TOPIC)), strict=True)
        ]


def _fillable(patterns: Sequence[str], verbs: Sequence[str]) -> list[str]:
    return [pattern for pattern in patterns if verbs or "{v}" not in pattern]
