"""Every tag of a question, by where it starts."""

from collections.abc import Iterator
from datetime import date

from reasoner.reading.english.lexicon import is_plural
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import BE, DO, NUMBERS, PEOPLE, PREPOSITIONS
from reasoner.reading.question import Question
from reasoner.reading.sorts import YEARS, Attribute, Sort
from reasoner.reading.tagging.asking import asked_attributes, vague_nouns
from reasoner.reading.tagging.filters import filter_tags
from reasoner.reading.tagging.formulas import formulas
from reasoner.reading.tagging.hearing import Hearing
from reasoner.reading.tagging.literals import number
from reasoner.reading.tagging.names import Names, Value
from reasoner.reading.tagging.operator_words import DISTINCT
from reasoner.reading.tagging.operators import operator_tags
from reasoner.reading.tagging.phrases import Phrases
from reasoner.reading.tagging.schema_tags import schema_tags
from reasoner.reading.tagging.tags import Features, Tag
from reasoner.reading.tagging.terms import Terms

AS_GOOD = 0.16  # as with a light word unsaid, or a synonym


class Lattice(Hearing):
    def __init__(
        self, question: Question, terms: Terms, names: Names, given: list[Value], today: date
    ) -> None:
        super().__init__(question, terms, names, given)
        positions = range(question.size)
        nouns = [tag for mention in self.mentions for tag in schema_tags(self, mention)]
        attributes = self._owned(
            [*(t for t in nouns if t.kind == "attribute"), *asked_attributes(self)], nouns
        )
        attributes += formulas(question, attributes)
        tags = [tag for tag in nouns if tag.kind != "attribute"] + attributes
        tags += filter_tags(Phrases(question, terms, attributes, self.values, today))
        amounts = {
            t.start
            for t in attributes
            if question[t.start] in t.meaning[0].words and t.meaning[0].is_quantity
        }
        tags += [
            t for t in operator_tags(question) if not (t.start in amounts and question[t.start] == "quantity")
        ]
        tags += [tag for i in positions for tag in vague_nouns(self, i)]
        tags += [Tag(i, i + 1, "skip", None, None) for i in positions if not self.free[i]]
        self.heads = {  # where a noun of the schema ends its phrase
            t.start
            for t in nouns
            if t.kind == "thing" and t.end == t.start + 1
            if self.best_likeness(t.start) > SURE and not question.is_content(t.end)
        }
        self.heads |= {i for i in positions if question[i] in PEOPLE}
        plain = [t for t in nouns if t.kind != "verb" and dict(t.features).get("doubt", 0) < 0.2]
        following = {t.start for t in plain if is_plural(question[t.end - 1]) and t.kind != "attribute"}
        inner = {i for t in plain for i in range(t.start + 1, t.end)}
        self.modifiers = {  # the ends of the nouns that only say which sort of another is meant
            t.end for t in plain if t.end in following - inner and not is_plural(question[t.end - 1])
        }
        self.further_questions = {i for i in positions if _asks_more(question, i)}
        self.joiners = {  # the "or" of "two or more" joins nothing
            i
            for t in tags
            if t.kind == "operator" and t.meaning.name == "test"
            for i in range(t.start, t.end)
            if question[i] in ("and", "or")
        }
        self.tags: list[list[Tag]] = [[] for _ in positions]
        for tag in self._longest_first(tags):
            if tag.kind == "name" or self.settled.isdisjoint(range(tag.start, tag.end)):
                self.tags[tag.start].append(tag)

    def tags_at(self, i: int) -> list[Tag]:
        return self.tags[i] if i < len(self.tags) else []

    def _owned(self, attributes: list[Tag], nouns: list[Tag]) -> list[Tag]:
        """Adds the evidence, from elsewhere in the question, of whose attribute each is."""
        things = [
            tag for tag in nouns if tag.kind in ("thing", "role") and dict(tag.features).get("doubt", 0) < 0.2
        ]
        owned = []
        for tag in attributes:
            following = [
                thing
                for thing in things
                if thing.start >= tag.end
                and {"of", "for"}.intersection(self.question.words[tag.end : thing.start])
            ]
            first = min((thing.start for thing in following), default=0)
            owners = {thing.sort for thing in following if thing.start == first}
            link = tag.sort.link if tag.sort else None
            is_heard = tag.sort in self.heard_sorts or (
                link is not None and self.heard_links.get(link, 0) > SURE
            )
            features = [] if is_heard else [(f"owner_unheard:{link is not None}", 1.0)]
            if owners:
                features.append((f"owner_follows:{tag.sort in owners}", 1))
            if tag.sort not in owners and any(_is_as_good(other, tag, owners) for other in attributes):
                is_next = all(self.free[tag.end : first])
                features.append((f"owner_has_its_own:{is_next}", 1))
            owned.append(tag._replace(features=(*tag.features, *features)))
        return owned

    def _timed_by_verb(self, tag: Tag) -> Features:
        """ "serviced in May" is about the date of a service, if the graph has one."""
        question, terms = self.question, self.terms

        def fits(word: str, attribute: Attribute) -> bool:
            targets = ((attribute,), attribute.sort.link or attribute.sort)
            return max(terms.echo(word, target) for target in targets) > SURE

        verbs = [w for w in question.words[max(0, tag.start - 5) : tag.start] if w.endswith("ed")]
        times = [attribute for attribute in terms.atlas.attributes if attribute.is_time]
        verb = next((w for w in reversed(verbs) if any(fits(w, time) for time in times)), None)
        return ((f"timed_by_verb:{fits(verb, tag.meaning.attribute)}", 1),) if verb else ()

    def _longest_first(self, tags: list[Tag]) -> Iterator[Tag]:
        """Marks each tag that takes only a part of a longer name or term."""
        spans = {(v.start, v.end, "value") for v in self.values if v.is_exact}
        spans |= {
            (m.start, m.end, "term")
            for m in self.mentions
            if m.is_sure and m.missing == 0 and m.end - m.start <= len(m.term.own) + 1
        }
        spans |= {
            (t.start, t.end, "filter")
            for t in tags
            if t.kind == "filter"
            and (f := dict(t.features)).keys() & {"attribute_then_condition"}
            and f.keys().isdisjoint(("missing", "tie:vector", "tie:wordnet", "out_of_range:True"))
        }
        spans |= {
            (t.start, t.end, "term")
            for t in tags
            if t.kind == "attribute" and "time_of_attribute" in dict(t.features)
        }
        spans = {span for span in spans if span[1] - span[0] > 1}
        nouns = {t.start for t in tags if t.kind in ("thing", "role") and not dict(t.features).get("doubt")}
        for tag in tags:
            if tag.kind == "filter" and (counted := number(self.question, tag.end - 1)):
                is_count = (
                    self.question.past(tag.end, DISTINCT)[-1] in nouns
                    and isinstance(counted[1], int)
                    and counted[1] < YEARS[0]
                )
                is_spelt = self.question[tag.end - 1] in NUMBERS
                doubts = (("number_before_thing", is_count), ("number_in_words", is_spelt))
                tag = tag._replace(features=tag.features + doubts)
            if "guess:time" in dict(tag.features):
                tag = tag._replace(features=tag.features + self._timed_by_verb(tag))
            inside = {
                kind
                for start, end, kind in spans
                if start < tag.end and tag.start < end and not (tag.start <= start and end <= tag.end)
            }
            yield tag._replace(
                features=(
                    *(f for f in tag.features if f[1]),
                    *((f"inside_{kind}", 1.0) for kind in sorted(inside)),
                )
            )


def _asks_more(question: Question, i: int) -> bool:
    """ ", and where is it", ", and who runs them"."""
    is_asked = question[i] in ("which", "what") or question.says(i, "how much")
    if is_asked and question[i - 1] in PREPOSITIONS and question.says(i - 3, ", and"):
        return True  # ", and in which round"
    if question[i] not in ("who", "where", "when", "how", "what") or question[i - 1] not in ("and", ":"):
        return False
    is_inverted = question[i + 1] in BE | DO and question[i] != "who"
    return is_inverted or question[i] == "how" or not {"it", "them"}.isdisjoint(question.words[i : i + 4])


def _is_as_good(other: Tag, tag: Tag, owners: set[Sort | None]) -> bool:
    """The same words name an attribute of one of these sorts, and name it about as well."""

    def flaw(of: Tag) -> float:
        return sum(value for name, value in of.features if name in ("doubt", "missing"))

    return other.sort in owners and other[:2] == tag[:2] and flaw(other) <= flaw(tag) + AS_GOOD
