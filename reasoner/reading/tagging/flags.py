"""Conditions that a word or two say alone: "deprecated", "inactive", "unassigned", "out of stock"."""

from reasoner.reading.english.lexicon import is_plural, singular
from reasoner.reading.english.likeness import SURE, are_opposites
from reasoner.reading.english.tables import LINKING, PREPOSITIONS
from reasoner.reading.sorts import Attribute
from reasoner.reading.tagging.literals import is_year
from reasoner.reading.tagging.phrases import Found, Phrases, filter_tag
from reasoner.reading.tagging.tags import Filter, Noun, Period, Tag

ASPECTS = ("gender", "sex", "status", "policy", "type", "value", "flag")  # which are neither true nor false
SIGNS = {"negative": "<", "positive": ">", "zero": "="}


def flag(phrases: Phrases, tag: Tag) -> Found:
    """ "deprecated", "active is false"."""
    attribute = tag.meaning[0]
    if attribute.is_quantity and (op := SIGNS.get(phrases.question[tag.start - 1])):
        yield filter_tag(tag.start - 1, tag.end, Filter(attribute, op, 0), (*tag.features, ("flag", 1)))
    if attribute.is_quantity and phrases.question.says(tag.start - 2, "out of"):
        yield filter_tag(tag.start - 2, tag.end, Filter(attribute, "=", 0), (*tag.features, ("flag", 1)))
    if attribute.flag:
        is_state = singular(phrases.question[tag.end - 1]) not in ASPECTS
        is_dated = any(t.meaning[0].is_time for t in phrases.attributes[tag.start]) and any(
            isinstance(said.value, Period) or is_year(said.value)
            for i in phrases.question.past(tag.end, {"in", "on", "during"})
            for said in phrases.said[i]
        )
        if (denial := _denial(phrases, tag)) is not None:
            yield filter_tag(denial, tag.end, _flagged(attribute, False), (*tag.features, ("flag", 1)))
        elif is_state and not is_dated:  # "opened before 1920" need not be open
            yield filter_tag(tag.start, tag.end, _flagged(attribute, True), (*tag.features, ("flag", 1)))
        if is_state and is_plural(phrases.question[tag.end - 1]):  # "smokers"
            noun, features = Noun(True, _flagged(attribute, True)), (*tag.features, ("flag_as_noun", 1))
            yield Tag(tag.start, tag.end, "thing", tag.sort, noun, features)
        for end in phrases.question.past(tag.end, LINKING - {"not"}):
            for said in phrases.said[end]:
                if said.op in (None, "=") and said.value in (0, 1):
                    yield filter_tag(tag.start, said.end, _flagged(attribute, said.value == 1), tag.features)
        for i in phrases.question.past(tag.end, LINKING - {"not"} | {"status", "set", "flag"}):
            if phrases.question[i] in ("true", "false", "yes", "no"):
                yield filter_tag(
                    tag.start,
                    i + 1,
                    _flagged(attribute, phrases.question[i] in ("true", "yes")),
                    tag.features,
                )


def _denial(phrases: Phrases, tag: Tag) -> int | None:
    """Where "out of" or "off" begins, before the word of a flag such as `in_service` or `on_duty`."""
    for phrase in ("out of", "out - of -", "off", "off -"):
        start = tag.start - len(phrase.split())
        if phrases.question.says(start, phrase) and phrase[:3] not in tag.meaning[0].words:
            return start
    return None


def opposite_flag(phrases: Phrases, i: int) -> Found:
    """ "inactive", "unshipped"."""
    for attribute in phrases.terms.atlas.attributes if phrases.question.is_content(i) else ():
        word = phrases.question[i]
        is_denied = word.startswith("un") and phrases.terms.echo(word[2:], (attribute,)) > SURE
        if attribute.flag and (is_denied or any(are_opposites(word, named) for named in attribute.words)):
            yield filter_tag(i, i + 1, _flagged(attribute, False), (("flag_opposite", 1),))
        elif attribute.is_time and is_denied and phrases.question[i + 1] != "from":
            yield filter_tag(i, i + 1, Filter(attribute, "missing"), (("flag_opposite", 1),))


def lacking(phrases: Phrases, i: int) -> Found:
    """ "unassigned": it has no such edge. What is "unassigned from" something once had one."""
    word = phrases.question[i]
    if word.startswith("un") and word.endswith("ed") and phrases.question[i + 1] != "from":
        for link in phrases.terms.atlas.links:
            if phrases.terms.echo(word[2:], link) > SURE:
                path = (
                    link.backward
                    if link.head_is_agent and link.words[-1] not in PREPOSITIONS
                    else link.forward
                )
                yield Tag(i, i + 1, "lack", path[0].source, path, (("lack", 1),))


def _flagged(attribute: Attribute, wanted: bool) -> Filter:
    if wanted in attribute.flag:
        return Filter(attribute, "=", (attribute.flag[wanted],))
    return Filter(attribute, "=", (attribute.flag[not wanted],), negated=True)
