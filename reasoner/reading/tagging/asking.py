"""The tags of words that ask, and of nouns that name no label: "who", "when", "how old", "people"."""

from collections.abc import Iterator

from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE, cosine
from reasoner.reading.english.tables import (
    BE,
    DETERMINERS,
    PEOPLE,
    SCALES,
)
from reasoner.reading.question import SENTENCE_ENDS
from reasoner.reading.sorts import Attribute, Sort
from reasoner.reading.tagging.hearing import BEFORE_REQUEST, Hearing
from reasoner.reading.tagging.operator_words import OPERATOR_WORDS
from reasoner.reading.tagging.ranks import is_choice
from reasoner.reading.tagging.tags import Noun, Tag

Found = Iterator[Tag]
STOCK = frozenset({"quantity", "units", "stock"})


def asked_attributes(heard: Hearing) -> Found:
    """The attribute that "how old", "when", "where" or "how much" asks for."""
    question = heard.question

    def tag(start: int, end: int, attribute: Attribute, feature: str, unfit: float) -> Tag:
        loudest = max(
            (
                heard.loudness.get(word, 0)
                for word in attribute.words
                if word not in ("date", "year", *attribute.sort.words)
            ),
            default=0,
        )
        return Tag(
            start,
            end,
            "attribute",
            attribute.sort,
            (attribute,),
            ((feature, 1), ("unfit", unfit), ("asked_unheard", float(loudest < SURE))),
        )

    for i, word in enumerate(question.words):
        adjective = "expensive" if question[i + 1] == "much" else question[i + 1]
        if word == "how" and adjective in SCALES:
            for attribute, (fit, sign) in heard.terms.measures(adjective).items():
                if fit > 0.4 and sign == SCALES[adjective].sign:
                    yield tag(i, i + 2, attribute, "asked:how", 1 - fit)
        if word == "how" and question[i + 1] in ("many", "much") and _is_goods(heard, i + 2):
            stocks = (a for a in heard.terms.atlas.attributes if a.is_quantity and STOCK & {*a.words})
            yield from (tag(i, i + 2, a, "asked:quantity", 0) for a in stocks if "price" not in a.words)
        is_first = question[i - 1] in BEFORE_REQUEST
        if word in ("month", "months") and question[i - 1] in ("each", "per", "by", "which", "what"):
            dates = [
                attribute for attribute in heard.terms.atlas.attributes if attribute.field.type == "date"
            ]
            yield from (tag(i, i + 1, heard.terms.part_of(day, "month"), "asked:month", 0) for day in dates)
        for attribute in (
            heard.terms.atlas.attributes if word in ("when", "where", "year", "date", "dates") else ()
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
                    attribute = heard.terms.part_of(attribute, "year")
                yield tag(i, i + 1, attribute, f"asked:{word}", 0)


def _is_goods(heard: Hearing, i: int) -> bool:
    """One thing's name stands for many of it: "how many hex bolts"."""
    is_of = heard.question[i] == "of"
    names = (
        v for v in heard.values if v.start == i + is_of and v.filter.op == "named" and not v.sort.members
    )
    is_any = heard.question[i - 1] == "much" or (is_of and "and" not in heard.question.words)
    return any(is_any or lexicon.is_plural(heard.question[v.end - 1]) for v in names)


def vague_nouns(heard: Hearing, i: int) -> Found:
    """ "who", "what", "where" and "people", and any noun for a sort that has no label."""
    question, word = heard.question, heard.question[i]
    is_first = (
        all(heard.free[:i]) or i >= question.size - 2 or question[i - 1] in SENTENCE_ENDS | {"and", "with"}
    )
    stands_alone = (
        word not in ("what", "which")
        or not question.is_content(i + 1)
        or lexicon.verbness(question[i + 1]) > 0.5
    )
    is_wh = word in ("who", "whom", "whose", "what", "which", "where", "when") and is_first and stands_alone
    is_noun = (
        question.is_content(i) and not heard.free[i] and i not in heard.valued and word not in OPERATOR_WORDS
    )
    is_noun = (
        is_noun
        and lexicon.uses(lexicon.base(word, "n"), "n") > 1
        and not question.is_marked(i)
        and lexicon.verbness(word) < 0.6
    )
    for sort in heard.terms.atlas.sorts:
        if sort.link:
            continue
        if is_wh:
            yield from _wh(heard, i, sort)
        elif lexicon.singular(word) in PEOPLE and (sort.humanity > 0.6 or sort.is_induced):
            yield Tag(i, i + 1, "thing", sort, Noun(True), (("people", 1), ("who_unfit", 1 - sort.humanity)))
        elif is_noun and sort.is_induced and not sort.words and question[i + 1] != "of":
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
                    ("unlabelled_is_term", float(heard.best_likeness(i) > SURE)),
                ),
            )


def _wh(heard: Hearing, i: int, sort: Sort) -> Found:
    question, word = heard.question, heard.question[i]
    if word == "when" and not {"year", "date"}.intersection(sort.words):
        return
    is_near = any(heard.heard_links.get(step.link, 0) > 0.5 for step in sort.steps)
    is_named = any(heard.heard_links.get(step.link, 0) > SURE and step.link.own_words for step in sort.steps)
    kind = lexicon.categories(sort.words[-1])[:1] if sort.words else []
    is_peer = any(heard.heard_links.get(s.link, 0) > SURE and s.link.head is s.link.tail for s in sort.steps)
    may_act = is_peer or (is_named and kind not in (["place"], ["time"], ["event"]))
    if word.startswith("who") and not sort.humanity and not may_act and all(map(lexicon.is_word, sort.words)):
        return
    offered = {v.sort for v in heard.values if v.filter.op == "named" and question[v.end] == "or"}
    if offered and i == 0 and is_choice(question) and sort not in offered:
        return  # "which is older, A or B" is answered by one of the two
    features = [
        (f"wh:{word}", 1.0),
        ("wh_unheard", float(not is_near)),
        ("wh_unspoken", sort not in heard.spoken_of),
    ]
    if word.startswith("who"):
        features.append(("who_unfit", 1 - sort.humanity))
    elif word == "what":
        features.append(("what_is_a_person", sort.humanity == 1))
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
