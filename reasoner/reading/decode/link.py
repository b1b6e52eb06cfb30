"""Finding the entities that a question's words may name."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, Prefix

from kgstore.bulk import collector_paused
from kgstore.graph import Entity
from kgstore.snapshot import Snapshot
from reasoner.reading.decode.operators import is_operator
from reasoner.reading.decode.wording import FUNCTION_WORDS, Span, Word, folded_words, part_of_speech, words
from reasoner.reading.spelling import is_other_name, marks

MAX_NAME_WORDS = 24
MAX_TYPO_SPANS = 60
MAX_NAMESAKES = 8
CACHED_WORDINGS = 50_000
NEW_NAME_WORDS, MAX_NEW_NAMES = 6, 200  # for the runs of words that are looked up in the live graph
SHORT, LONG = 6, 14  # letters up to which a typo is a weak sign of a name, and from which there may be two
FAMOUS = 100  # edges past which an entity may go by its initials
LIKE = 0.7  # how like a given topic's name some words must be, if they are not part of it
STEM, DERIVED = 4, 0.3  # the letters that "Chinese" shares with a name, and how like it that makes it
EXACT, TYPO, PARTIAL, SHORT_TYPO = 1.0, 0.85, 0.7, 0.6
CATEGORY = 20  # edges from which an entity may be named in lower case, as in "comedy films"
_NEGATED = re.compile(r"n['’]t\b", re.IGNORECASE)  # the "don" of "don't" is no name
FAMILIAR = 0.2  # what a word that questions use anyway adds to a mention, where a strange one adds 1
CAPITAL = 0.6  # what its capital adds
PER_WORD = 0.3  # what a word costs, in choosing the runs to try for typos


class Mention(NamedTuple):
    span: Span
    entities: tuple[Entity, ...]  # namesakes, best connected first
    quality: float  # EXACT, TYPO or PARTIAL
    weight: float  # how much of what is unusual in the question it accounts for
    marked: bool = False  # by brackets or capitals
    gloss: Span | None = None  # the name beside it that says which one is meant

    @property
    def extent(self) -> Span:
        """With its gloss."""
        first, *_, last = sorted([*self.span, *(self.gloss or ())])
        return Span(first, last)

    @property
    def misspelt(self) -> bool:
        return self.quality in (TYPO, SHORT_TYPO)


class Linker:
    """`vocabulary` holds the words that wordings use, which are weak signs of a name."""

    def __init__(
        self, snapshot: Snapshot, vocabulary: Collection[str], nicknames: Mapping[str, int] | None = None
    ) -> None:
        self.nicknames = nicknames or {}
        self.snapshot, self.vocabulary = snapshot, FUNCTION_WORDS.union(vocabulary)
        self._nameless: set[str] = set()  # wordings in which nothing could be a further name

    @cached_property
    @collector_paused()
    def _names(self) -> list[tuple[int, list[str]]]:
        """Every name and alias as words, the best connected entity first."""
        nodes = self.snapshot.nodes
        order = np.argsort(-self.snapshot.degree, kind="stable").tolist()
        return [(i, folded_words(name)) for i in order for name in _spellings(nodes[i])]

    @cached_property
    @collector_paused()
    def _by_key(self) -> dict[str, list[int]]:
        """A key is a name's words run together, so that spaces, hyphens and apostrophes do not matter."""
        found: dict[str, list[int]] = {}
        for i, name in self._names:
            if name and i not in found.setdefault(key := "".join(name), [])[-1:]:
                found[key].append(i)
        return found

    @cached_property
    @collector_paused()
    def _by_anchor(self) -> dict[tuple[int, int, str], list[str]]:
        """Keys by their length and two letters at their start, middle or end. Typos spare one of those."""
        found: dict[tuple[int, int, str], list[str]] = {}
        for key in self._by_key:
            for place, letters in enumerate((key[:2], key[-2:], key[5:7])[: 2 + (len(key) >= LONG - 2)]):
                found.setdefault((len(key), place, letters), []).append(key)
        return found

    @cached_property
    @collector_paused()
    def _by_part(self) -> dict[str, list[int]]:
        """The leading and trailing words of names, and their initials."""
        found: dict[str, list[int]] = {}
        for i, name in self._names:
            telling = [word for word in name if word not in FUNCTION_WORDS]
            parts = {"".join(part) for n in range(1, min(len(name), 4)) for part in (name[:n], name[-n:])}
            if len(name) > 2:
                parts.add(name[0] + name[-1])  # without the middle names
            if len(telling) > 1 and self.snapshot.degree[i] > FAMOUS:
                parts.update("".join(word[0] for word in telling[:n]) for n in (2, 3, 4))
            for part in parts:
                if len(found.setdefault(part, [])) < MAX_NAMESAKES:
                    found[part].append(i)
        return found

    def _entities(self, numbers: Sequence[int]) -> tuple[Entity, ...]:
        return tuple(self.snapshot.nodes[i] for i in list(dict.fromkeys(numbers))[:MAX_NAMESAKES])

    def called(self, name: str) -> tuple[Entity, ...]:
        """The entities with exactly this id or name."""
        snapshot = self.snapshot
        found = [snapshot.index[name]] if name in snapshot.index else snapshot.by_name.get(name, [])
        return self._entities(found)

    def resembling(self, name: str) -> tuple[tuple[Entity, ...], float]:
        """The entities that a name means in another spelling, and the quality of the match."""
        key = "".join(folded_words(name))
        if key in self._by_key:
            return self._entities(self._by_key[key]), EXACT
        if misspelt := self._misspelt(key):
            return self._entities(misspelt), TYPO
        return self._entities(self._by_part.get(key, [])), PARTIAL

    def _misspelt(self, key: str) -> list[int]:
        edits = 0 if len(key) < 4 or key.isdigit() else 1 if len(key) < LONG else 2
        anchors = {(0, key[:2]), (1, key[-2:])}
        if len(key) == 4:
            anchors.add((0, key[::2]))  # swapping the middle letters changes both ends
        if edits == 2:
            anchors.update((2, key[i : i + 2]) for i in (4, 5, 6))  # a typo before it shifts the middle
        sizes = range(len(key) - edits, len(key) + edits + 1)
        near = [*chain.from_iterable(self._by_anchor.get((n, *a), ()) for n in sizes for a in anchors)]
        found = [
            match
            for match in process.extract(key, near, scorer=OSA.distance, score_cutoff=edits, limit=None)
            if _digits(match[0]) == _digits(key)  # "Order 10249" is no typo of "Order 10248"
        ]
        fewest = min((distance for _, distance, _ in found), default=0)
        numbers = {i for name, distance, _ in found if distance == fewest for i in self._by_key[name]}
        return sorted(numbers, key=lambda i: (-self.snapshot.degree[i], i))

    def strange(self, word: Word) -> bool:
        return word.folded not in self.vocabulary and (word.folded.isdigit() or not is_operator(word.folded))

    def mentions(self, text: str, *, taken: Sequence[Span] = (), loose: bool = True) -> list[Mention]:
        """Weightiest first; they may overlap. `loose` adds typos and partial names."""
        found = words(text)
        free = [not any(word.span.overlaps(span) for span in taken) for word in found]
        negated = [bool(_NEGATED.match(text, word.span.end - 1)) for word in found]
        strange = [self.strange(word) and not no for word, no in zip(found, negated, strict=True)]
        weights = [
            (1.0 if odd else FAMILIAR) + CAPITAL * w.capital for w, odd in zip(found, strange, strict=True)
        ]

        def mention(i: int, j: int, numbers: Sequence[int], quality: float) -> Mention:
            span, marked = (
                Span(found[i].span.start, found[j - 1].span.end),
                any(w.capital for w in found[i:j]),
            )
            return Mention(span, self._entities(numbers), quality, quality * sum(weights[i:j]), marked)

        spans = [
            (i, j, key)
            for i, j, key in _spans(found, free)
            if not _cuts_a_name(found, strange, i, j) and not negated[j - 1]
        ]
        mentions = [mention(i, j, self._by_key[key], EXACT) for i, j, key in spans if key in self._by_key]
        mentions += [mention(i, j, [self.nicknames[k]], EXACT) for i, j, k in spans if k in self.nicknames]
        best = max(mentions, key=lambda m: m.weight, default=None)
        left = [
            odd and not (best and best.span.overlaps(w.span)) for w, odd in zip(found, strange, strict=True)
        ]
        if loose and any(left):
            rest = [(i, j, key) for i, j, key in spans if any(left[i:j]) and key not in self._by_key]
            rest.sort(key=lambda s: (s[1] - s[0]) * PER_WORD - sum(weights[s[0] : s[1]]))
            for place, (i, j, key) in enumerate(rest):
                # A number alone names an entity only if no other name holds it.
                bearers = () if _extends_a_name(found, strange, i, j) else self._by_part.get(key, ())
                if bearers and (len(bearers) == 1 or not key.isdigit()):
                    mentions.append(mention(i, j, bearers, PARTIAL))
                if place < MAX_TYPO_SPANS and (misspelt := self._misspelt(key)):
                    mentions.append(mention(i, j, misspelt, TYPO if len(key) > SHORT else SHORT_TYPO))
        return sorted(mentions, key=lambda m: -m.weight)

    def unexplained(self, text: str, mentions: Sequence[Mention]) -> dict[str, Span]:
        """Runs of words that may be an unknown name, as the best mention leaves strange words over."""
        found, best = words(text), mentions[0] if mentions and mentions[0].quality == EXACT else None
        odd = [w for w in found if self.strange(w) and not (best and best.span.overlaps(w.span))]
        if best and not any(word.capital for word in odd):
            return {}
        spans = [
            Span(a.span.start, b.span.end) for i, a in enumerate(found) for b in found[i : i + NEW_NAME_WORDS]
        ]
        unknown = [span for span in spans if any(span.overlaps(word.span) for word in odd)]
        return {text[slice(*span)]: span for span in unknown[:MAX_NEW_NAMES]}

    def locate(self, text: str, entity: Entity) -> Span | None:
        """Where a question mentions an entity that is known to be its topic."""
        found, best, span = words(text), 0.0, None
        for name in map(folded_words, _spellings(entity)):
            whole, initials = "".join(name), "".join(w[0] for w in name if w not in FUNCTION_WORDS)
            for i, j, key in _spans(found, [True] * len(found)):
                if j - i > len(name) + 1:
                    continue
                ends = found[i].folded in FUNCTION_WORDS or found[j - 1].folded in FUNCTION_WORDS
                part = (key in whole and len(key) > 2) or (initials.startswith(key) and len(key) > 1)
                likeness = 0.0 if ends and key != whole else fuzz.ratio(key, whole) / 100
                score = likeness if likeness >= LIKE else len(key) / len(whole) / 2 * (part and not ends)
                if j - i == 1 and not ends and Prefix.similarity(key, whole) >= STEM:
                    score = max(score, DERIVED)
                if score > best:
                    best, span = score, Span(found[i].span.start, found[j - 1].span.end)
        return span

    def further(self, text: str, taken: Sequence[Span]) -> list[Mention]:
        """Other entities that the question clearly names, none overlapping."""
        if (wording := _blanked(text, taken)) in self._nameless:
            return []
        found, spans = words(text), list(taken)
        further = []
        rest = [word for word in found if not any(word.span.overlaps(span) for span in taken)]
        if not any(word.capital or self.strange(word) for word in rest):
            if wording[1:].islower() and len(self._nameless) < CACHED_WORDINGS:
                self._nameless.add(wording)
            return []
        for mention in self.mentions(text, taken=taken, loose=any(word.capital for word in rest)):
            inside = [word for word in found if word.span.overlaps(mention.span)]
            clear = mention.marked or (mention.quality == EXACT and any(map(self.strange, inside)))
            is_one_word = sum(word.folded not in FUNCTION_WORDS for word in inside) <= 1
            if clear and not mention.marked and is_one_word and text[1:] != text[1:].lower():
                clear = len(inside) == 1 and self.goes_without_capitals(mention)  # never "the producers"
            if clear and not any(mention.span.overlaps(span) for span in spans):
                further.append(mention)
                spans.append(mention.span)
        return further

    def goes_without_capitals(self, mention: Mention) -> bool:
        """Whether someone who capitalises names might still type this one in lower case."""
        return mention.quality == EXACT and any(
            entity.name == entity.name.lower()
            or self.snapshot.degree[self.snapshot.index[entity.id]] >= CATEGORY
            for entity in mention.entities
        )


def keeps_name(typed: str, entity: Entity, mention: Mention) -> bool:
    """False where the words that were linked to an entity are another name, such as C for C++."""
    if typed in ("", entity.id) or entity not in mention.entities:
        return True

    def keeps(name: str) -> bool:
        if mention.misspelt:
            return not is_other_name(typed, name)
        if "".join(folded_words(typed)) == "".join(folded_words(name)):
            return marks(typed) == marks(name)
        return set(marks(typed)) <= set(marks(name))  # a part of a name may leave some out

    return any(map(keeps, _spellings(entity)))


def _blanked(text: str, spans: Sequence[Span]) -> str:
    for start, end in sorted(spans, reverse=True):
        text = f"{text[:start]}\0{text[end:]}" if end else text
    return text


def _spellings(entity: Entity) -> list[str]:
    names = [entity.name, *entity.aliases]
    # "Help! (song)" is asked for without its qualifier.
    return names + [name[: name.rindex(" (")] for name in names if name.endswith(")") and " (" in name]


def _spans(found: Sequence[Word], free: Sequence[bool]) -> Iterator[tuple[int, int, str]]:
    for i in range(len(found)):
        key = ""
        for j in range(i, min(len(found), i + MAX_NAME_WORDS)):
            if not free[j]:
                break
            key += found[j].folded
            yield i, j + 1, key


def _cuts_a_name(found: Sequence[Word], strange: Sequence[bool], i: int, j: int) -> bool:
    """ "Big" in "Big Blorp" is part of an unknown name, and not the film Big."""
    return any(
        0 <= inner < len(found)
        and 0 <= outer < len(found)
        and found[inner].capital
        and found[outer].capital
        and strange[outer]
        and abs(found[max(inner, outer)].span.start - found[min(inner, outer)].span.end) == 1
        for inner, outer in ((i, i - 1), (j - 1, j))
    )


def _extends_a_name(found: Sequence[Word], strange: Sequence[bool], i: int, j: int) -> bool:
    """The last word of "peter marrow" is not short for Ilsa Marrow."""
    beside = (k for k in (i - 1, j) if 0 <= k < len(found))
    return any(strange[k] and part_of_speech(found[k].folded) == "n" for k in beside)


def _digits(key: str) -> str:
    return "".join(filter(str.isdigit, key))
