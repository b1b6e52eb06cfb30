"""Every tag of a question, by where it starts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from reasoner.reading.atlas import Attribute, Link, Sort
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE, cosine
from reasoner.reading.english.tables import (
    AGENTS,
    BE,
    DETERMINERS,
    FUNCTION_WORDS,
    NEGATIONS,
    PEOPLE,
    PREPOSITIONS,
    REQUESTS,
    SCALES,
)
from reasoner.reading.question import SENTENCE_ENDS, SYMBOLS, Question
from reasoner.reading.tagging.filters import Filters
from reasoner.reading.tagging.formulas import formulas
from reasoner.reading.tagging.names import Names, Value
from reasoner.reading.tagging.operators import OPERATOR_WORDS, operator_tags
from reasoner.reading.tagging.tags import Features, Filter, Noun, Tag
from reasoner.reading.tagging.terms import Mention, Terms

MENTIONS_KEPT = 28  # at one position
WORSE_BY = 0.55  # than the best mention of the same span: not worth a tag
BEFORE_REQUEST = SENTENCE_ENDS | {
    "",
    ",",
    "and",
    "also",
    "please",
    "you",
    "i",
    "to",
    "then",
    "'d",
    "would",
    "me",
}
TOWARDS, AWAY = {"to", "into"}, {"from"}
Found = Iterator[Tag]


class Lattice:
    def __init__(
        self, question: Question, terms: Terms, names: Names, given: list[Value], today: date
    ) -> None:
        """`given` holds the entities that the asker settled. Nothing else is looked for in their words."""
        self.question, self.terms = question, terms
        settled = {i for value in given for i in range(value.start, value.end)}
        self.free = [self._is_free(i) for i in range(question.size)]
        open_ = [
            i for i in range(question.size) if question.content[i] and not self.free[i] and i not in settled
        ]
        self.heard: dict[str, float] = defaultdict(float)
        for i in open_:
            for word, like in terms.likes(question[i]).items():
                self.heard[word] = max(self.heard[word], like.score)
        found = names.find(question, lambda i: self.best_likeness(i) > SURE)
        self.values = given + [v for v in found if settled.isdisjoint(range(v.start, v.end))]
        self.valued = {i for value in self.values if value.is_exact for i in range(value.start, value.end)}
        self.mentions = [mention for i in open_ for mention in self._mentions(i)]
        self.heard_sorts = {value.sort for value in self.values if value.is_exact}
        self.heard_links: dict[Link, float] = {}
        for mention in self.mentions:
            target = mention.term.target
            if isinstance(target, Sort) and mention.doubt < 0.3 and mention.missing < 0.5:
                self.heard_sorts.add(target)
            elif isinstance(target, Link):
                self.heard_links[target] = max(
                    self.heard_links.get(target, 0), 1 - mention.doubt - mention.missing / 2
                )
        nouns = [tag for mention in self.mentions for tag in self._schema_tags(mention)]
        attributes = self._owned(
            [*(t for t in nouns if t.kind == "attribute"), *self._asked_attributes()], nouns
        )
        attributes += formulas(question, attributes)
        tags = [tag for tag in nouns if tag.kind != "attribute"] + attributes
        tags += [*Filters(question, terms, attributes, self.values, today).tags(), *operator_tags(question)]
        tags += [tag for i in range(question.size) for tag in self._vague_nouns(i)]
        tags += [
            Tag(i, i + 1, "skip", None, None)
            for i in range(question.size)
            if not self.free[i] or i in self.valued
        ]
        self.tags: list[list[Tag]] = [[] for _ in range(question.size)]
        for tag in self._longest_first(tags):
            if tag.kind == "name" or settled.isdisjoint(range(tag.start, tag.end)):
                self.tags[tag.start].append(tag)
        for i in settled | {i for i in self.valued if question.is_marked(i)}:
            self.free[i] = False

    def best_likeness(self, i: int) -> float:
        return max((like.score for like in self.terms.likes(self.question[i]).values()), default=0.0)

    def _is_free(self, i: int) -> bool:
        """It shapes the sentence, and needs no meaning on the graph."""
        question, word = self.question, self.question[i]
        if i in question.quoted and word[0].isalnum():
            return False
        if word in REQUESTS and question[i - 1] in BEFORE_REQUEST:
            return question[i - 1] not in ("and", ",") or question[i + 1] in FUNCTION_WORDS - PREPOSITIONS - {
                "and"
            }
        return word in FUNCTION_WORDS or not (word[0].isalnum() or word in SYMBOLS)

    def _mentions(self, i: int) -> list[Mention]:
        question = self.question
        is_number = question[i] == "no" and question[i + 1] in (".", "of")
        if (question[i] in NEGATIONS and not is_number) or question[i] in ("than", "each"):
            return []
        best: dict[tuple[int, object], Mention] = {}
        for mention in sorted(self.terms.mentions(question, i, self.heard), key=_flaw):
            span = range(i, mention.end)
            is_operator = any(question[n] in OPERATOR_WORDS or lexicon.graded(question[n]) for n in span)
            if (mention.doubt <= 1 - SURE and not (is_operator and "listed" in mention.ties)) or not (
                is_operator or i in self.valued or i in question.quoted
            ):
                best.setdefault((mention.end, mention.term.target), mention)
        least: dict[int, float] = {}
        kept = []
        for mention in list(best.values())[:MENTIONS_KEPT]:
            worse = _flaw(mention) - least.setdefault(mention.end, _flaw(mention))
            features = [("worse_than_another", worse)] if worse else []
            if mention.doubt > 1 - SURE and question.is_marked(i):
                features.append(("marked_word_as_term", 1))
            if worse <= WORSE_BY:
                kept.append(mention._replace(features=(*mention.features, *features)))
        return kept

    def _schema_tags(self, mention: Mention) -> Found:
        start, end, target, features = mention.start, mention.end, mention.term.target, mention.features
        last = self.question[end - 1]
        plural, verbness = lexicon.is_plural(last), lexicon.verbness(last)
        as_noun = (*features, ("verb_as_noun", float(verbness > 0.5 and not self._follows_determiner(start))))
        as_noun += (("not_a_noun", float(lexicon.is_word(last) and not lexicon.base(last, "n"))),)
        if isinstance(target, Sort):
            yield Tag(start, end, "thing", target, Noun(plural), as_noun)
        elif isinstance(target, str):
            yield Tag(
                start,
                end,
                "thing",
                self.terms.atlas.sublabels[target],
                Noun(plural, Filter(None, "is_a", target)),
                as_noun,
            )
        elif isinstance(target, Link):
            yield from self._verbs(mention, target)
            if lexicon.base(last, "n") or not lexicon.is_word(last):
                yield from self._roles(mention, target)
        else:
            yield Tag(start, end, "attribute", target[0].sort, target, features)
            before = self.question[start - 1]
            siblings = [
                a for a in target[0].sort.attributes.values() if a is not target[0] and a.words == (before,)
            ]
            if siblings and mention.is_sure:  # "population density"
                yield Tag(
                    start - 1, end, "attribute", target[0].sort, target, (*features, ("idle_modifier", 1))
                )
            is_time, is_number = target[0].is_time, target[0].field.type == "number"
            head = lexicon.singular(self.question[end])
            if (is_time and head in ("year", "date", "time")) or (
                is_number and head in ("number", "count", "amount", "level", "size", "figure")
            ):
                yield Tag(start, end + 1, "attribute", target[0].sort, target, (*features, ("idle_head", 1)))

    def _follows_determiner(self, i: int) -> bool:
        before = self.question[i - 1]
        return (
            before in DETERMINERS - {"that"}
            or before in ("'s", "most", "many", "of", "no", "each")
            or before.isdigit()
        )

    def _verbs(self, mention: Mention, link: Link) -> Found:
        question, (start, end) = self.question, mention[:2]
        verbness = max(lexicon.verbness(question[i]) for i in range(start, end))
        after = question.past(end, {"money", "directly", "currently", "also"})[-1]
        particles = {
            question[after],
            *(question[i - 1] for i in range(1, start) if question[i] in ("which", "whom")),
        }
        is_passive = "by" in particles and not question[start].endswith("s")
        is_turned = (
            "converse" in mention.ties
            or bool(particles & AWAY and TOWARDS & {*link.words})
            or bool(particles & TOWARDS and AWAY & {*link.words})
        )
        head_is_subject = link.head_is_agent != (is_passive != is_turned)
        features: Features = (
            *(
                (f"verb_{name}" if name in ("doubt", "missing") else name, value)
                for name, value in mention.features
            ),
            ("noun_as_verb", 1 - verbness),
            ("verb_after_determiner", float(self._follows_determiner(start))),
            ("converse_between_sorts", float("converse" in mention.ties and link.head is not link.tail)),
        )
        usual, other = (link.forward, link.backward) if head_is_subject else (link.backward, link.forward)
        yield Tag(start, end, "verb", usual[0].source, usual, features)
        if link.head is not link.tail:
            yield Tag(start, end, "verb", other[0].source, other, (*features, ("verb_other_voice", 1)))

    def _roles(self, mention: Mention, link: Link) -> Found:
        question, (start, end) = self.question, mention[:2]
        noun, plural = lexicon.singular(question[end - 1]), lexicon.is_plural(question[end - 1])
        is_agent = noun in AGENTS or bool(
            re.search("(er|or|ent|ant|ist)$", noun) and not noun.endswith("ment")
        )
        is_agent = is_agent or not link.is_verb or lexicon.categories(noun)[:1] == ["person"]
        is_tail = noun in link.words[1:] or (
            link.is_verb and noun + "s" in link.words[1:]
        )  # as in `starred_actors`
        head_bears = (link.head_is_agent == is_agent) != ("converse" in mention.ties) and not (
            is_tail and link.words[-1] != "of"
        )
        is_bare = not (question[end] == "of" or plural or self._follows_determiner(start))
        features = (
            *mention.features,
            ("verb_as_role", lexicon.verbness(question[end - 1])),
            ("role_is_bare", float(is_bare)),
        )
        follows_subject = question[start - 1] in ("who", "that") or (
            start - 1 in self.valued and not is_agent
        )
        features += (
            ("role_where_verb_goes", float(follows_subject and bool(lexicon.base(question[start], "v")))),
        )
        usual, other = (link.forward, link.backward) if head_bears else (link.backward, link.forward)
        if mention.term.alias != "ends":
            yield Tag(start, end, "role", usual[0].source, Noun(plural, None, usual), features)
            if link.head is not link.tail:
                yield Tag(
                    start,
                    end,
                    "role",
                    other[0].source,
                    Noun(plural, None, other),
                    (*features, ("role_other_end", 1)),
                )
        if link.relation.fields:
            yield Tag(
                start,
                end,
                "thing",
                link.forward[0].target,
                Noun(plural),
                (*features, (f"edge_as_thing:{is_agent and link.is_verb}", 1)),
            )

    def _asked_attributes(self) -> Found:
        """The attribute that "how old", "when", "where" or "how much" asks for."""
        question = self.question

        def tag(start: int, end: int, attribute: Attribute, feature: str, unfit: float) -> Tag:
            heard = max(
                (self.heard.get(word, 0) for word in attribute.words if word not in ("date", "year")),
                default=0,
            )
            return Tag(
                start,
                end,
                "attribute",
                attribute.sort,
                (attribute,),
                ((feature, 1), ("unfit", unfit), ("asked_unheard", float(heard < SURE))),
            )

        for i, word in enumerate(question.words):
            adjective = "expensive" if question[i + 1] == "much" else question[i + 1]
            if word == "how" and adjective in SCALES:
                for attribute, (fit, sign) in self.terms.measures(adjective).items():
                    if fit > 0.4 and sign == SCALES[adjective].sign:
                        yield tag(i, i + 2, attribute, "asked:how", 1 - fit)
            is_first = question[i - 1] in BEFORE_REQUEST
            if word in ("month", "months") and question[i - 1] in ("each", "per", "by", "which", "what"):
                dates = [
                    attribute for attribute in self.terms.atlas.attributes if attribute.field.type == "date"
                ]
                yield from (
                    tag(i, i + 1, self.terms.part_of(day, "month"), "asked:month", 0) for day in dates
                )
            for attribute in (
                self.terms.atlas.attributes if word in ("when", "where", "year", "date", "dates") else ()
            ):
                if word == "where":
                    place = attribute.words[-1] if attribute.words and attribute.field.type == "text" else ""
                    if is_first and (
                        lexicon.categories(place)[:1] == ["place"] or place in ("address", "country", "state")
                    ):
                        yield tag(i, i + 1, attribute, "asked:where", 0.0 if place == "location" else 0.1)
                elif (
                    attribute.is_time
                    and (is_first or word != "when")
                    and lexicon.singular(word) not in attribute.words
                ):
                    if word == "year" and not attribute.is_year:
                        attribute = self.terms.part_of(attribute, "year")
                    yield tag(i, i + 1, attribute, f"asked:{word}", 0)

    def _owned(self, attributes: list[Tag], nouns: list[Tag]) -> list[Tag]:
        """Adds the evidence, from elsewhere in the question, of whose attribute each is."""
        things = [
            tag for tag in nouns if tag.kind in ("thing", "role") and dict(tag.features).get("doubt", 0) < 0.2
        ]
        owned = []
        for tag in attributes:
            following = [thing for thing in things if thing.start >= tag.end]
            first = min((thing.start for thing in following), default=0)
            owners = {thing.sort for thing in following if thing.start == first}
            link = tag.sort.link if tag.sort else None
            is_heard = tag.sort in self.heard_sorts or (
                link is not None and self.heard_links.get(link, 0) > SURE
            )
            features = [] if is_heard else [(f"owner_unheard:{link is not None}", 1.0)]
            if owners and {"of", "for"}.intersection(self.question.words[tag.end : first]):
                features.append((f"owner_follows:{tag.sort in owners}", 1))
            owned.append(tag._replace(features=(*tag.features, *features)))
        return owned

    def _vague_nouns(self, i: int) -> Found:
        """ "who", "what", "where" and "people", and any noun for a sort that has no label."""
        question, word = self.question, self.question[i]
        is_first = all(self.free[:i]) or i >= question.size - 2 or question[i - 1] in SENTENCE_ENDS | {"and"}
        stands_alone = (
            word not in ("what", "which")
            or not question.is_content(i + 1)
            or lexicon.verbness(question[i + 1]) > 0.5
        )
        is_wh = word in ("who", "whom", "whose", "what", "which", "where") and is_first and stands_alone
        is_noun = (
            question.is_content(i)
            and not self.free[i]
            and i not in self.valued
            and word not in OPERATOR_WORDS
        )
        is_noun = (
            is_noun
            and lexicon.uses(lexicon.base(word, "n"), "n") > 1
            and not question.is_marked(i)
            and lexicon.verbness(word) < 0.6
        )
        for sort in self.terms.atlas.sorts:
            if sort.link:
                continue
            if is_wh:
                yield from self._wh(i, sort)
            elif lexicon.singular(word) in PEOPLE and sort.humanity > 0.5:
                yield Tag(
                    i, i + 1, "thing", sort, Noun(True), (("people", 1), ("who_unfit", 1 - sort.humanity))
                )
            elif is_noun and sort.is_induced and not sort.words:
                fit = max(cosine(word, named) for step in sort.steps for named in step.link.words or ("",))
                yield Tag(
                    i,
                    i + 1,
                    "thing",
                    sort,
                    Noun(lexicon.is_plural(word)),
                    (
                        ("unlabelled_noun", 1),
                        ("unlabelled_unfit", max(0.0, 0.5 - fit)),
                        ("unlabelled_is_term", float(self.best_likeness(i) > SURE)),
                    ),
                )

    def _wh(self, i: int, sort: Sort) -> Found:
        question, word = self.question, self.question[i]
        is_near = any(self.heard_links.get(step.link, 0) > 0.5 for step in sort.steps)
        features = [(f"wh:{word}", 1.0), ("wh_unheard", float(not is_near))]
        if word.startswith("who"):
            features.append(("who_unfit", 1 - sort.humanity))
        elif word == "where":
            kinds = lexicon.categories(sort.words[-1]) if sort.words else ["place"]
            features.append(
                (
                    "where_unfit",
                    0 if "place" in kinds else 0.5 if {"artifact", "group", "object"} & {*kinds} else 1,
                )
            )
        if question[i + 1] in BE and question[i + 2] in DETERMINERS:
            features.append((f"wh_is_the:{word}", 1))
        yield Tag(i, i + 1, "wh", sort, Noun(True), tuple(features))

    def _longest_first(self, tags: list[Tag]) -> Found:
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
        spans = {span for span in spans if span[1] - span[0] > 1}
        for tag in tags:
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


def _flaw(mention: Mention) -> float:
    return mention.doubt + mention.missing / 2 + 0.05 * bool(mention.term.alias)
