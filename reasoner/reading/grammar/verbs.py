"""Rules for words that name a relation."""

from reasoner.reading.composing.sketch import Also, Column, ancestors, changed, grown, negated_branch, owner
from reasoner.reading.english.lexicon import is_plural
from reasoner.reading.english.tables import DO, HAVE, PREPOSITIONS
from reasoner.reading.grammar.use import Readings, Use, say_steps, with_rank
from reasoner.reading.sorts import reverse
from reasoner.reading.tagging.tags import Features

DEGREES = ("most", "least", "frequently", "commonly", "often")


def verb(use: Use) -> Readings:
    """The variable is the verb's subject. After "and", that is never an earlier verb's object by name."""
    if (
        use.gap.kind == "and"
        and use.var > 0
        and use.sketch.vars[use.var].said == "name"
        and use.sketch.vars[use.var].step_said
        and use.gap.all.isdisjoint(("which", "who", "that"))
        and use.sketch.role == "name"
    ):
        return
    if _is_inverted(use) and use.sketch.tip not in ancestors(use.sketch.vars, use.var):
        return
    if not use.path:
        yield from _object_before(use)
        yield from _said_again(use)
        yield from _same_object(use)
        earlier = list(_same_earlier_object(use))
        yield from earlier
        if earlier and use.sketch.pending.negation and use.gap.kind == "and":
            return  # "borrowed but did not review" is not of any book
    above = list(ancestors(use.sketch.vars, use.var))[1:] if _next_word(use) in ("them", "it", "him") else []
    yield from list(_back_to(use, above, "verb_of_pronoun")) or _object_after(use)


def _is_inverted(use: Use) -> bool:
    """In "whose books has Ann read", the name is the verb's subject."""
    name, question = use.sketch.trail, use.lattice.question
    if name is None or name.role != "name" or not use.gap.is_empty:
        return False
    return question[0] in ("whose", "which", "what", "who") and question[name.tag.start - 1] in DO | HAVE


def lack(use: Use) -> Readings:
    """ "unassigned tickets"."""
    sketch = use.sketch
    vars_ = grown(sketch.vars, use.var, use.tag.meaning, use.join, not sketch.pending.negation, said=True)
    yield (
        sketch._replace(vars=vars_, pending=sketch.pending._replace(negation=False), tip=use.var),
        "filter",
        (),
    )


def _object_before(use: Use) -> Readings:
    """ "Which films did Tom direct": it says what joins its subject to an earlier object."""
    sketch, path = use.sketch, use.tag.meaning
    link, question, end = path[0].link, use.lattice.question, use.tag.end
    at = end + (question[end] == link.words[-1])
    has_object = question[at] in ("a", "an") or at in use.lattice.valued
    if has_object and link.head is link.tail:
        return
    if sketch.pending.negation and "but" in use.gap.all and sketch.role == "thing" and use.var == sketch.tip:
        return  # in "has races but never won", the races are not what is denied
    if said := say_steps(use, sketch.vars, reverse(path)):
        top = list(ancestors(sketch.vars, use.var))[len(path) - 1]
        vars_ = negated_branch(said[0], top) if sketch.pending.negation else said[0]
        pending = sketch.pending._replace(negation=False)
        yield sketch._replace(vars=vars_, pending=pending, tip=use.var), "verb_back", said[1]


def _said_again(use: Use) -> Readings:
    """ "For each coach, the number of fencers coached" has one relation, and not two."""
    sketch, path = use.sketch, use.tag.meaning
    steps = [var.step for i, var in enumerate(sketch.vars) if use.var in (i, var.parent) and var.step_said]
    is_last = not _next_word(use)[:1].isalnum() and use.gap.kind not in ("and", "or")
    if is_last and not sketch.pending.negation and any(step and step.link is path[0].link for step in steps):
        yield sketch, "verb_back", (("verb_again", 1),)


def _same_object(use: Use) -> Readings:
    """ "Who wrote and directed a film"."""
    sketch, path = use.sketch, use.tag.meaning
    if sketch.role != "verb" or use.gap.kind != "and" or sketch.pending.negation:
        return
    tip = sketch.vars[sketch.tip]
    if tip.sort is not path[-1].target or not tip.step or tip.step.link is path[0].link or tip.conditions:
        return
    if list(ancestors(sketch.vars, sketch.tip))[len(tip.step.link.forward) :][:1] == [use.var]:
        also = (*tip.also, Also(use.var, path[0].link, path[0].forward))
        features = (("verb_also", 1), ("verb_also_of_plural", is_plural(_next_word(use))))
        yield sketch._replace(vars=changed(sketch.vars, sketch.tip, also=also)), "verb", features


def _same_earlier_object(use: Use) -> Readings:
    """ "Who acted in the films that they directed", "books that Ann read but did not review"."""
    sketch, x, path = use.sketch, use.var, use.tag.meaning
    var = sketch.vars[x]
    if not var.step or not var.step_said or var.step.link is path[0].link:
        return
    is_last = var.said == "name" and _next_word(use) in ("", ".", "?")
    is_cued = use.gap.kind == "and" and (is_last or not sketch.pending.negation)
    if is_cued or not use.gap.all.isdisjoint(("they", "he", "she")):
        yield from _back_to(use, [owner(sketch.vars, x)], "verb_also_back")


def _next_word(use: Use) -> str:
    question = use.lattice.question
    return question[question.past(use.tag.end, PREPOSITIONS)[-1]]


def _back_to(use: Use, earlier: list[int], feature: str) -> Readings:
    """The verb's object is the first of these that is of its sort."""
    sketch, path, pending = use.sketch, use.tag.meaning, use.sketch.pending
    for above in [i for i in earlier if sketch.vars[i].sort is path[-1].target][:1]:
        also = (*sketch.vars[use.var].also, Also(above, path[0].link, not path[0].forward, pending.negation))
        vars_ = changed(sketch.vars, use.var, also=also)
        done = pending._replace(negation=False)
        yield sketch._replace(vars=vars_, pending=done, tip=use.var), "verb_back", ((feature, 1),)


def _object_after(use: Use) -> Readings:
    """ "Who supplies Acme", "the most reviewed film": it leads on to a new variable."""
    sketch, x, path = use.sketch, use.var, use.tag.meaning
    vars_, var, pending = sketch.vars, sketch.vars[x], sketch.pending
    features: Features = (
        ("verb_of_unsaid", not var.said and sketch.role not in ("filter", "extreme")),
        ("verb_of_us", bool(var.said) and use.lattice.question[use.tag.start - 1] in ("we", "i")),
        ("verb_turns_voice", use.gap.kind == "and" and "verb_other_voice" in dict(use.tag.features)),
        (
            "they_ignored",
            "they" in use.gap.all and any(vars_[i].sort is path[-1].target for i in ancestors(vars_, x)),
        ),
        ("verb_turns_back", var.step is path[0].back and not path[0].link.relation.symmetric),
    )
    line = [x]
    for step in path:
        line += [i for i, v in enumerate(vars_) if v.parent == line[-1] and v.step is step and not v.said][:1]
    if (
        len(line) > len(path)
        and not pending.negation
        and use.join == "and"
        and not vars_[line[-1]].conditions
    ):
        yield sketch._replace(tip=line[-1]), "verb", features  # "directors who directed"
        return
    taken = [i for i, v in enumerate(vars_) if v.parent == x and v.step is path[0]]
    if taken and len(path) == 1 and path[0].to_one and use.gap.kind == "and" and not pending.negation:
        yield sketch._replace(tip=taken[0]), "verb", features  # "a run done by Ann and one done by Bob"
        return
    is_half_made = len(line) == len(path) == 2 and not (pending.negation or use.gap.kind in ("and", "or"))
    if is_half_made and all(condition.filter for condition in vars_[line[1]].conditions):
        vars_ = grown(changed(vars_, line[1], step_said=True), line[1], path[1:], said=True)
    else:
        vars_ = grown(vars_, x, path, use.join, pending.negation, said=True)
    sketch = sketch._replace(vars=vars_, pending=pending._replace(negation=False), tip=len(vars_) - 1)
    yield sketch, "verb", features
    if (pending.most or pending.mode) and use.lattice.question[use.tag.start - 1] in DEGREES:
        ranked = with_rank(sketch, Column(x), Column(sketch.tip, None, "edges"), pending.most or pending.mode)
        yield ranked._replace(tip=x), "extreme", (("most_participle", 1), ("operator_held", -1))
