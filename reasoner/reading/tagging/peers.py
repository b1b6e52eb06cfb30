"""An average that each thing has of its own: "above the average for their department"."""

from collections.abc import Iterator

from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import PEOPLE, POSSESSIVES
from reasoner.reading.sorts import Attribute, Sort, Step
from reasoner.reading.tagging.operator_words import AGGREGATES
from reasoner.reading.tagging.phrases import Found, Phrases
from reasoner.reading.tagging.tags import Features, Tag

BETWEEN = PEOPLE | {"for", "of", "in", "at", "on", "within", "among", "across", "from", "with", "the", "all"}
APT = 0.75  # the likeness from which a word names a group


def among_peers(phrases: Phrases, tag: Tag) -> Found:
    """The tag of a comparison with an aggregate, and of the words after it that say whose that is."""
    question, sort = phrases.question, tag.meaning.attribute.sort
    if AGGREGATES.keys().isdisjoint(question.words[tag.start : tag.end]):
        return
    nouns = {word for word in question.words[tag.end :] if phrases.terms.echo(word, sort) > APT}
    i = question.past(tag.end, BETWEEN | nouns)[-1]
    if question[i] not in POSSESSIVES | {"same"}:
        return
    start = i + 1 + (question[i + 1] in ("own", "respective"))
    for shared, end, features in _groups(phrases, start, sort):
        meaning = tag.meaning._replace(shared=shared)
        yield tag._replace(end=end, meaning=meaning, features=(*tag.features, *features, ("among_peers", 1)))
    if question[i] != "same" and question[i - 1] == "of":  # "of their reports"
        yield tag._replace(end=start, meaning=tag.meaning._replace(is_own=True))


def _groups(phrases: Phrases, i: int, sort: Sort) -> Iterator[tuple[Attribute | Step, int, Features]]:
    """What each thing of the sort has one of, and is named here."""
    for tag in phrases.attributes[i]:
        attribute = tag.meaning[0]
        if attribute.sort is sort and not (attribute.is_unique or attribute.is_reference):
            yield attribute, tag.end, tag.features
    for step in (step for step in sort.steps if step.to_one and not sort.link):
        link = step.link
        targets = (link, link.tail if step.forward else link.head)
        end, echo = i, 0.0
        while (like := max(phrases.terms.echo(phrases.question[end], t) for t in targets)) > (
            SURE if echo else APT
        ):
            end, echo = end + 1, max(echo, like)
        if echo and link.head is not link.tail:
            yield step, end, (("doubt", 1 - echo),)
