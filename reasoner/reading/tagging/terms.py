"""The names that a schema gives to things, and where a question says them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from reasoner.reading.atlas import Atlas
from reasoner.reading.english import lexicon
from reasoner.reading.english.aliases import Part, usage
from reasoner.reading.english.likeness import SURE, UNLIKE, Likeness, are_opposites, likeness
from reasoner.reading.english.tables import (
    DETERMINERS,
    GENERIC,
    IDENTIFIERS,
    INVARIANT,
    LIGHT,
    PAID_BY,
    SCALES,
    TECHNICAL,
)
from reasoner.reading.question import Question
from reasoner.reading.sorts import NAME_PARTS, YEARS, Attribute, Link, Sort, content
from reasoner.reading.tagging.glossary import PERIOD_ENDS, Target, Term, link_terms, sort_terms
from reasoner.reading.tagging.operator_words import AGGREGATES
from reasoner.reading.tagging.tags import Features

FLOOR = 0.42  # a weaker likeness is not worth a tag
IN_PHRASE = 0.6  # each word of a phrase must be this like a word of the term
ALIAS, PER_RANK = 0.82, 0.01  # the likeness of a word's first alias, and the loss for each later one
PARTS: dict[type, tuple[Part, ...]] = {
    Sort: ("things",),
    str: ("things",),
    tuple: ("properties", "things"),
    Link: ("relations", "things"),
}
ROLE = 0.7  # the likeness from which a noun stands for one end of a relation
MAX_SPAN = 6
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


class Terms:
    def __init__(self, atlas: Atlas, synonyms: Mapping[Target, Sequence[str]]) -> None:
        self.atlas = atlas
        terms = [term for sort in atlas.sorts for term in sort_terms(sort)]
        terms += [Term(name, content(lexicon.split_name(name))) for name in atlas.sublabels]
        terms += [term for link in atlas.links for term in link_terms(link)]
        for target, phrases in synonyms.items():
            terms += [Term(target, content(tuple(Question(phrase).words))) for phrase in phrases]
        self.words: dict[Target, set[str]] = defaultdict(set)
        self._index: dict[str, list[Term]] = defaultdict(list)
        for term in dict.fromkeys(term for term in terms if term.own):
            self.words[term.target].update(
                term.own if term.alias not in ("amount", "repeated_name") else (), term.optional
            )
            for word in {*term.own, *term.optional}:
                self._index[word].append(term)
        self._aliases: dict[str, dict[str, Likeness]] = defaultdict(dict)
        self._aliased: set[tuple[str, str, type]] = set()  # a word, the schema's, and what that is a word of
        self._verbs: dict[Target, set[str]] = defaultdict(set)
        for term in terms:
            self._add_usages(term)
        self.likes = lru_cache(maxsize=20_000)(self._likes)
        self.measures = lru_cache(maxsize=None)(self._measures)
        self.part_of = lru_cache(maxsize=None)(_part_of)

    def _likes(self, word: str) -> dict[str, Likeness]:
        """The schema's words that a question's word is at all like."""
        likes = {named: like for named in self._index if (like := likeness(word, named)).score > 0.1}
        for lemma in lexicon.lemmas(word):
            for named, like in self._aliases.get(lemma, {}).items():
                likes[named] = max(like, likes.get(named, UNLIKE))
        return likes

    def _add_usages(self, term: Term) -> None:
        for named in term.own:
            forms = {*lexicon.lemmas(named), *lexicon.expansions(named)[:1]}
            usages = (usage(part, form) for part in PARTS[type(term.target)] for form in sorted(forms))
            for aliases, verbs in usages:
                self._verbs[term.target].update(verbs)
                for rank, alias in enumerate(aliases):
                    like = Likeness(ALIAS - PER_RANK * rank, "alias")
                    self._aliases[alias][named] = max(like, self._aliases[alias].get(named, UNLIKE))
                    self._aliased.add((alias, named, type(term.target)))

    def goes_with(self, verb: str, target: Target) -> bool:
        """The verb says no more than the target's name does, as "lodge" beside an appeal."""
        return lexicon.base(verb, "v") in self._verbs.get(target, ())

    def has(self, phrase: str) -> bool:
        """One of its words is a label or a relation, or they all name a property."""
        words = {lexicon.singular(word) for word in content(tuple(phrase.split())) if word != "count"}
        terms = (term for word in words for term in self._index.get(word, ()))
        return any(
            not isinstance(term.target, tuple)
            or words == {*term.own}
            or phrase in " ".join(term.target[0].words)
            for term in terms
        )

    def is_role(self, noun: str) -> bool:
        """It names one end of a relation between things of one sort, as "manager" does."""
        loops = (link for link in self.atlas.links if link.head is link.tail)
        return lexicon.verbness(noun) < 0.5 and any(self.echo(noun, link) > ROLE for link in loops)

    def has_word(self, word: str | None) -> bool:
        return word in self._index

    def echo(self, word: str, target: Target) -> float:
        likes = self.likes(word)
        return max((likes[w].score for w in self.words.get(target, ()) if w in likes), default=0.0)

    def _measures(self, adjective: str) -> dict[Attribute, tuple[float, int]]:
        """How well each attribute is what an adjective grades, and 1 if more of it is more of that."""
        sign, measures = SCALES[adjective]
        fits: dict[Attribute, tuple[float, int]] = {}
        for attribute in self.atlas.attributes:
            if not attribute.is_ordered or attribute.is_id:
                continue
            like = self.echo(adjective, (attribute,))
            options = [(0.7 * like if like > SURE else 0.5 * like, sign)]
            for rank, measure in enumerate(measures):
                word = measure.lstrip("-")
                if attribute.is_time != word.startswith("@"):
                    continue
                if word == "@" and adjective in ("young", "old") and attribute.sort.humanity > 0.9:
                    continue  # the youngest is not the last to be hired
                fit = 0.85 if word == "@" else self._says(word, attribute)
                fit *= (1 if fit > SURE else 0.6) * (1 - 0.04 * min(rank, 3 if attribute.is_time else 6))
                options.append((fit, sign if word == measure else -sign))
            fits[attribute] = max(options)
        for sort in self.atlas.sorts:
            own = sorted((a for a in sort.attributes.values() if a in fits), key=fits.__getitem__)
            best = fits[own[-1]][0] if own else 0
            for attribute in own:
                fit, direction = fits[attribute]
                if best > 0.65:
                    fits[attribute] = (max(fit, 0.95) if fit == best else fit - 0.15, direction)
                elif len(own) == 1 and adjective in GENERIC and attribute.is_quantity:
                    fits[attribute] = (0.7, direction)
        return fits

    def _says(self, measure: str, attribute: Attribute) -> float:
        """A pager is no measure of pages, nor a rating a rate, though a birthday is of birth."""
        if measure == "rate" and not is_rate_of_pay(attribute.words):
            return 0.0
        likes = self.likes(measure.lstrip("@"))
        words = (w for w in self.words.get((attribute,), ()) if w == measure or not w.endswith("ing"))
        found = (likes[word] for word in words if word in likes)
        return max((like.score for like in found if like.tie != "derived" or attribute.is_time), default=0.0)

    def mentions(self, question: Question, start: int, heard: Mapping[str, float]) -> Iterator[Mention]:
        likes = self.likes(question[start])
        terms = {
            term: None for word, like in likes.items() if like.score >= FLOOR for term in self._index[word]
        }
        for short in (question[start][0] + letter for letter in ("", *question[start][1:])):
            terms |= dict.fromkeys(self._index.get(short, ()))
        for end, positions in _spans(question, start):
            words = [question[i] for i in positions]
            for joined in _joined(question, start, end, words):
                for term in self._index.get(joined, ()):
                    if joined in term.own:
                        yield self._mention(start, end, term, {joined: Likeness(1.0, "joined")}, heard)
            for term in terms:
                said = self._align(question, positions, term)
                if said and not _is_otherwise_meant(question, start, end, term, said):
                    mention = self._mention(start, end, term, said, heard)
                    yield mention._replace(features=mention.features + _particles(question, mention))

    def _align(self, question: Question, positions: list[int], term: Term) -> dict[str, Likeness] | None:
        """Each of the words must say a different word of the term."""
        said: dict[str, Likeness] = {}
        if isinstance(term.target, Sort) and question[positions[0] + 1] in DETERMINERS and len(positions) > 1:
            return None  # "requested the change" is no `ChangeRequest`
        for i in positions:
            likes, free = self.likes(question[i]), [w for w in term.own + term.optional if w not in said]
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
            if like.tie == "alias" and not any(
                (lemma, word, type(term.target)) in self._aliased for lemma in lexicon.lemmas(question[i])
            ):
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
        self, start: int, end: int, term: Term, said: dict[str, Likeness], heard: Mapping[str, float]
    ) -> Mention:
        weights = {
            w: 0.3 if w in LIGHT or len(w) < 3 else 1.2 if w == term.own[-1] else 0.8 for w in term.own
        }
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
            features.append(
                (
                    f"unsaid_{part}:{what}",
                    1,
                )
            )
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


def is_rate_of_pay(words: Sequence[str]) -> bool:
    """A day rate is a price, and an error rate is none."""
    return len(words) == 1 or not PAID_BY.isdisjoint(words)


def _initial(word: str, names: list[str]) -> str | None:
    """The one or two letters that stand for a word, as in `f_name` and `cr_score`."""
    short = (
        n for n in names if len(n) < 3 and n[0] == word[0] and n[1:] in word[1:] and n not in ("id", "of")
    )
    return next(short, None)


def _part_of(attribute: Attribute, function: str) -> Attribute:
    """The year or the month of a date, or the length of a text."""
    least, most = (YEARS[0] + 1, YEARS[1] - 1) if function == "year" else (0, 100)
    field = attribute.field.model_copy(
        update={"type": "number", "least": least, "most": most, "distinct": 3, "is_list": False}
    )
    return Attribute(
        attribute.sort, f"{function} of {attribute.key}", field, attribute.words, (function, attribute)
    )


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


def _is_otherwise_meant(
    question: Question, start: int, end: int, term: Term, said: dict[str, Likeness]
) -> bool:
    words, after = question.words[start:end], question[end]
    joiners = {"and", "or"}.intersection(words)
    if joiners and not (isinstance(term.target, tuple) and joiners & {*term.target[0].words}):
        return not (
            isinstance(term.target, Sort) and {"And", "Or"} & {*re.findall("[A-Z][a-z]*", term.target.name)}
        )
    if len(words) == 1 and any(words[0] in part for part in NAME_PARTS) and "name" in term.own:
        return "name" not in said and (question.is_content(end) or "name" not in question.text.lower())
    if question[start - 1] in ("most", "least") and words[0] in SCALES and words[0] not in said:
        return not isinstance(term.target, tuple) or _contradicts(question, start, end, term, said)
    if words == ["times"] and question[start - 1] == "many" and "times" not in term.own:
        return True
    if said.keys() == {"unit"} and {"price", "cost", "rate"} & {*term.own}:
        return True
    if (
        said.keys() == {"units"}
        and len(term.own) > 1
        and any(w == "sold" or w.endswith("ed") for w in question.words)
    ):
        return True  # "units sold" are not those in stock
    if "rate" in said and said["rate"].tie == "listed" and not is_rate_of_pay(term.own):
        return True
    if term.is_glued and any(like.tie not in ("same", "misspelt") for like in said.values()):
        return True
    if term.alias == "unit" and question[start - 1] in ("a", "an", "per", "each"):
        return True
    if words == ["total"] and question[start - 1] == "in" and not question.is_content(end):
        return True
    if words == ["number"] and after == "of" and question[end + 1] in ("them", "these", "those"):
        return True
    return _is_count(question, start, end, term) or _contradicts(question, start, end, term, said)


def _is_count(question: Question, start: int, end: int, term: Term) -> bool:
    """ "the number of flights" is no flight's number."""
    target = term.target
    is_amount = (
        target[0].is_quantity and end > start + 1
        if isinstance(target, tuple)
        else not isinstance(target, Link)
    )
    is_plural = any(
        lexicon.is_plural(word) or word in INVARIANT for word in question.words[start + 2 : start + 5]
    )
    is_bare = question[start + 2] not in DETERMINERS and (is_plural or term.alias == "number")
    return question.says(start, "number of") and is_bare and not is_amount


def _particles(question: Question, mention: Mention) -> Features:
    """Only a small word tells `valid_from` from `valid_to`."""
    words = mention.term.target[0].words if isinstance(mention.term.target, tuple) else ()
    said = PERIOD_ENDS.keys() & question.words[mention.start : mention.end + 1]
    own = PERIOD_ENDS.keys() & words
    return ((f"particle:{said == own}", 1),) if said and own else ()


def _contradicts(question: Question, start: int, end: int, term: Term, said: dict[str, Likeness]) -> bool:
    """The "name" in "first name" is no mention of `last_name`."""
    beside = [question[i] for i in (start - 1, end) if question.is_content(i)]
    return any(are_opposites(near, word) for word in term.own if word not in said for near in beside)
