"""Where a question says a term of the schema, word by word, and how nearly."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE, UNLIKE, Likeness
from reasoner.reading.english.tables import (
    DETERMINERS,
    IDENTIFIERS,
    LIGHT,
    TECHNICAL,
)
from reasoner.reading.question import Question
from reasoner.reading.sorts import Link, Sort
from reasoner.reading.tagging.glossary import PERIOD_ENDS, Term
from reasoner.reading.tagging.homonyms import is_otherwise_meant
from reasoner.reading.tagging.operator_words import AGGREGATES
from reasoner.reading.tagging.tags import Features
from reasoner.reading.tagging.terms import Terms

FLOOR = 0.42  # a weaker likeness is not worth a tag
IN_PHRASE = 0.6  # each word of a phrase must be this like a word of the term
MAX_SPAN = 6
PARTICLES = ({*PERIOD_ENDS}, {"in", "out"})
INNER = frozenset(
    {"of", "the", "-", "per", "in", "on", "to", "for", "by", "a", "at", "from", "/", "is", "was"}
)


class Mention(NamedTuple):
    start: int
    end: int
    term: Term
    doubt: float  # the words' unlikeness, summed
    missing: float  # the share of the term that is not said
    ties: tuple[str, ...]
    features: Features

    @property
    def is_sure(self) -> bool:
        return self.doubt <= 1 - SURE and self.missing < 0.35


def mentions(terms: Terms, question: Question, start: int, heard: Mapping[str, float]) -> Iterator[Mention]:
    likes = terms.likes(question[start])
    near = {term: None for word, like in likes.items() if like.score >= FLOOR for term in terms.having(word)}
    for short in (question[start][0] + letter for letter in ("", *question[start][1:])):
        near |= dict.fromkeys(terms.having(short))
    for end, positions in _spans(question, start):
        words = [question[i] for i in positions]
        for joined in _joined(question, start, end, words):
            for term in terms.having(joined):
                if joined in term.own:
                    yield _mention(start, end, term, {joined: Likeness(1.0, "joined")}, heard)
        for term in near:
            said = _align(terms, question, positions, term)
            if said and not is_otherwise_meant(question, start, end, term, said):
                mention = _mention(start, end, term, said, heard)
                yield mention._replace(features=mention.features + _particles(question, mention))


def _align(terms: Terms, question: Question, positions: list[int], term: Term) -> dict[str, Likeness] | None:
    """Each of the words must say a different word of the term."""
    said: dict[str, Likeness] = {}
    if isinstance(term.target, Sort) and question[positions[0] + 1] in DETERMINERS and len(positions) > 1:
        return None  # "requested the change" is no `ChangeRequest`
    for i in positions:
        likes, free = terms.likes(question[i]), [w for w in term.own + term.optional if w not in said]
        word = max(free, key=lambda w: likes.get(w, UNLIKE).score, default="")
        like = likes.get(word, UNLIKE)
        is_operator = question[i] in AGGREGATES or lexicon.graded(question[i])
        if (
            like.score < SURE
            and len(positions) > 1
            and not is_operator
            and (short := _initial(question[i], free))
        ):
            word, like = short, Likeness(0.9, "shortened")
            if i == positions[-1] and len(short) == 1:
                return None
        if like.score < (FLOOR if len(positions) == 1 else IN_PHRASE if word in term.own else SURE):
            return None
        if len(positions) > 1 and like.score < SURE and any(other.score == 1 for other in likes.values()):
            return None  # the word has a meaning of its own here
        if question[i] in ("count", "total") and like.tie not in ("same", "listed"):
            return None
        if like.tie == "alias" and not terms.is_alias(question[i], word, term.target):
            return None
        if like.tie == "converse" and not isinstance(term.target, Link):
            return None
        is_plural = lexicon.is_plural(question[i]) or question[i] == f"{word}s"
        if word not in term.own and i != positions[-1] and is_plural:
            return None  # in "people born", the people are a thing of their own
        is_subject = i != positions[-1] and lexicon.is_plural(question[i]) and not lexicon.is_plural(word)
        if is_subject and isinstance(term.target, Sort) and lexicon.verbness(question[i + 1]) > 0.5:
            return None  # "students enrolled" are no `StudentEnrolments`
        if word not in term.own and i != positions[0] and not question.is_content(i - 1):
            return None  # in "name of the customer", the customer is a thing of its own
        said[word] = like
    return said if any(word in said for word in term.own) else None


def _mention(
    start: int, end: int, term: Term, said: dict[str, Likeness], heard: Mapping[str, float]
) -> Mention:
    weights = {w: 0.3 if w in LIGHT or len(w) < 3 else 1.2 if w == term.own[-1] else 0.8 for w in term.own}
    unsaid = [word for word in term.own if word not in said]
    missing = sum(weights[w] * (0.4 if heard.get(w, 0) > SURE else 1) for w in unsaid) / len(term.own)
    doubt = sum(1 - like.score for like in said.values())
    ties = tuple(like.tie for like in said.values() if like.tie != "same")
    features = [("doubt", doubt), ("missing", missing), *((f"tie:{tie}", 1.0) for tie in ties)]
    if term.alias:
        features.append((f"alias:{term.alias}", 1))
    head = next((word for word in reversed(term.own) if word not in LIGHT), term.own[-1])
    if unsaid and not isinstance(term.target, Link):
        what = "thing" if isinstance(term.target, Sort) else "attribute"
        features.append(("unsaid_id", not IDENTIFIERS.isdisjoint(unsaid)))
        part = "head" if head in unsaid else "light" if LIGHT.issuperset(unsaid) else "modifier"
        features.append((f"unsaid_{part}:{what}", 1))
    if unsaid and all(word in LIGHT for word in said if word in term.own):
        features.append(("only_light_said", 1))
    if isinstance(term.target, tuple) and not term.target[0].sort.link:
        *modifiers, noun = [w for w in term.target[0].sort.words if w not in TECHNICAL] or [""]
        is_other = any(w in said and w not in term.target[0].words for w in modifiers)
        is_said = not {"id", "number", "code"}.isdisjoint(said)
        features.append(("reference_as_attribute", term.target[0].is_reference and not is_said))
        is_measure = term.target[0].is_quantity and head in unsaid
        is_thing = any({"place", "person"} & {*lexicon.categories(word)[:1]} for word in said)
        features.append(("thing_for_its_measure", is_measure and is_thing))  # a city is no `city_area`
        features.append(("bare_number_as_id", term.alias == "number" and len(said) == 1))
        features.append(("owner_half_said", is_other and noun not in said))  # "customer id" of an order
    return Mention(start, end, term, doubt, missing, ties, tuple(f for f in features if f[1]))


def _initial(word: str, names: list[str]) -> str | None:
    """The one or two letters that stand for a word, as in `f_name` and `cr_score`."""
    short = (
        n for n in names if len(n) < 3 and n[0] == word[0] and n[1:] in word[1:] and n not in ("id", "of")
    )
    return next(short, None)


def _spans(question: Question, start: int) -> Iterator[tuple[int, list[int]]]:
    """Each end of a phrase, and its content words. In "first and last name", "first" borrows "name"."""
    positions: list[int] = []
    for i in range(start, min(question.size, start + MAX_SPAN)):
        if question.is_content(i) or question[i].isdigit():
            positions = [*positions, i]
            yield i + 1, positions
        elif question[i] not in INNER and question[i] not in ("and", "or"):
            break
    if question[start - 1] == "and" and question[start - 3] == "of" and question.is_content(start - 4):
        yield start + 1, [start - 4, start]  # "dates of arrival and departure"
    if question[start + 1] in ("and", "or", ","):
        for head in range(start + 3, min(question.size, start + 8)):
            if (
                question.is_content(head)
                and question.is_content(head - 1)
                and question[head - 2] in ("and", "or")
            ):
                yield start + 1, [start, head]


def _joined(question: Question, start: int, end: int, words: list[str]) -> Iterator[str]:
    """The one word that a schema may have for several: "postcode", or the initials "dob"."""
    if end - start > 1 and len(words) > 1 and {"and", "or"}.isdisjoint(question.words[start:end]):
        yield from {"".join(words), lexicon.singular("".join(words))}
        for initials in {"".join(w[0] for w in words), "".join(w[0] for w in question.words[start:end])}:
            if len(initials) > 2 and not lexicon.is_common(initials):
                yield initials


def _particles(question: Question, mention: Mention) -> Features:
    """Only a small word tells `valid_from` from `valid_to`, or `check_in` from `check_out`."""
    words = mention.term.target[0].words if isinstance(mention.term.target, tuple) else ()
    near = question.words[mention.start : mention.end + 1]
    pairs = (({*near} & pair, {*words} & pair) for pair in PARTICLES)
    return tuple((f"particle:{said == own}", 1) for said, own in pairs if said and own)
