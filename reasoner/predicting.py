"""`predict`: the ends of one slot, asserted and missing."""

from difflib import get_close_matches

from kgstore.errors import InputError
from kgstore.graph import VALUE_PREFIX, Step
from reasoner.answering import may_be_shown
from reasoner.entities import SUGGESTIONS, resolve_entities
from reasoner.results import Answer, Edge
from reasoner.search.answers import named
from reasoner.search.beam import MAX_ANSWERS
from reasoner.workspace import Workspace

SPARE = 10  # further guesses, in case some have ended, or were deleted since training


def predict(workspace: Workspace, head: str, relation: str, *, limit: int = 10) -> list[Answer]:
    """The asserted tails, then the `limit` likeliest missing ones. `~relation` asks for heads."""
    if limit < 1:
        raise InputError(f"The limit must be 1 or more, not {limit}.")
    from reasoner.scoring import ended, scorer

    edges, known, step = scorer(workspace), workspace.catalog.current(), Step.parse(relation)
    graph, shown = known.graph, {*known.schema.types, *known.schema.properties}
    if step.relation not in (relations := [name for name in edges.model.snapshot.relations if name in shown]):
        near = get_close_matches(step.relation, relations, SUGGESTIONS, cutoff=0)
        raise InputError(
            f"The model has no relation {step.relation!r}. Did you mean {' or '.join(map(repr, near))}?"
        )
    if step.reverse and step.relation in known.schema.properties:
        source = VALUE_PREFIX + head.removeprefix(VALUE_PREFIX)
    else:
        source = resolve_entities(known, [head])[head].id
    asserted = sorted(graph.neighbours([source], step, MAX_ANSWERS).get(source, ()))
    guesses = edges.rank(graph, source, step, limit + SPARE)
    over = ended(graph, (step.triple(source, guess.target) for guess in guesses))
    scores = dict.fromkeys(asserted, 1.0)
    scores |= {target: score for target, score, _ in guesses if step.triple(source, target) not in over}
    ends = (Answer(id_, "", p, p == 1, (Edge(*step.triple(source, id_), p),)) for id_, p in scores.items())
    if withheld := known.withheld(edges.model.source["mapping"], edges.model.snapshot):
        ends = (end for end in ends if end.known or may_be_shown(end, withheld))
    return named(ends, graph.entities(scores))[: len(asserted) + limit]
