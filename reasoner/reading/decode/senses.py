"""What a word means to the decoder, by the words that training has met and by general English."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from kgstore.snapshot import relation_of
from reasoner.reading.decode.language import Language
from reasoner.reading.decode.operators import is_operator
from reasoner.reading.decode.patterns import DENYING, FOREMOST, IDLE_WORDS
from reasoner.reading.decode.thesaurus import IDEAS
from reasoner.reading.decode.wording import SMALL_WORDS, part_of_speech
from reasoner.reading.english import lexicon, tables
from reasoner.reading.english.likeness import likeness

CACHED_WORDS = 50_000
_IDLE = tables.IDLE | IDLE_WORDS
_SURE_TIES = ("derived", "listed", "misspelt")
AKIN = 0.5  # the likeness from which a word may stand for a relation's

Kind = Literal[
    "entity",
    "small",  # says nothing
    "request",  # nor does this, at the start of a question: "show", "want"
    "light",  # nor this, where a noun names the relation: "use", "hold"
    "known",  # training has met it, in some form
    "synonym",  # of a relation's word, though it may have another sense here
    "akin",  # to one, in some sense that WordNet lists
    "foremost",  # "main"
    "number",
    "narrowing",  # an operator, or a verb that denies: "avoid"
    "lacking",  # a word for a relation that the graph lacks
    "unknown",
]


class Sense(NamedTuple):
    kind: Kind
    relation: int | None = None  # the one that a known word or a synonym speaks of
    beside: frozenset[int] = frozenset()  # the relations with which any other word narrows nothing


class Senses:
    def __init__(self, language: Language) -> None:
        self._words = frozenset([*language.vocabulary, *language.plain])
        self._relations = language.relation_words
        self._labelled = {*map(relation_of, language.labelled_steps)}
        self._harmless = language.harmless
        self._has_no_foremost = not FOREMOST.isdisjoint(language.plain)  # as labelled answers have shown
        self.of = lru_cache(CACHED_WORDS)(self._look_up)

    def _look_up(self, word: str) -> Sense:
        if word in self._words:
            return Sense("small") if word in SMALL_WORDS else Sense("known", self._relations.get(word))
        if word in FOREMOST and self._has_no_foremost:
            return Sense("known")
        beside = frozenset(r for form in lexicon.lemmas(word) for r in self._harmless.get(form, ()))
        if kind := _general_kind(word):
            return Sense(kind, beside=beside)
        if forms := self._forms(word):
            return Sense("known", self._relation_of(forms))
        synonyms = [known for known in self._relations if likeness(word, known).tie in _SURE_TIES]
        if (relation := self._relation_of(synonyms)) is not None:
            return Sense("synonym", relation)
        if not self._lacking.isdisjoint(lexicon.lemmas(word)):
            return Sense("lacking", beside=beside)
        return Sense(*self._kin(word), beside)

    def _kin(self, word: str) -> tuple[Kind, int | None]:
        """Only labelled questions vouch for a reading that rests on so loose a tie."""
        alike = (known for known in self._relations if part_of_speech(known) == part_of_speech(word))
        ties = [(likeness(word, known), known) for known in alike if self._relations[known] in self._labelled]
        score, known = max(((tie.score, w) for tie, w in ties if tie.tie == "wordnet"), default=(0, ""))
        return ("akin", self._relations[known]) if score >= AKIN else ("unknown", None)

    def _forms(self, word: str) -> list[str]:
        """A relation's "border" has the form "bordering", but the noun "film" has not "filmed"."""
        forms = (known for lemma in lexicon.lemmas(word) for known in self._by_lemma.get(lemma, ()))
        return [w for w in forms if w in self._relations or part_of_speech(w) == part_of_speech(word)]

    def _relation_of(self, known: Sequence[str]) -> int | None:
        meant = {self._relations.get(word) for word in known}
        return meant.pop() if len(meant) == 1 else None

    @cached_property
    def _by_lemma(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word in self._words:
            for lemma in lexicon.lemmas(word):
                found.setdefault(lemma, []).append(word)
        return found

    @cached_property
    def _lacking(self) -> frozenset[str]:
        """The words for relations that the graph lacks, which an encoder takes for their neighbours."""
        lacking = (word for idea in IDEAS if self._words.isdisjoint(idea.words) for word in idea.words)
        return frozenset(lemma for word in lacking for lemma in lexicon.lemmas(word))


def _general_kind(word: str) -> Kind | None:
    lemmas = lexicon.lemmas(word)
    if is_operator(word) or word.isdigit() or lemmas & DENYING:
        return "narrowing"
    if lemmas & tables.REQUESTS and not lemmas & _IDLE:
        return "request"
    if word in SMALL_WORDS or lemmas & _IDLE:
        return "small"
    if word in tables.NUMBERS:
        return "number"
    if word in FOREMOST:
        return "foremost"
    return "light" if lemmas & tables.LIGHT_VERBS else None
