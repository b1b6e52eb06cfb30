"""Whether a path accounts for every word of its question. Answering past one would mislead."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from reasoner.reading.decode.patterns import IDLE_PHRASES, WAYS_BACK
from reasoner.reading.decode.senses import Sense, Senses
from reasoner.reading.decode.wording import Span, Word, is_english, part_of_speech, words
from reasoner.reading.english import lexicon, tables

UNSAID = 0.02  # the odds of a path that does not follow a relation that the question names
UNASKED = 0.2  # and of one with a step that no word asks for
_OPENERS = tables.DETERMINERS.union(tables.REQUESTS, ("which", "what", "s"))
_QUALIFYING = tables.PREPOSITIONS - {"of", "to", "as"}
_HOW_TO = re.compile(r"how (to|(do|does|can|could|should|would) (i|we|you|one))\b")
_CONJUNCTIONS = frozenset({"and", "or", "but"})


@dataclass
class Said:
    """What the words of a question say, apart from those of its entities."""

    words: list[str]
    is_english: bool  # in another language, nothing tells a small word from one that names or narrows
    named: Counter[int] = field(default_factory=Counter)  # relations, by words that training has met
    hinted: Counter[int] = field(default_factory=Counter)  # and by synonyms
    foremost: set[int | None] = field(default_factory=set)  # those of which the "main" value is wanted
    numbers: set[int] = field(default_factory=set)  # of answers, as in "which three countries"
    is_narrowed: bool = False  # by a word that no path accounts for
    unknown: int = 0  # the other words that training never met

    def odds(self, relations: Sequence[int]) -> float:
        """What a path's probability is multiplied by, given the relations that it follows."""
        followed, said = Counter(relations), self.named + self.hinted
        wordless = followed - said
        repeats = sum(wordless[relation] for relation in said)
        ways_back = sum(word in WAYS_BACK for word in self.words)
        unasked = wordless.total() - min(repeats, ways_back) - self.unknown
        odds = UNASKED ** max(unasked, 0) if said else 1.0
        return odds * UNSAID ** len(self.named.keys() - followed.keys())

    def is_read_by(self, relations: Sequence[int], *, is_labelled: bool) -> bool:
        """Where labelled questions asked for a path, a step with no word of its own may have a new one."""
        followed = Counter(relations)
        if self.is_narrowed or not self.named.keys() <= followed.keys():
            return False
        unknown = self.unknown + sum(n for relation, n in self.hinted.items() if relation not in followed)
        if not is_labelled:
            return not unknown
        return not self.is_english or unknown <= (followed - self.named - self.hinted).total()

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
    for i, (sense, after) in enumerate(zip(heard, [*heard[1:], Sense("small")], strict=False)):
        match sense:
            case Sense("known" | "synonym" as kind, int(relation)):
                if said.is_english and not (after.kind == "entity" and _introduces(folded, i)):
                    (said.named if kind == "known" else said.hinted)[relation] += 1
            case Sense("foremost"):
                said.foremost.add(after.relation)
            case Sense("number"):
                said.numbers.add(tables.NUMBERS[folded[i]])
            case Sense("request" | "light") if _is_idle(folded, heard, i):
                pass
            case Sense("narrowing"):
                said.is_narrowed = True
            case Sense("request" | "light" | "unknown"):
                said.unknown += 1
                said.is_narrowed |= said.is_english and _qualifies(folded, i, after)
                said.is_narrowed |= _is_name(text, found[i])
    return said


def _is_name(text: str, word: Word) -> bool:
    return word.capital and not text[: word.span.start].rstrip().endswith((".", "?", "!", ":"))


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


def _introduces(found: Sequence[str], i: int) -> bool:
    """In "the author Ann", the noun before a name says what she is, and asks for no step."""
    return found[i - 1 : i] == ["the"] and part_of_speech(found[i]) == "n"


def _qualifies(found: Sequence[str], i: int, after: Sense) -> bool:
    """An adjective, an adverb, a modifier ("which illustrated books") or a circumstance ("for radio")."""
    part, before = part_of_speech(found[i]), found[i - 1] if i else "the"
    if part in "ar" or before in _CONJUNCTIONS:
        return True
    if after.kind in ("known", "synonym") and part_of_speech(found[i + 1]) == "n":
        return part == "n" or before in _OPENERS  # but not "who illustrated books"
    start = i - 2 if before in tables.DETERMINERS else i - 1
    is_object = not _QUALIFYING.isdisjoint(found[max(start, 0) : i])
    return part == "n" and is_object and found[i + 1 : i + 2] != ["of"]
