"""The graph's names and text values in a question. A near miss is a name only if it can be nothing else."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kgstore.graph import Entity
from kgstore.values import Match, Values
from reasoner.reading.atlas import Atlas
from reasoner.reading.english import lexicon
from reasoner.reading.english.aliases import stored_as
from reasoner.reading.english.likeness import cosine
from reasoner.reading.english.tables import (
    CODED_IN,
    FUNCTION_WORDS,
    IDLE,
    LIGHT_VERBS,
    NEGATIONS,
    REQUESTS,
    VALUE_WORDS,
)
from reasoner.reading.question import Question
from reasoner.reading.sorts import Attribute, Sort
from reasoner.reading.spelling import is_other_name, marks, plain_words
from reasoner.reading.tagging.operator_words import OPERATOR_WORDS
from reasoner.reading.tagging.tags import Features, Filter, Named

MAX_WORDS = 12  # of a value that is not in quotation marks
MAX_INEXACT = 4
MIN_TYPO = 5  # letters. A shorter word that is one letter off is as likely another word
MAX_CODES = 12  # distinct values
MAX_CODE = 4  # letters
LOOKED_AT = 8  # near or containing texts
DAYS = ("sat", "sun", "wed")  # short for a weekday, though each is a word too
COUNTRY_CODES = ("uk", "gb", "us")
ORDINARY = FUNCTION_WORDS | REQUESTS | IDLE | LIGHT_VERBS | NEGATIONS | OPERATOR_WORDS


class Value(NamedTuple):
    start: int
    end: int
    sort: Sort
    filter: Filter
    features: Features
    is_exact: bool


def is_typo(typed: str, stored: str) -> bool:
    """One slip in one long word, which is itself no word or name."""
    words, meant = plain_words(typed), plain_words(stored)
    if len(words) != len(meant) or is_other_name(typed, stored):
        return False
    differing = [(a, b) for a, b in zip(words, meant, strict=True) if a != b]
    if len(differing) != 1:
        return False
    word, right = differing[0]
    is_long = len(word) >= MIN_TYPO and word.isalpha() and not set(word) <= set("ivx")
    return is_long and not lexicon.is_spelt_right(word) and OSA.distance(word, right) == 1


def closest(typed: str, matches: Sequence[Match]) -> list[Match]:
    """Those that agree in numbers and symbols, and of them, those that agree in accents if any do."""
    matches = [match for match in matches if marks(match.text) == marks(typed)]
    if signed := [m for m in matches if m.text.endswith("-") == typed.endswith("-")]:  # the grades B and B-
        matches = signed
    letters = re.sub(r"\W", "", unicodedata.normalize("NFC", typed.casefold()))
    return [match for match in matches if re.sub(r"\W", "", match.text.casefold()) == letters] or matches


class Names:
    def __init__(
        self,
        atlas: Atlas,
        values: Values,
        synonyms: Mapping[str, Sequence[str]],
        sorts_of: Callable[[str, Sequence[Entity]], list[Sort]],
    ) -> None:
        """`synonyms` gives the stored texts that a phrase stands for."""
        self._atlas, self._values, self._synonyms, self._sorts_of = atlas, values, synonyms, sorts_of
        self._codes = [
            (attribute, value)
            for attribute in atlas.attributes
            if attribute.field.type == "text" and attribute.field.distinct <= MAX_CODES and not attribute.flag
            for value in attribute.field.examples
            if isinstance(value, str) and value.isalpha() and (len(value) <= MAX_CODE or value.isupper())
            if value.isupper()
            or len(value) == 1
            or value.lower() in DAYS
            or not lexicon.is_common(value.lower())
        ]

    def find(self, question: Question, is_term: Callable[[int], bool]) -> list[Value]:
        """`is_term` says whether the word at a position is one of the schema's."""
        spans = {span: question.typed(*span) for span in _spans(question)}
        spans |= {(quote.start, quote.end): quote.text for quote in question.quotes.values()}
        forms = {
            (start, end): []
            if end == start + 1
            and is_term(start)
            and not question.is_marked(start)
            and lexicon.verbness(question[start]) > 0.5
            else list(self._other_forms(question, start, end, end > start + 1 and is_term(end - 1)))
            for start, end in spans
        }
        found = self._values.find({*spans.values(), *(text for form in forms.values() for text, _ in form)})
        values: list[Value] = []
        for span, typed in spans.items():
            if matches := closest(typed, found.get(typed, ())):
                values += self._values_of(question, span, matches, None)
            for text, how in forms[span]:
                others = [match for match in closest(text, found.get(text, ())) if match not in matches]
                values += self._values_of(question, span, others, how)
        covered = {i for value in values for i in range(value.start, value.end)}
        for (start, end), typed in spans.items():
            odd = [
                i for i in range(start, end) if i not in covered and question.is_content(i) and not is_term(i)
            ]
            if odd and (end - start <= MAX_INEXACT or start in question.quotes):
                values += self._inexact(question, (start, end), typed, odd)
        uncovered = [i for i in range(question.size) if question.content[i] and i not in covered]
        return values + [
            v for i in uncovered if question[i] not in ORDINARY for v in self._coded(question, i)
        ]

    def _other_forms(
        self, question: Question, start: int, end: int, ends_in_term: bool
    ) -> Iterator[tuple[str, str]]:
        if end - start > MAX_INEXACT:
            return
        *first, last = words = question.words[start:end]
        for text in self._synonyms.get(" ".join([*first, lexicon.singular(last)]), ()):
            yield text, "synonym"
        if not first and (value := VALUE_WORDS.get(lexicon.singular(last))):
            yield value, "synonym"
        for phrase in {" ".join(words), " ".join([*first, lexicon.singular(last)])} - ORDINARY:
            yield from ((text, "alias") for text in stored_as().get(phrase, ()))
        if "and" in words[1:-1] or "&" in words[1:-1]:
            yield " ".join({"and": "&", "&": "and"}.get(word, word) for word in words), "synonym"
        if all(word in ORDINARY for word in words) and not (
            words == ["us"] and question[start - 1] not in REQUESTS
        ):
            return
        stem = " ".join(first)
        for form in sorted({lexicon.singular(last), last + "s", last.removesuffix("y") + "ies"} - {last}):
            if last.isalpha() and len(last) > 2:
                yield f"{stem} {form}", "inflected"
        entry = lexicon.entry("_".join(word for word in words if word != "."))
        for place in entry.places if entry else ():
            if not (ends_in_term and place == stem):  # the Red River is no lake called Red
                yield place, "place"
        if not first and question.is_content(start):
            for form in sorted(lexicon.relatives(last)):
                yield form, "derived"
        if question[start - 1] != "the" and question.is_marked(start):
            yield f"the {question.typed(start, end)}", "article"

    def _inexact(
        self, question: Question, span: tuple[int, int], typed: str, odd: list[int]
    ) -> Iterator[Value]:
        start, end = span
        if (question[start] in FUNCTION_WORDS and start not in question.quotes) or question[
            end - 1
        ] in FUNCTION_WORDS:
            return
        is_strange = any(not lexicon.is_word(question[i]) for i in odd)
        if is_strange and (
            near := [m for m in self._values.near(typed, LOOKED_AT) if is_typo(typed, m.text)]
        ):
            if len({tuple(plain_words(match.text)) for match in near}) == 1:
                yield from self._values_of(question, span, near, "typo")
            return
        if any(question[i] not in ORDINARY for i in odd):
            holders = defaultdict(list)
            for match in self._values.containing(typed, LOOKED_AT):
                if set(marks(typed)) <= set(marks(match.text)):
                    holders[match.owner, match.key].append(match)
            is_name = is_strange or all(question.is_marked(i) for i in odd)
            for matches in holders.values():
                is_most = len(matches[0].text.split()) <= end - start + 3
                if len({match.text for match in matches}) == 1 and is_most:
                    yield from self._values_of(question, span, matches, "part" if is_name else "common_part")
                elif is_name:
                    yield from self._containing(span, typed, matches[0])

    def _containing(self, span: tuple[int, int], typed: str, match: Match) -> Iterator[Value]:
        """ "London airports": every text that has the word. A person's name is never taken so."""
        for sort in self._sorts(match):
            attribute = sort.attributes.get(match.key or "")
            is_name = attribute in sort.naming
            if attribute and not (is_name and sort.humanity > 0.5):
                features = ((f"value:contained:{is_name}", 1.0),)
                yield Value(*span, sort, Filter(attribute, "contains", typed), features, False)

    def _coded(self, question: Question, i: int) -> Iterator[Value]:
        """A word for a code that is short for it: "female" for "F", "cancelled" for "CNCL"."""
        word = VALUE_WORDS.get(lexicon.singular(question[i]), question[i])
        for attribute, code in self._codes:
            if len(word) <= len(code) or not re.match(".*".join(code.lower()), word):
                continue
            fit = max((cosine(word, named) for named in attribute.words), default=0.0)
            names = {name for short in attribute.words for name in (short, *lexicon.expansions(short))}
            fit = 1.0 if CODED_IN.get(word, frozenset()) & names else fit
            if (len(code) > 2 and (code.isupper() or word.startswith(code.lower()))) or fit > 0.4:
                features = (("value:code", 1.0), ("code_unfit", max(0.0, 0.6 - fit) / len(code)))
                yield Value(i, i + 1, attribute.sort, Filter(attribute, "=", (code,)), features, False)

    def _values_of(
        self, question: Question, span: tuple[int, int], matches: Sequence[Match], how: str | None
    ) -> Iterator[Value]:
        start, end = span
        places: dict[tuple[Sort, Attribute | None], list[Match]] = defaultdict(list)
        named = {(match.owner, match.text) for match in matches if match.entities}
        for match in matches:
            for sort in (
                self._sorts(match)
                if match.entities or (match.owner, match.text) not in named or len(self._sorts(match)) == 1
                else ()
            ):
                if match.key is None or match.key in sort.attributes:
                    places[sort, sort.attributes.get(match.key or "")].append(match)
        is_marked = any(question.is_marked(i) for i in range(start, end))
        common = ORDINARY if end - start == 1 else FUNCTION_WORDS | OPERATOR_WORDS
        is_ordinary = not is_marked and all(word in common for word in question.words[start:end])
        if (
            question.words[start:end] in (["for"], ["against"])
            and lexicon.verbness(question[start - 1]) > 0.5
        ):
            is_ordinary = False  # "voted against", where that is a value
        if (
            is_ordinary
            and how != "place"
            and all(word in FUNCTION_WORDS for word in question.words[start:end])
        ):
            return
        for (sort, attribute), held in places.items():
            texts = tuple(sorted({match.text for match in held}))
            is_code = how == "alias" and len(texts[0]) == 2 and texts[0].lower() not in COUNTRY_CODES
            if is_code and not (attribute and "state" in attribute.words):
                continue  # `CA` is California only among states
            entities = tuple({e.id: e for match in held for e in match.entities}.values())
            count = max(len(entities), *(match.count for match in held))
            features = [(f"value:{how}", 1.0)] if how else []
            if is_ordinary and not how:
                features.append(("value_is_ordinary_word", 1))
            if question.capitals and not is_marked and start and all(text[0].isupper() for text in texts):
                features.append(("value_lost_capital", 1))
            if (
                (question.capitals or question.quoted)
                and not is_marked
                and entities
                and all(map(lexicon.is_common, question.words[start:end]))
            ):
                features.append(("name_is_common_word", 1))
            if question.typed(start, end) not in texts and is_marked and not how:
                features.append(("value_other_case", 1))
            if attribute and attribute is sort.display and attribute.is_unique and not entities:
                found = Filter(attribute, "named", Named(question.typed(start, end), texts, (), 1))
            elif entities and (attribute is None or attribute.field.distinct > 0.6 * attribute.field.count):
                found = Filter(attribute, "named", Named(question.typed(start, end), texts, entities, count))
                features += [
                    ("name_shared", min(count - 1, 2) / 2),
                    ("name_of_few", 1 / max(1, len(sort.steps))),
                ]
            else:
                found = Filter(attribute, "=", texts)
                features.append(("value_rare", 1 / max(count, 1)))
            yield Value(
                start, end, sort, found, tuple(features), how in (None, "synonym") and not is_ordinary
            )

    def _sorts(self, match: Match) -> list[Sort]:
        if match.on_edge:
            return [sort for sort in self._atlas.sorts if sort.link and sort.link.name == match.owner]
        return self._sorts_of(match.owner, match.entities)


def _spans(question: Question) -> Iterator[tuple[int, int]]:
    for start in range(question.size):
        for end in range(start + 1, min(question.size, start + MAX_WORDS) + 1):
            if question[end - 1] in ("?", ";") and start not in question.quoted:
                break
            if question[start][0].isalnum() and question[end - 1][0].isalnum():
                yield start, end
