"""What of a graph is heard in a question: its values, and the words of its schema."""

from collections.abc import Callable

from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import (
    ALSO_ASKED,
    BE,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    HAVE,
    LIMITS,
    NEGATIONS,
    POSSESSIVES,
    PREPOSITIONS,
    REQUESTS,
    UNITS,
    VALUE_WORDS,
)
from reasoner.reading.question import SENTENCE_ENDS, SYMBOLS, Question
from reasoner.reading.sorts import Link, Sort, content
from reasoner.reading.tagging.alignment import Mention, mentions
from reasoner.reading.tagging.asides import aside
from reasoner.reading.tagging.literals import month, number
from reasoner.reading.tagging.names import Names, Value
from reasoner.reading.tagging.operator_words import OPERATOR_WORDS
from reasoner.reading.tagging.operators import is_just
from reasoner.reading.tagging.terms import Terms

MENTIONS_KEPT = 28  # at one position
WORSE_BY = 0.55  # than the best mention of the same span: not worth a tag
BEFORE_REQUEST = SENTENCE_ENDS | {"", ",", "and", "also", "please", "you", "i", "to", "then", "would", "me"}
# Before a number these are more than prepositions.
BOUNDS = ("over", "under", "within", "about", "around", "=", "out")


class Hearing:
    def __init__(self, question: Question, terms: Terms, names: Names, given: list[Value]) -> None:
        """`given` holds the entities that the asker settled. Nothing else is looked for in their words."""
        self.question, self.terms = question, terms
        self.settled = {i for value in given for i in range(value.start, value.end)}
        self.free = [self._is_free(i) and i not in self.settled for i in range(question.size)]
        open_ = [
            i
            for i in range(question.size)
            if question.content[i] and not self.free[i] and i not in self.settled
        ]
        self.loudness: dict[str, float] = {}  # of each word of the schema
        for i in open_:
            for word, like in terms.likes(question[i]).items():
                self.loudness[word] = max(self.loudness.get(word, 0), like.score)
        found = names.find(question, lambda i: self.best_likeness(i) > SURE)
        self.values = given + [
            self._doubted(v) for v in found if self.settled.isdisjoint(range(v.start, v.end))
        ]
        self.hinted = {i for value in self.values for i in range(value.start, value.end)}
        self.valued = {i for value in self.values if value.is_exact for i in range(value.start, value.end)}
        for i in self.valued:
            is_alone = any(value.is_exact and (value.start, value.end) == (i, i + 1) for value in self.values)
            self.free[i] = self.free[i] and not (
                question.is_marked(i) or (is_alone and question[i] in PREPOSITIONS)
            )
        self.aside = [
            i
            for i in aside(question, self._is_label)
            if question.content[i] and lexicon.is_word(question[i])
            if not (question.is_marked(i) or i in self.valued or i in self.settled)
        ]
        for i in self.aside:
            self.free[i] = True
        self.heard_sorts = {value.sort for value in self.values if value.is_exact}
        self.mentions = [mention for i in open_ if i not in self.aside for mention in self._mentions(i)]
        self.heard_links: dict[Link, float] = {}
        for mention in self.mentions:
            target = mention.term.target
            if isinstance(target, Sort) and mention.doubt < 0.3 and mention.missing < 0.5:
                self.heard_sorts.add(target)
            elif isinstance(target, Link):
                clarity = 1 - mention.doubt - mention.missing / 2
                self.heard_links[target] = max(self.heard_links.get(target, 0), clarity)
        sure = (m.term.target for m in self.mentions if m.is_sure)
        self.spoken_of = self.heard_sorts | {target[0].sort for target in sure if isinstance(target, tuple)}

    def _is_label(self, i: int) -> bool:
        sorts = (sort for sort in self.terms.atlas.sorts if not sort.link)
        return any(self.terms.echo(self.question[i], sort) == 1 for sort in sorts)

    def _doubted(self, value: Value) -> Value:
        is_word = value.end == value.start + 1 and not self.question.is_marked(value.start)
        is_term = is_word and self.best_likeness(value.start) > SURE
        return value._replace(features=(*value.features, ("value_is_term", 1))) if is_term else value

    def best_likeness(self, i: int) -> float:
        return max((like.score for like in self.terms.likes(self.question[i]).values()), default=0.0)

    def _is_free(self, i: int) -> bool:
        """It shapes the sentence, and needs no meaning on the graph."""
        question, word = self.question, self.question[i]
        if (i in question.quoted and word[0].isalnum()) or (word in BOUNDS and self._is_bound(i)):
            return False
        is_object = (
            question[i - 1] in HAVE | {"just", "exactly", "only"} or lexicon.verbness(question[i - 1]) > 0.5
        )
        is_object = is_object and question[i - 2] != "never"
        if word == "one" and is_object and question[i - 1] not in REQUESTS and question.is_content(i + 1):
            return False  # "who made one film"
        is_vague = word in ("around", "toward", "towards") and month(question[i + 1])
        if (
            word in ("per", "currently")
            or is_vague
            or is_just(question, i)
            or question.says(i, "yet to")
            or question.says(i - 1, "close to")
        ):
            return False
        if word in ALSO_ASKED and question[i - 1] in SENTENCE_ENDS:  # "Include their names."
            return question[i + 1] in DETERMINERS
        if word in REQUESTS and question[i - 1] in BEFORE_REQUEST:
            if question[i + 1] in ("and", ",", "of") and self.best_likeness(i) > SURE:  # "name and age of"
                return False
            if question[i + 1] in BE | DO and question[i - 1] in ("and", ","):  # "which city and state is"
                return False
            if word in ("list", "show", "give", "display") and self.best_likeness(i) <= SURE:
                return True
            return question[i - 1] not in ("and", ",") or question[i + 1] in FUNCTION_WORDS - PREPOSITIONS - {
                "and"
            }
        return word in FUNCTION_WORDS or not (word[0].isalnum() or word in SYMBOLS)

    def _is_bound(self, i: int) -> bool:
        """ "under 30", "under the age of 30", "over budget", "out of stock"."""
        question = self.question
        if number(question, i + 1):
            return question[i] != "out"
        noun = question.past(i + 1, POSSESSIVES | {"the", "a", "an", "of"})[-1]
        is_before_noun = question[i] in ("over", "under", "within") or (
            question.says(i, "out of") and noun == i + 2
        )
        if not is_before_noun or lexicon.singular(question[noun]) in UNITS:
            return False
        return question[noun] in LIMITS or any(
            a.is_quantity and self.terms.echo(question[noun], (a,)) == 1 and not self._is_label(noun)
            for a in self.terms.atlas.attributes
        )

    def _rank(self, mention: Mention) -> tuple[float, bool]:
        """Where more labels have a property than are kept, those of the question's own values come first."""
        target = mention.term.target
        return _flaw(mention), not (isinstance(target, tuple) and target[0].sort in self.heard_sorts)

    def _mentions(self, i: int) -> list[Mention]:
        question = self.question
        is_number = question[i] == "no" and question[i + 1] in (".", "of")
        if (question[i] in NEGATIONS and not is_number) or question[i] in ("than", "each"):
            return []
        best: dict[tuple[int, object], Mention] = {}
        for mention in sorted(mentions(self.terms, question, i, self.loudness), key=self._rank):
            span = range(i, mention.end)
            is_operator = any(question[n] in OPERATOR_WORDS or lexicon.graded(question[n]) for n in span)
            if (mention.doubt <= 1 - SURE and not (is_operator and "listed" in mention.ties)) or not (
                is_operator
                or i in self.valued
                or i in question.quoted
                or lexicon.singular(question[i]) in VALUE_WORDS
            ):
                best.setdefault((mention.end, mention.term.target), mention)
        least: dict[int, float] = {}
        kept = []
        outdone = _outdone(list(best.values()), i in self.valued, lexicon.verbness(question[i]) > 0.5)
        spelt = {m.end for m in best.values() if m.is_sure and not m.doubt}
        labels = {m.end for m in best.values() if not _flaw(m) and isinstance(m.term.target, Sort)}
        for mention in [m for m in list(best.values())[:MENTIONS_KEPT] if not outdone(m)]:
            worse = _flaw(mention) - least.setdefault(mention.end, _flaw(mention))
            features = [("worse_than_another", worse)] if worse else []
            if least[mention.end] == 0 and (mention.missing or {*mention.ties} - {"derived", "joined"}):
                if "converse" in mention.ties:
                    continue
                features.append(("another_is_exact", 1))
            elif mention.end in spelt and {*mention.ties} - {"derived", "joined"}:
                features.append(("another_is_spelt_so", 1))
            target = mention.term.target
            if isinstance(target, tuple) and mention.end in labels and (mention.missing or mention.ties):
                features.append(("label_is_exact", 1))
            if isinstance(target, tuple) and mention.term.own == content(target[0].sort.words):
                features.append((f"attribute_is_label:{target[0].is_unique}", 1))
            if mention.doubt and (i in self.valued or (i in self.hinted and mention.doubt > 1 - SURE)):
                features.append(("value_as_term", 1))
            if mention.doubt > 1 - SURE and question.is_marked(i):
                features.append(("marked_word_as_term", 1))
            if worse <= WORSE_BY:
                kept.append(mention._replace(features=(*mention.features, *features)))
        return kept


def _outdone(mentions: list[Mention], is_value: bool, is_verb: bool) -> Callable[[Mention], bool]:
    """Says which of one word's mentions give way to a plainer meaning of it."""
    exact = {(m.end, type(m.term.target)) for m in mentions if not _flaw(m)}
    things = [m for m in mentions if isinstance(m.term.target, Sort) and not m.ties]
    heads = {m.end for m in things if "unsaid_head:thing" not in dict(m.features)}
    plain = {m.end for m in mentions if m.doubt < 0.2 and not m.missing and not m.term.alias}

    def is_outdone(mention: Mention) -> bool:
        kind, ties = type(mention.term.target), {*mention.ties}
        if (
            kind is not tuple
            and (mention.end, kind) in exact
            and ties & {"listed", "alias", "wordnet", "vector"}
        ):
            return True  # a plan is not a subscription where the graph has both
        target = mention.term.target
        is_key = isinstance(target, tuple) and (target[0] is target[0].sort.key or target[0].is_reference)
        if is_key and "unsaid_id" in dict(mention.features) and mention.end in plain | heads:
            return True  # "schools" are not their ids
        if kind is not Sort:
            return False
        if mention.end in heads and ("derived" in ties or "unsaid_head:thing" in dict(mention.features)):
            return True  # "objects" are not `ObjectLoans` where there are `CollectionObjects`
        if "derived" in ties and is_verb and (mention.end, Link) in exact:
            return True  # "play" is `PLAYS_FOR`, and no `Player`
        return "listed" in ties and is_value  # "tournament", where that is a kind of competition

    return is_outdone


def _flaw(mention: Mention) -> float:
    return mention.doubt + mention.missing / 2 + 0.05 * bool(mention.term.alias)
