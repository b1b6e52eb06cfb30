"""A question's words, and its wording: the words with the entities masked."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from reasoner.reading.english import lexicon, tables

TOPIC, OTHER = "[topic]", "[other]"
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # written without spaces, so each is a word
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e"  # combining marks, which \w leaves out
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|(?:[^\W_{_IDEOGRAPHS}]|[{_MARKS}])+|[<>%]")
_BRACKETED = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])+)\]")  # a name may hold brackets of its own
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})

FUNCTION_WORDS = frozenset(
    """a about all also am an and any anyone are as at be been both but by called can could did do does
    done each else for from get give had has have he her him his how i in into is it its know like list
    made make many me much my name named names of on one or other our out please s same she should show
    so some t tell than that the their them there these they this those to up was we were what whats
    when where which who whom whose why will with would you your""".split()  # noqa: SIM905
)
SMALL_WORDS = FUNCTION_WORDS | tables.FUNCTION_WORDS
ENGLISH = 0.5  # the share of a question's words that must be English, for English grammar to apply


class Span(NamedTuple):
    """Characters of a question."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Word(NamedTuple):
    folded: str
    span: Span
    capital: bool  # in a place where a capital suggests a name


@lru_cache(maxsize=200_000)
def fold(word: str) -> str:
    """Without case or accents."""
    decomposed = unicodedata.normalize("NFKD", word.casefold().translate(_PLAIN))
    return "".join(c for c in decomposed if not "\u0300" <= c <= "\u036f")


def folded_words(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text)]


def words(text: str) -> list[Word]:
    found, telling = list(_WORD.finditer(text)), not (text.isupper() or text.istitle())
    return [
        Word(fold(m[0]), Span(*m.span()), telling and i > 0 and m[0][0].isupper() and m[0] != "I")
        for i, m in enumerate(found)
    ]


def is_english(found: Sequence[str]) -> bool:
    return sum(word in SMALL_WORDS or lexicon.is_common(word) for word in found) >= ENGLISH * len(found)


def part_of_speech(word: str) -> str:
    """The commonest of `lexicon.PARTS`. A word that the lexicon lacks counts as a noun."""
    if lexicon.verbness(word) > 0.5:
        return "v"
    return max("nar", key=lambda part: lexicon.uses(lexicon.base(word, part), part))


def is_person(noun: str) -> bool:
    return lexicon.categories(noun)[:1] == ["person"] or lexicon.base(noun, "n") in tables.AGENTS


def bracketed(text: str) -> list[tuple[Span, str]]:
    return [(Span(*m.span()), m[1].strip()) for m in _BRACKETED.finditer(text)]


def mask(text: str, topic: Span | None, others: Sequence[Span] = ()) -> str:
    """Lower-case words with markers for the entities (BiNet 3.2 A)."""
    marks = sorted([(span, OTHER) for span in others] + ([(topic, TOPIC)] if topic else []))
    parts, at = [], 0
    for span, marker in marks:
        parts += [*_WORD.findall(text[at : span.start].lower()), marker]
        at = span.end
    return " ".join([*parts, *_WORD.findall(text[at:].lower())])
