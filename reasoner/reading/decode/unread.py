"""Whether a path accounts for every word of its question. Answering past one would mislead."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from reasoner.reading.decode.language import Language
from reasoner.reading.decode.operators import is_operator
from reasoner.reading.decode.patterns import FOREMOST, IDLE_PHRASES, IDLE_WORDS, WAYS_BACK
from reasoner.reading.decode.wording import FUNCTION_WORDS, Span, Word, words
from reasoner.reading.english import lexicon, tables
from reasoner.reading.english.likeness import SURE, likeness

CACHED_WORDS = 50_000
ENGLISH = 2 / 3  # the share of a question's words that must be, for its grammar to be judged
UNSAID = 0.02  # the odds of a path that does not follow a relation that the question names
UNASKED = 0.1  # and of one that follows a relation once more than it is named
_SMALL = FUNCTION_WORDS | tables.FUNCTION_WORDS
_IDLE = tables.IDLE.union(tables.REQUESTS, tables.LIGHT_VERBS, IDLE_WORDS)
_OPENERS = tables.DETERMINERS.union(tables.REQUESTS, ("which", "what", "s"))
_QUALIFYING = tables.PREPOSITIONS - {"of", "to", "as"}


class Sense(NamedTuple):
    kind: Literal["entity", "small", "known", "synonym", "foremost", "number", "operator", "unknown"]
    relation: int | None = None  # the one that a known word or a synonym speaks of


@dataclass
class Said:
    """What the words of a question say, apart from those of its entities."""

    is_english: bool = True  # in another language, nothing tells a small word from one that narrows
    named: Counter[int] = field(default_factory=Counter)  # relations, by words that training has met
    hinted: Counter[int] = field(default_factory=Counter)  # and by synonyms, which may have another sense
    foremost: set[int | None] = field(default_factory=set)  # those of which the "main" value is wanted
    numbers: set[int] = field(default_factory=set)  # of answers, as in "which three countries"
    narrowing: int = 0  # names, operators and qualifiers, which no path accounts for
    unknown: int = 0  # any other words that training never met
    ways_back: int = 0  # such as "same" and "co-", which ask for a step and its way back

    def fit(self, relations: Sequence[int]) -> float:
        """What a path's probability is multiplied by, given the relations that it follows."""
        followed = Counter(relations)
        unasked = sum(max(followed[r] - n - self.hinted[r], 0) for r, n in self.named.items())
        spare = self.ways_back + self.unknown if self.is_english else unasked
        return UNSAID ** len(self.named.keys() - followed.keys()) * UNASKED ** max(unasked - spare, 0)

    def is_read_by(self, relations: Sequence[int], *, is_labelled: bool) -> bool:
        """Where labelled questions asked for a path, a step with no word of its own may have a new one."""
        followed = Counter(relations)
        if self.narrowing or not self.named.keys() <= followed.keys():
            return False
        unknown = self.unknown + sum(n for relation, n in self.hinted.items() if relation not in followed)
        if not is_labelled:
            return not unknown
        return not self.is_english or unknown <= (followed - self.named - self.hinted).total()


class Vocabulary:
    """The words that training has met, with their other forms and their synonyms."""

    def __init__(self, language: Language) -> None:
        self._words = frozenset([*language.vocabulary, *language.plain])
        self._relations = language.relation_words
        self._sense = lru_cache(CACHED_WORDS)(self._look_up)

    def hear(self, text: str, entities: Sequence[Span]) -> Said:
        idle = [Span(*phrase.span()) for phrase in IDLE_PHRASES.finditer(text)]
        found = [word for word in words(text) if not any(map(word.span.overlaps, idle))]
        senses = [
            Sense("entity") if any(map(word.span.overlaps, entities)) else self._sense(word.folded)
            for word in found
        ]
        folded = [word.folded for word in found]
        own = [word for word, sense in zip(folded, senses, strict=True) if sense.kind != "entity"]
        said = Said(_is_english(own), ways_back=sum(word in WAYS_BACK for word in own))
        for i, (sense, after) in enumerate(zip(senses, [*senses[1:], Sense("small")], strict=False)):
            match sense:
                case Sense("known" | "synonym" as kind, int(relation)):
                    if not (after.kind == "entity" and _introduces(folded, i)):
                        (said.named if kind == "known" else said.hinted)[relation] += 1
                case Sense("foremost"):
                    said.foremost.add(after.relation)
                case Sense("number"):
                    said.numbers.add(tables.NUMBERS[folded[i]])
                case Sense("operator"):
                    said.narrowing += 1
                case Sense("unknown") if _is_name(text, found[i]):
                    said.narrowing += 1
                case Sense("unknown") if said.is_english and _qualifies(folded, i, after):
                    said.narrowing += 1
                case Sense("unknown"):
                    said.unknown += 1
        return said

    def _look_up(self, word: str) -> Sense:
        if (is_operator(word) or word.isdigit()) and word not in self._words:
            return Sense("operator")
        if word in _SMALL:
            return Sense("small")
        if word in self._words:
            return Sense("known", self._relations.get(word))
        if word in tables.NUMBERS:
            return Sense("number")
        if word in FOREMOST:
            return Sense("foremost")
        if not _IDLE.isdisjoint(lexicon.lemmas(word)):
            return Sense("small")
        if forms := [known for lemma in lexicon.lemmas(word) for known in self._by_lemma.get(lemma, ())]:
            return Sense("known", self._relation_of(forms))
        relation = self._relation_of([known for known in self._relations if _is_synonym(word, known)])
        return Sense("unknown" if relation is None else "synonym", relation)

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


def _is_english(found: Sequence[str]) -> bool:
    return sum(word in _SMALL or lexicon.is_common(word) for word in found) >= ENGLISH * len(found)


def _is_synonym(word: str, known: str) -> bool:
    score, tie = likeness(word, known)
    return score >= SURE and tie in ("derived", "listed", "misspelt")


def _is_name(text: str, word: Word) -> bool:
    return word.capital and not text[: word.span.start].rstrip().endswith((".", "?", "!", ":"))


def _part_of_speech(word: str) -> str:
    """The commonest of `lexicon.PARTS`. A word that the lexicon lacks counts as a noun."""
    if lexicon.verbness(word) > 0.5:
        return "v"
    return max("nar", key=lambda part: lexicon.uses(lexicon.base(word, part), part))


def _introduces(found: Sequence[str], i: int) -> bool:
    """In "the author Ann", the noun before a name says what she is, and asks for no step."""
    return found[i - 1 : i] == ["the"] and _part_of_speech(found[i]) == "n"


def _qualifies(found: Sequence[str], i: int, after: Sense) -> bool:
    """An adjective, an adverb, a modifier ("which illustrated books") or a circumstance ("for radio")."""
    part, before = _part_of_speech(found[i]), found[i - 1] if i else "the"
    if part in "ar" or before in ("and", "or"):
        return True
    if after.kind in ("known", "synonym") and _part_of_speech(found[i + 1]) == "n":
        return part == "n" or before in _OPENERS  # but not "who illustrated books"
    is_object = not _QUALIFYING.isdisjoint(found[max(i - 1 - (before in tables.DETERMINERS), 0) : i])
    return part == "n" and is_object and found[i + 1 : i + 2] != ["of"]
