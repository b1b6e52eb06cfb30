"""Whether a path accounts for every word of its question. Answering past one would mislead."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from reasoner.reading.decode.patterns import IDLE_PHRASES, PLAIN_VERBS, WAYS_BACK
from reasoner.reading.decode.senses import Sense, Senses
from reasoner.reading.decode.wording import Span, Word, is_english, is_person, part_of_speech, words
from reasoner.reading.english import lexicon, tables

UNSAID = 0.02  # the odds of a path that does not follow a relation that the question names
UNASKED = 0.2  # and of one with a step that no word asks for
UNRETURNED = 0.1  # and of one that ends by going there and back, with no sign of that
_OPENERS = tables.DETERMINERS.union(tables.REQUESTS, ("which", "what", "s"))
_QUALIFYING = tables.PREPOSITIONS - {"of", "to", "as"}
_HOW_TO = re.compile(r"how (to|(do|does|can|could|should|would) (i|we|you|one))\b")
_JOINING = PLAIN_VERBS | tables.LIGHT_VERBS
_AUXILIARIES = tables.HAVE | {"also"}
_SHARING = frozenset({"same", "share", "shares", "sharing"})
_CONJUNCTIONS = frozenset({"and", "or", "but"})


class Unknown(NamedTuple):
    """A word that training has not met, or only once or twice."""

    beside: frozenset[int]  # the relations with which it narrows nothing
    narrows: bool  # with any other
    is_plain_verb: bool  # it says no more than that two things go together


@dataclass
class Said:
    """What the words of a question say, apart from those of its entities."""

    words: list[str]
    is_english: bool  # in another language, nothing tells a small word from one that names or narrows
    named: Counter[int] = field(default_factory=Counter)  # relations, by words that training has met
    hinted: Counter[int] = field(default_factory=Counter)  # and by synonyms
    foremost: set[int | None] = field(default_factory=set)  # those of which the "main" value is wanted
    numbers: set[int] = field(default_factory=set)  # of answers, as in "which three countries"
    is_narrowed: bool = False  # by a name, an operator or a second relation, which no path accounts for
    twice: set[int] = field(default_factory=set)  # the relations that it takes there and back
    roles: set[int] = field(default_factory=set)  # and those that it may: "books of the author of X"
    verbal: set[int] = field(default_factory=set)  # the relations that a verb speaks of
    unknown: list[Unknown] = field(default_factory=list)

    def odds(self, relations: Sequence[int]) -> float:
        """What a path's probability is multiplied by, given the relations that it follows."""
        followed, said = Counter(relations), self.named + self.hinted
        wordless = followed - said
        ways_back = min((wordless & said).total(), sum(word in WAYS_BACK for word in self.words))
        unasked = wordless.total() - ways_back - len(self.unknown)
        odds = UNASKED ** max(unasked, 0) if said else 1.0
        if len(relations) > 1 and relations[-1] == relations[-2] and not self._may_return(relations[-1]):
            odds *= UNRETURNED
        return odds * UNSAID ** self._unfollowed(relations)

    def _may_return(self, relation: int) -> bool:
        is_said = relation in self.twice | self.roles or not WAYS_BACK.isdisjoint(self.words)
        return is_said or not self.is_english

    def _unfollowed(self, relations: Sequence[int]) -> int:
        there_and_back = {one for one, other in pairwise(relations) if one == other}
        return sum(
            named not in (there_and_back if named in self.twice else relations) for named in self.named
        )

    def is_read_by(self, relations: Sequence[int], *, is_labelled: bool) -> bool:
        """Where labelled questions asked for a path, a step with no word of its own may have a new one."""
        followed = Counter(relations)
        if self.is_narrowed or self._unfollowed(relations):
            return False
        unknown = [word for word in self.unknown if word.beside.isdisjoint(followed)]
        if any(word.narrows for word in unknown):
            return False
        unread = len(unknown) + sum(n for relation, n in self.hinted.items() if relation not in followed)
        if not is_labelled:
            return not unread
        verbless = followed.keys() & (self.named + self.hinted).keys() - self.verbal
        unread -= min(sum(word.is_plain_verb for word in unknown), len(verbless))
        return not self.is_english or unread <= (followed - self.named - self.hinted).total()

    def names(self, label: str) -> bool:
        said, name = ({*map(lexicon.singular, own)} for own in (self.words, lexicon.split_name(label)))
        return name <= said

    def may_ask_for(self, answers: Sequence[str]) -> bool:
        """A number or a date is the answer to "when", and never to "who" or "where".

        No path tells how to do something.
        """
        if _HOW_TO.match(" ".join(self.words)):
            return False
        opener = self.words[0] if self.is_english and self.words else ""
        if opener in ("who", "where"):
            return any(map(str.isalpha, "".join(answers)))
        return opener != "when" or any(map(str.isdigit, "".join(answers)))


def hear(text: str, entities: Sequence[Span], senses: Senses) -> Said:
    idle = [Span(*phrase.span()) for phrase in IDLE_PHRASES.finditer(text)]
    found = [word for word in words(text) if not any(map(word.span.overlaps, idle))]
    heard = [Sense("entity") if any(map(w.span.overlaps, entities)) else senses.of(w.folded) for w in found]
    folded = [word.folded for word in found]
    own = [word for word, sense in zip(folded, heard, strict=True) if sense.kind != "entity"]
    said = Said(own, is_english(own))
    said.is_narrowed = said.is_english and len(entities) == 1 and _joins_relations(folded, heard)
    for relation, is_twice in _roles(folded, heard):
        (said.twice if is_twice else said.roles).add(relation)
    for i, (sense, after) in enumerate(zip(heard, [*heard[1:], Sense("small")], strict=False)):
        match sense:
            case Sense("request" | "light") if _is_idle(folded, heard, i):
                continue
            case Sense("akin" | "request" | "light" | "lacking" | "unknown" as kind):
                said.is_narrowed |= _is_name(text, found[i], is_english=said.is_english)
                narrows = kind == "lacking" or (said.is_english and _qualifies(folded, i, after))
                if narrows or kind != "akin":
                    said.unknown.append(Unknown(sense.beside, narrows, _is_plain_verb(folded[i])))
                    continue
            case Sense("foremost"):
                said.foremost.add(after.relation)
            case Sense("number"):
                said.numbers.add(tables.NUMBERS[folded[i]])
            case Sense("narrowing"):
                said.is_narrowed = True
        is_title = after.kind == "entity" and _introduces(folded, i)
        if sense.relation is not None and said.is_english and not is_title:
            (said.named if sense.kind == "known" else said.hinted)[sense.relation] += 1
            if part_of_speech(folded[i]) == "v":
                said.verbal.add(sense.relation)
    return said


def _is_name(text: str, word: Word, *, is_english: bool) -> bool:
    """Where the asker uses no capitals, it is a word that no dictionary has."""
    if is_english and text[1:].islower():
        return not lexicon.is_word(word.folded)
    return word.capital and not text[: word.span.start].rstrip().endswith((".", "?", "!", ":"))


def _is_plain_verb(word: str) -> bool:
    return part_of_speech(word) == "v" and not _JOINING.isdisjoint(lexicon.lemmas(word))


def _is_idle(found: Sequence[str], heard: Sequence[Sense], i: int) -> bool:
    """As in "I need the ..." and "what currency does X use", but not in "what does X need" or "own"."""
    opens = all(sense.kind in ("small", "request", "light") for sense in heard[:i])
    parts = {part_of_speech(w) for w, sense in zip(found, heard, strict=True) if sense.relation is not None}
    return (opens and heard[i].kind == "request") or parts == {"n"}


def _joins_relations(found: Sequence[str], heard: Sequence[Sense]) -> bool:
    """As in "wrote and edited", which asks for two paths from one entity."""
    for i in (i for i, word in enumerate(found) if word in _CONJUNCTIONS and heard[i].kind != "entity"):
        before, after = ({sense.relation for sense in side} - {None} for side in (heard[:i], heard[i:]))
        if before and after - before:
            return True
    return False


def _roles(found: Sequence[str], heard: Sequence[Sense]) -> Iterator[tuple[int, bool]]:
    """The relation of each "author of" or "'s author", and whether the words take it a second time.

    They do in "written by the author of", "what has the author of X written" and "share an author".
    """
    for i, (word, (_, relation, _)) in enumerate(zip(found, heard, strict=True)):
        if relation is None or not is_person(word):
            continue
        if part_of_speech(word) != "n" and found[i - 1 : i] != ["the"]:
            continue
        earlier = [j for j in range(i) if found[j] not in ("the", "a", "an")]
        before, is_of = found[earlier[-1]] if earlier else "", found[i + 1 : i + 2] in (["of"], ["in"])
        if before in _SHARING:
            yield relation, True
        elif is_of or before == "s":
            later = (j for j in range(i + 1 + is_of, len(found)) if heard[j].kind != "entity")
            verbs = [j for j in later if found[j] not in _AUXILIARIES][:1] + earlier[-2:-1] * (before == "by")
            yield relation, relation in (heard[j].relation for j in verbs if part_of_speech(found[j]) == "v")


def _introduces(found: Sequence[str], i: int) -> bool:
    """In "the author Ann", the noun before a name says what she is, and asks for no step."""
    return found[i - 1 : i] == ["the"] and part_of_speech(found[i]) == "n"


def _qualifies(found: Sequence[str], i: int, after: Sense) -> bool:
    """An adjective, an adverb, a modifier ("which illustrated books") or a circumstance ("for radio")."""
    part, before = part_of_speech(found[i]), found[i - 1] if i else "the"
    if part in "ar" or before in _CONJUNCTIONS:
        return True
    if after.kind in ("known", "synonym", "akin") and part_of_speech(found[i + 1]) == "n":
        return part == "n" or before in _OPENERS  # but not "who illustrated books"
    start = i - 2 if before in tables.DETERMINERS else i - 1
    is_object = not _QUALIFYING.isdisjoint(found[max(start, 0) : i])
    return part == "n" and is_object and found[i + 1 : i + 2] != ["of"]
