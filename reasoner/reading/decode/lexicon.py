"""Words for relations and types, from their names and from the encoder's own vocabulary."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from kgstore.snapshot import Snapshot, is_reversed, relation_of, reverse_of
from reasoner.graph.entity_types import EntityTypes
from reasoner.reading.decode.encoder import Encoder
from reasoner.reading.decode.operators import is_operator
from reasoner.reading.decode.thesaurus import IDEAS, KINDS, idea_of, kind_words
from reasoner.reading.decode.wording import FUNCTION_WORDS, is_person
from reasoner.reading.english.lexicon import base, categories, verbness
from reasoner.reading.english.tables import PREPOSITIONS

NEAR = 0.42  # cosine between word vectors from which two words count as alike
NEIGHBOURS, FORMS, SYNONYMS = 24, 6, 2  # a word's nearest words, and how many are kept of each sort
STAND_IN, STAND_INS = 0.36, 8  # the same for a word that may replace another in training; how many may
UNRELATED = 0.25  # and under which a word has nothing to do with another
COMMON = 12_000  # words; a tokenizer lists the commonest first
SAME_TYPE = 0.6  # the overlap from which two steps' targets are taken to be one kind of thing
TYPICAL = 0.2  # the share of a step's targets that must have a label or another step, to be known by it
CLOSE = 0.02  # in cosine, within which a second kind is as good a guess as the first
OWN_NAME = 3  # times as often as another word, a relation goes by its name or by a configured synonym
MAYBE_VERB, SURELY_VERB = 0.2, 0.7  # the share of its uses as a verb, for a name in -s and for a bare one
PEOPLE = ("person", "people")
_YEAR = re.compile(r"(1\d|20)\d\d(-\d\d-\d\d.*)?")


@dataclass(frozen=True)
class Terms:
    """How to speak of one relation. Its agent is the end that is "the N of" the other, or "who Vs" it."""

    name: str
    nouns: tuple[str, ...]
    verbs: tuple[str, ...]  # may be empty
    objects: tuple[str, ...]  # what its verbs make
    patient_nouns: tuple[str, ...]  # for the other end, which is "the N of" the agent
    agent_is_tail: bool
    is_property: bool


class Foreign(NamedTuple):
    words: list[str]
    ideas: list[tuple[list[str], list[str]]]  # the nouns and the verbs of each


def split_name(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name.removesuffix(" (property)"))
    return re.findall(r"[^\W_]+", spaced.lower())


def _is_verb(word: str, *, is_alone: bool) -> bool:
    """As relations go, "starred" and "supplies" are, and "parents" and the start of "release year" not."""
    idea = idea_of(word)
    if word.endswith("ing") or (word in idea.words and word not in idea.verbs):
        return False
    if base(word, "v") in (word, None):
        return word.endswith("ed") or (is_alone and verbness(word) > SURELY_VERB)
    return not word.endswith("s") or (is_alone and verbness(word) > MAYBE_VERB)


def _agent_of(verb: str) -> str:
    return (base(verb, "v") or verb).removesuffix("e") + "er"


def _may_be_people(terms: Terms) -> bool:
    """A relation's agents may be, unless it goes by a noun for something else, such as "genre"."""
    noun = terms.nouns[0].split()[-1]
    return is_person(noun) or not categories(noun)


class Lexicon:
    def __init__(
        self, snapshot: Snapshot, types: EntityTypes, encoder: Encoder, synonyms: Mapping[str, Sequence[str]]
    ) -> None:
        self.words, self._vectors = encoder.lexicon()
        self._at, self.alike = {word: i for i, word in enumerate(self.words)}, cache(self._alike)
        # A name that is a path, as in RDF or Freebase, says most in its last part.
        names = [
            split_name(re.split("[/#]", name.rstrip("/"))[-1]) or ["related"] for name in snapshot.relations
        ]
        self._claimed = {word for name in names for word in name}
        self.relations = [
            self._terms(relation, name, relation in snapshot.properties, tuple(synonyms.get(relation, ())))
            for relation, name in zip(snapshot.relations, names, strict=True)
        ]
        self.labels = [self._nouns(split_name(label) or [label]) for label in types.labels]
        samples = [self._sample(snapshot, types, step) for step in range(types.steps)]
        self.temporal = [all(map(_YEAR.fullmatch, names)) for names in samples]
        self.type_nouns = self._type_nouns(types, samples, encoder)  # nouns for each step's targets

    def _alike(self, word: str) -> list[str]:
        """Other forms of a word, then near synonyms. A word that names another relation is neither."""
        if word not in self._at:
            return []
        values, places = (self._vectors @ self._vectors[self._at[word]]).topk(
            min(NEIGHBOURS, len(self.words))
        )
        near = {self.words[i]: cosine for cosine, i in zip(values.tolist(), places.tolist(), strict=True)}
        free = [w for w in self.unclaimed(list(near)) if w not in FUNCTION_WORDS and not is_operator(w)]
        stem = max(3, min(len(word), 8) - 3)  # all but an ending, or five letters of a long word
        forms = [w for w in free if Prefix.similarity(w, word) >= stem]
        synonyms = [w for w in free if near[w] >= NEAR and w not in forms]
        return [w for w in (*forms[:FORMS], *synonyms[:SYNONYMS]) if w != word]

    def stand_ins(self, vocabulary: Sequence[str]) -> dict[str, list[str]]:
        """New words for those of a vocabulary. Each is given to the one that it is nearest to."""
        known = [word for word in vocabulary if word in self._at]
        found: dict[str, list[str]] = {}
        if known:
            values, nearest = (self._vectors[:COMMON] @ self._vectors[[self._at[w] for w in known]].T).max(1)
            taken = FUNCTION_WORDS.union(known)
            for i in values.argsort(descending=True)[: int((values >= STAND_IN).sum())].tolist():
                if self.words[i] not in taken and not is_operator(self.words[i]):
                    found.setdefault(known[int(nearest[i])], []).append(self.words[i])
        return {word: others[:STAND_INS] for word, others in found.items()}

    def unclaimed(self, words: Sequence[str]) -> list[str]:
        return [word for word in words if word not in self._claimed]

    def _nouns(self, name: list[str]) -> tuple[str, ...]:
        whole = " ".join(name)
        return (whole, whole, whole.removesuffix("s"), whole.removesuffix("s") + "s", *kind_words(name[-1]))

    def _terms(self, relation: str, name: list[str], is_property: bool, synonyms: tuple[str, ...]) -> Terms:
        content = [word for word in name if word not in FUNCTION_WORDS] or name
        first, is_passive = content[0], name[-1] == "by"
        is_verb = is_passive or (name[0] == first and _is_verb(first, is_alone=len(content) == 1))
        is_active = is_verb and len(content) == 1 and not is_passive and not is_property
        agent_is_head = is_active or (len(name) > 1 and name[-1] in PREPOSITIONS and not is_passive)
        related = [other for word in content for other in self.alike(word)]
        nouns, verbs, objects, ends = (
            [w for words in part for w in words if w in name or w not in self._claimed]
            for part in zip(*map(idea_of, content), strict=True)
        )
        if not is_active:
            nouns, ends = nouns + ends, []
        elif is_person(first):  # the "reports" of X report to X
            nouns.append(first)
        elif len(name) == 1 and base(first, "n"):  # and X imports its "imports"
            ends.append(first)
        if is_verb:
            agents = [w for w in related if w.endswith(("er", "or", "ers", "ors"))]
            phrase = " ".join(name[:-1] if is_passive else name) if len(content) == 1 else first
            nouns = [*nouns, *agents, *content[1:] * 2] or [_agent_of(first)]
            verbs = [phrase] * OWN_NAME + verbs * 2 + [w for w in related if w not in agents][:FORMS]
        else:
            nouns = [*self._nouns(content), *content, *nouns, *([] if nouns else related)]
            verbs = verbs or [w for w in related if w.endswith(("ed", "ing"))]
        given, whole = synonyms * OWN_NAME, " ".join(split_name(relation))
        return Terms(
            whole,
            (*nouns, *given),
            (*verbs, *given),
            tuple(objects),
            tuple(ends),
            not agent_is_head,
            is_property,
        )

    @staticmethod
    def _sample(snapshot: Snapshot, types: EntityTypes, step: int) -> list[str]:
        members = types.members(reverse_of(step))
        return [snapshot.nodes[i].name for i in members[np.linspace(0, len(members) - 1, 6).astype(int)]]

    def _type_nouns(
        self, types: EntityTypes, samples: list[list[str]], encoder: Encoder
    ) -> list[tuple[str, ...]]:
        """A step's targets go by their labels, or else by the kind of thing that they most resemble."""
        described = []
        for step, names in enumerate(samples):
            own = np.argsort(-types.shared[reverse_of(step), : types.steps], kind="stable")[:5]
            own = own[types.shared[reverse_of(step), own] > TYPICAL * types.size[reverse_of(step)]]
            words = Counter(self.relations[relation_of(s)].name for s in own)
            described.append(f"{', '.join(words)}: {', '.join(names)}")
        likeness = encoder.vectors(described) @ encoder.vectors([f"a {kind[0]}" for kind in KINDS]).T
        # Steps with the same targets are of one mind about them.
        backs = reverse_of(np.arange(types.steps))
        same = np.where(types.overlap[backs][:, backs] > SAME_TYPE, types.size[backs] ** 0.5, 0)
        pooled = same @ likeness.cpu().numpy() / same.sum(axis=1, keepdims=True)
        nouns = []
        for step, scores in enumerate(pooled):
            counts = types.shared[reverse_of(step), types.steps :]
            labels = [
                n
                for i in np.flatnonzero(counts > TYPICAL * types.size[reverse_of(step)])
                for n in self.labels[i]
            ]
            terms = self.relations[relation_of(step)]
            if terms.agent_is_tail != is_reversed(step):  # an agent goes by its role
                guessed = [*terms.nouns, *(PEOPLE * 3 if _may_be_people(terms) else ())]
            else:
                kinds = [word for i in np.flatnonzero(scores > scores.max() - CLOSE) for word in KINDS[i]]
                guessed = [*kinds * 4, "things"]
            nouns.append(
                ("year", "years", "date", "dates") if self.temporal[step] else tuple(labels or guessed)
            )
        return nouns

    def foreign(self, used: Collection[str]) -> Foreign:
        """Common words, and the thesaurus's nouns and verbs for ideas, that resemble no word in use."""
        used = set(used) - FUNCTION_WORDS
        known = self._vectors[[self._at[w] for w in sorted(used) if w in self._at] or [0]]
        likeness = (self._vectors @ known.T).amax(dim=1).tolist()

        def far(word: str, limit: float) -> bool:
            return word not in used and (word not in self._at or likeness[self._at[word]] < limit)

        words = [w for w in self.words[:COMMON] if far(w, UNRELATED) and w not in FUNCTION_WORDS]
        ideas = [
            (
                [w for w in idea.nouns + idea.ends if far(w, STAND_IN)],
                [w for w in idea.verbs if far(w, STAND_IN)],
            )
            for idea in IDEAS
            if used.isdisjoint(idea.words)
        ]
        return Foreign(words or ["weather"], [idea for idea in ideas if idea[0]])
