"""What the asker is told: an answer, a choice between readings, or the word that was not understood."""

from collections.abc import Iterator
from dataclasses import replace

from reasoner.reading import gate
from reasoner.reading.composing.building import build
from reasoner.reading.composing.candidates import Candidate
from reasoner.reading.composing.sketch import Sketch, changed
from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import IDLE, LIGHT_VERBS
from reasoner.reading.question import Question
from reasoner.reading.reading import Reading
from reasoner.reading.sorts import Link as AtlasLink
from reasoner.reading.sorts import Sort
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.literals import written_days
from reasoner.reading.tagging.operator_words import OPERATOR_WORDS
from reasoner.reading.tagging.tags import Named
from reasoner.results import Link

CHOICES = 4
CLOSE = 0.15  # the least share of the ranker's belief in a reading that is offered
LISTED = 12


class TooLongError(Exception):
    """Its argument is the limit."""


def _names(sketch: Sketch) -> Iterator[tuple[int, Named]]:
    for i, var in enumerate(sketch.vars):
        yield from ((i, c.filter.value) for c in var.conditions if c.filter and c.filter.op == "named")


def _linked(sketch: Sketch) -> tuple[Link, ...]:
    return tuple(Link(named.typed, e.id, e.name) for _, named in _names(sketch) for e in named.entities)


def _namesakes(question: Question, sketch: Sketch) -> tuple[int, Named] | None:
    """A name that several bear, where the question speaks of one and says nothing to tell them apart."""
    for i, named in _names(sketch):
        var = sketch.vars[i]
        is_plural = any(m.var == i and m.tag.kind == "thing" and m.tag.meaning.plural for m in sketch.moves())
        is_narrowed = len(var.conditions) > 1 + (i == 0 and not any(c.var == 0 for c in sketch.outputs))
        is_listed = any(c.var == i and (not c.attribute or c.function) for c in sketch.outputs)
        nouns = [m.tag for m in sketch.moves() if m.var == i and m.tag.kind in ("thing", "role")]
        is_any = any(tag.kind == "role" or question[tag.start - 1] in ("a", "an", "any") for tag in nouns)
        if named.bearers > 1 and var.said == "name" and not (is_plural or is_narrowed or is_listed or is_any):
            return i, named
    return None


def accepted(lattice: Lattice, best: Candidate, confidence: float) -> Reading:
    sketch, linked = best.sketch, _linked(best.sketch)
    if shared := _namesakes(lattice.question, sketch):
        i, named = shared
        close = []
        for entity in named.entities[:CHOICES]:
            one = named._replace(entities=(entity,), bearers=1)
            conditions = [
                c._replace(filter=c.filter._replace(value=one)) if c.filter and c.filter.value is named else c
                for c in sketch.vars[i].conditions
            ]
            close.append(build(sketch._replace(vars=changed(sketch.vars, i, conditions=tuple(conditions)))))
        ids = ", ".join(f"[{entity.id}]" for entity in named.entities[:CHOICES])
        return Reading(
            "ambiguous",
            f"'{named.typed}' names {named.bearers} entities. Say more of it, or give its id: {ids}.",
            alternatives=tuple(Link(named.typed, entity.id, entity.name) for entity in named.entities),
            close=tuple(close),
            best=best.query,
        )
    return Reading("answered", _notes(lattice, sketch), best.query, confidence, linked, best=best.query)


def is_arbitrary(best: Candidate, outcome: gate.Outcome) -> bool:
    """It would give any five for "the top 5"."""
    return "limit_of_any:top" in best.features and outcome.rows >= (best.query.limit or 0)


def unranked(best: Candidate) -> Reading:
    message = "'top' does not say by what. Add a measure, such as 'by price' or 'by number of orders'."
    return Reading("unsupported", message, linked=_linked(best.sketch), best=best.query, unread=("top",))


def _notes(lattice: Lattice, sketch: Sketch) -> str | None:
    """The remark that was passed over, and each value that was not read as it was typed."""
    aside = lattice.aside
    notes = [f"Took '{lattice.question.typed(0, aside[-1] + 1)}' for a remark."] if aside else []
    for move in sketch.moves():
        if (
            move.tag.kind in ("name", "filter")
            and {"value:typo", "value:part", "value:alias"} & dict(move.features).keys()
        ):
            value = move.tag.meaning.value
            stored = value.texts[0] if isinstance(value, Named) else value[0]
            notes.append(
                f"Read '{value.typed}' as '{stored}'." if isinstance(value, Named) else f"Assumed '{stored}'."
            )
    return " ".join(notes) or None


def doubted(lattice: Lattice, candidates: list[Candidate], confidence: float) -> Reading:
    """Every word has a reading, but the gate does not trust the whole."""
    best = candidates[0]
    belief = gate.shares([candidate.cost for candidate in candidates])
    close = [c.query for c, share in zip(candidates, belief, strict=True) if share >= CLOSE and not c.unread]
    base = Reading(confidence=confidence, linked=_linked(best.sketch), best=best.query)
    if doubtful := _doubtful(lattice, best):
        return replace(
            base,
            status="not_understood",
            message=_unknown(lattice, doubtful, best),
            unread=_typed(lattice, doubtful),
        )
    if len(close) > 1:
        return replace(
            base,
            status="ambiguous",
            message="The question can be read in more than one way.",
            close=tuple(close[:CHOICES]),
        )
    message = (
        "The words are known, but not how they fit together. Ask it more simply, or in the schema's words."
    )
    return replace(base, status="not_understood", message=message)


def _doubtful(lattice: Lattice, best: Candidate) -> list[int]:
    """The words that the reading passes over or only guesses at."""
    positions = []
    for move in best.sketch.moves():
        word, features = lattice.question[move.tag.start], dict(move.features)
        is_guess = {
            "tie:alias",
            "tie:vector",
            "tie:wordnet",
            "value:common_part",
            "unlabelled_is_term",
        } & features.keys()
        if is_guess or (
            move.role == "skip"
            and (IDLE | LIGHT_VERBS).isdisjoint(lexicon.lemmas(word))
            and lattice.best_likeness(move.tag.start) < 0.9
        ):
            positions.append(move.tag.start)
    return positions


def declined(lattice: Lattice, candidates: list[Candidate]) -> Reading:
    question = lattice.question
    best = candidates[0] if candidates else None
    tagged = {i for tags in lattice.tags for t in tags if t.kind != "skip" for i in range(t.start, t.end)}
    unread = (
        best.unread if best else [i for i in range(question.size) if not lattice.free[i] and i not in tagged]
    )
    words = _typed(lattice, unread)
    base = Reading(
        linked=_linked(best.sketch) if best else (), best=best.query if best else None, unread=words
    )
    for i in range(question.size):
        if len(days := written_days(question, i)) > 1:
            typed, choice = question.typed(i, days[0][0]), " or ".join(str(day) for _, day in days)
            return replace(
                base, status="not_understood", message=f"'{typed}' may be two days. Write {choice}."
            )
    names = [
        i
        for i in unread
        if i not in lattice.valued and (question.is_marked(i) or not lexicon.is_word(question[i]))
    ]
    names = [i for i in names if question.content[i] and question[i] not in OPERATOR_WORDS]
    if names:
        start, end = names[0], names[0] + 1
        while question.is_marked(start - 1) or start - 1 in names:
            start -= 1
        while question.is_marked(end) or end in names or question[end] == "-" or question[end].isdigit():
            end += 1
        return replace(
            base, status="no_entity", message=f"The graph has nothing called '{question.typed(start, end)}'."
        )
    if asked := [
        i for i in unread if question[i] in OPERATOR_WORDS | {"all", "or"} or lexicon.graded(question[i])
    ]:
        message = (
            f"'{question.typed(asked[0], asked[0] + 1)}' asks for something that could not be worked out. "
            "Name the property that it is about, or ask in parts."
        )
        return replace(base, status="unsupported", message=message)
    return replace(base, status="not_understood", message=_unknown(lattice, unread, best))


def _typed(lattice: Lattice, positions: list[int]) -> tuple[str, ...]:
    return tuple(lattice.question.typed(i, i + 1) for i in positions)


def _unknown(lattice: Lattice, positions: list[int], best: Candidate | None) -> str:
    words = ", ".join(f"'{word}'" for word in _typed(lattice, positions))
    start = f"Did not understand {words} here." if words else "Did not understand what is asked for."
    atlas = lattice.terms.atlas
    heard = [value.sort for value in lattice.values if value.is_exact]
    sort = next(iter([*heard, *(var.sort for var in best.sketch.vars if var.said)] if best else heard), None)
    if sort is None:
        names = [*atlas.by_label] if len(atlas.by_label) > 1 else [link.name for link in atlas.links]
        return f"{start} The graph has: {_listed(names)}."
    return f"{start} {_what_it_has(sort)}"


def _what_it_has(sort: Sort) -> str:
    links: list[AtlasLink] = [step.link for step in sort.steps]
    subject = "It" if sort.is_induced else sort.link.name if sort.link else sort.label
    names = [*(link.name for link in links if link is not sort.link), *sort.attributes]
    return f"{subject} has: {_listed(names)}."


def _listed(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:LISTED]) + (f" and {len(names) - LISTED} more" if len(names) > LISTED else "")
