"""A limit that is named without what it limits: "over budget", "below its reorder level"."""

from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import LIMITS, POSSESSIVES
from reasoner.reading.sorts import Attribute
from reasoner.reading.tagging.conditions import comparers
from reasoner.reading.tagging.phrases import Found, Phrases, filter_tag
from reasoner.reading.tagging.tags import Filter


def past_a_limit(phrases: Phrases, i: int) -> Found:
    question = phrases.question
    sides = [(end, op) for end, op, adjective in comparers(question, i) if op != "=" and not adjective]
    for end, op in sides + [(i + 1, "<=")] * (question[i] == "within"):
        for tag in (t for at in question.past(end, POSSESSIVES | {"the"}) for t in phrases.attributes[at]):
            limit = tag.meaning[0]
            if len(limited := _limited(limit)) == 1:
                yield filter_tag(i, tag.end, Filter(limited[0], op, limit), (*tag.features, ("limit", 1)))


def _limited(limit: Attribute) -> list[Attribute]:
    """The quantities of the same thing that this one is usually a limit on."""
    wanted = {word for own in limit.words for word in LIMITS.get(lexicon.singular(own), ())}
    return [
        attribute
        for attribute in limit.sort.attributes.values()
        if limit.is_quantity and attribute.is_quantity and attribute is not limit
        if any(wanted & lexicon.lemmas(word) for word in attribute.words)
        if {"unit", "per"}.isdisjoint(attribute.words)
    ]
