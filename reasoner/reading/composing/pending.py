"""What still waits at the end of a question: an operator, or an attribute that met no condition."""

from reasoner.reading.composing.accounting import used_terms
from reasoner.reading.composing.measures import GUESSES, Variants
from reasoner.reading.composing.sketch import (
    Condition,
    Move,
    Pending,
    Sketch,
    ancestors,
    grown,
    negated_branch,
    negated_link,
    with_condition,
)
from reasoner.reading.grammar.use import LISTED
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Features, Filter


def settle_pending(lattice: Lattice, sketch: Sketch) -> Variants:
    """Operators and mentions that never met their argument."""
    pending, mention = sketch.pending, sketch.mention
    if pending._replace(limit=0, each=False, order=0, negation=False, much=False) != Pending():
        return
    features: Features = (("each_left", pending.each), ("order_left", bool(pending.order)))
    if pending.much and not any(c.attribute and c.attribute.is_quantity for c in sketch.outputs):
        return
    counted = [m.tag.start for m in sketch.moves() if "limit:bare" in dict(m.tag.features)]
    if (
        pending.limit
        and not sketch.orders
        and any(lattice.question[i - 1] in ("the", "all") for i in counted)
    ):
        sketch = sketch._replace(pending=pending._replace(limit=0))  # "the 50 states" are all of them
        features += (("limit_of_all", 1),)
    if mention:
        if not mention.attribute or mention.function:
            return
        is_sparse = mention.attribute.field.count < mention.attribute.sort.count
        if mention.attribute.is_quantity and mention.attribute.field.least == 0:  # "loans in arrears"
            some = Condition("and", False, Filter(mention.attribute, ">", 0))
            sketch, is_sparse = sketch._replace(vars=with_condition(sketch.vars, mention.var, some)), True
        elif is_sparse:  # "customers with a phone"
            sketch = sketch._replace(
                vars=with_condition(
                    sketch.vars, mention.var, Condition("and", True, Filter(mention.attribute, "missing"))
                )
            )
        features += ((f"mention_left:{is_sparse}", 1),)
    if not pending.negation:
        yield sketch, features
        return
    tip = sketch.tip  # "services that were never used"
    if (
        sketch.trail
        and "without" in lattice.question.words[sketch.trail.tag.start :]
        and len(sketch.vars) > 1
    ):
        return  # "from one with a lounge to one without"
    if any(c.join == "both" for var in sketch.vars for c in var.conditions):
        return  # in "that Ann visited but Bob did not", it is of one of the two
    if (
        tip > 0
        and sketch.role == "verb"
        and not {"nobody", "none", "nothing"}.isdisjoint(lattice.question.words)
    ):
        yield sketch._replace(vars=negated_branch(sketch.vars, tip)), features  # "who influenced nobody"
    if tip > 0 and not sketch.vars[tip].step_said:
        top = list(ancestors(sketch.vars, tip))[-2]
        yield sketch._replace(vars=negated_link(sketch.vars, top)), (*features, ("negation_looks_back", 1))
    steps = [step for step in sketch.vars[0].sort.steps if not step.total]
    is_last = sketch.trail is not None and sketch.trail.role == "skip"
    for step in steps[: GUESSES + 1] if len(sketch.vars) == 1 and is_last else ():
        yield (
            sketch._replace(vars=grown(sketch.vars, 0, (step,), negated=True)),
            (*features, ("negation_of_unsaid", len(steps))),
        )


def dropped_columns(sketch: Sketch, moves: list[Move], features: Features) -> list[int]:
    """An attribute that stands where a column would, and that met no condition."""
    mention = next((move for move in reversed(moves) if move.role == "mention"), None)
    is_left = mention is not None and any(name.startswith("mention_left") for name, _ in features)
    if not (mention and is_left and dict(mention.features).get(LISTED)):
        return []
    is_used = mention.tag.meaning[:1] in set(used_terms(sketch._replace(vars=mention.vars)))
    return [] if is_used else [mention.tag.start]
