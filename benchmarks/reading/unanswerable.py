"""Questions that have no answer, made from ones that have: by a change to the words, or to the graph."""

import random
from collections.abc import Iterator
from typing import Any

from benchmarks.reading.suites import Suite
from kgstore.schema import Schema
from reasoner.reading.composer import Composer
from reasoner.reading.composing.candidates import Candidate
from reasoner.reading.config import Vocabulary
from reasoner.reading.sorts import Attribute

ADJECTIVES = """loyal overdue premium major suspicious inactive local foreign seasonal certified risky dormant
    legacy strategic unhappy verified urgent retired famous struggling""".split()  # noqa: SIM905
VERBS = "sued insulted audited blocked recommended cancelled criticised inherited sabotaged stole".split()  # noqa: SIM905
NOUNS = "email salary colour warranty nickname revenue birthday weight website budget".split()  # noqa: SIM905
REMOVALS = 3  # properties that are taken out of each graph, one at a time


def _question(text: str, source: dict[str, Any], kind: str) -> dict[str, Any]:
    return {"question": text, "expect": "no answer", "split": source["split"], "kind": kind, "source": source}


def reworded(
    composer: Composer, source: dict[str, Any], right: Candidate, draw: random.Random
) -> dict[str, Any] | None:
    """With an adjective that narrows a noun, or with a relation or a property that the graph lacks."""
    question = composer.tag(source["question"]).question  # in the words that the reading's positions are of
    text = question.text
    changes = []
    for move in right.sketch.moves():
        start, end = question.tokens[move.tag.start].start, question.tokens[move.tag.end - 1].end
        if move.tag.kind == "thing":
            changes.append(("adjective", start, start, ADJECTIVES))
        elif move.tag.kind == "verb":
            changes += [("verb", start, end, VERBS)] * 3
        elif move.role == "output_attribute":
            changes.append(("property", start, end, NOUNS))
    if not changes:
        return None
    kind, start, end, words = draw.choice(changes)
    word = draw.choice(words)
    lattice = composer.tag(word)
    if lattice.best_likeness(0) > 0.8 or lattice.values:
        return None
    return _question(text[:start] + word + " " * (start == end) + text[end:], source, kind)


def _without(schema: Schema, attribute: Attribute) -> Schema:
    link = attribute.sort.link
    part, name = ("relations", link.name) if link else ("labels", attribute.sort.label)
    owners = getattr(schema, part)
    fields = {key: field for key, field in owners[name].fields.items() if key != attribute.key}
    return schema.model_copy(
        update={part: {**owners, name: owners[name].model_copy(update={"fields": fields})}}
    )


def bereft(
    suite: Suite, solved: list[tuple[dict[str, Any], Candidate]], draw: random.Random
) -> Iterator[tuple[Composer, dict[str, Any]]]:
    """Questions, each with a composer for the graph less a property that it names and no other label has."""
    needs: dict[Attribute, list[dict[str, Any]]] = {}
    for source, right in solved:
        for move in right.sketch.moves():
            if move.tag.kind == "attribute":
                needs.setdefault(move.tag.meaning[0], []).append(source)
    keys = [
        key.lower()
        for part in (*suite.schema.labels.values(), *suite.schema.relations.values())
        for key in part.fields
    ]
    own = [
        a
        for a in needs
        if keys.count(a.key.lower()) == 1 and not a.is_id and "name" not in a.words and a not in a.sort.naming
    ]
    for attribute in draw.sample(own, min(REMOVALS, len(own))):
        composer = Composer(_without(suite.schema, attribute), suite.values, Vocabulary(), suite.run)
        yield from (
            (composer, _question(source["question"], source, "removed")) for source in needs[attribute][:2]
        )
