"""The names that a schema gives to things, and how like them a word is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from reasoner.reading.atlas import Atlas
from reasoner.reading.english import lexicon
from reasoner.reading.english.aliases import Part, usage
from reasoner.reading.english.likeness import SURE, UNLIKE, Likeness, likeness
from reasoner.reading.english.tables import (
    ABBREVIATIONS,
    GENERIC,
    PAID_BY,
    SCALES,
)
from reasoner.reading.question import Question
from reasoner.reading.sorts import YEARS, Attribute, Link, Sort, content
from reasoner.reading.tagging.glossary import Target, Term, link_terms, sort_terms

ALIAS, PER_RANK = 0.82, 0.01  # the likeness of a word's first alias, and the loss for each later one
PARTS: dict[type, tuple[Part, ...]] = {
    Sort: ("things",),
    str: ("things",),
    tuple: ("properties", "things"),
    Link: ("relations", "things"),
}
ROLE = 0.7  # the likeness from which a noun stands for one end of a relation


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
        return bool(lexicon.base(noun, "n")) and any(self.echo(noun, link) > ROLE for link in loops)

    def having(self, word: str) -> Sequence[Term]:
        return self._index.get(word, ())

    def is_alias(self, said: str, named: str, target: Target) -> bool:
        """An alias holds for one kind of target: a thing, a property or a relation."""
        return any((lemma, named, type(target)) in self._aliased for lemma in lexicon.lemmas(said))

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
                if adjective == "new" and not {"born", "birth"}.isdisjoint(attribute.words):
                    continue  # nor is the newest the last to be born
                fit = 0.85 if word == "@" else self._says(word, attribute)
                fit *= (1 if fit > SURE else 0.6) * (1 - 0.04 * min(rank, 3 if attribute.is_time else 6))
                options.append((fit, sign if word == measure else -sign))
            if "speed" in measures and _is_a_throughput(attribute.words):
                options = [(0.9, sign)]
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


def is_rate_of_pay(words: Sequence[str]) -> bool:
    """A day rate is a price, and an error rate is none."""
    return len(words) == 1 or not PAID_BY.isdisjoint(words)


def _is_a_throughput(words: Sequence[str]) -> bool:
    """`sheets_per_hr` is a speed, and no number of hours."""
    *counted, unit = (ABBREVIATIONS.get(word, word) for word in words or ("",))
    is_counted = counted[1:] == ["per"] and lexicon.is_plural(counted[0])
    return is_counted and lexicon.singular(unit) in ("second", "minute", "hour", "day")


def _part_of(attribute: Attribute, function: str) -> Attribute:
    """The year or the month of a date, or the length of a text."""
    least, most = (YEARS[0] + 1, YEARS[1] - 1) if function == "year" else (0, 100)
    field = attribute.field.model_copy(
        update={"type": "number", "least": least, "most": most, "distinct": 3, "is_list": False}
    )
    return Attribute(
        attribute.sort, f"{function} of {attribute.key}", field, attribute.words, (function, attribute)
    )
