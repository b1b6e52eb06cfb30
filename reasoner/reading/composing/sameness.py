"""What "the same", "other" and "each other" ask of a reading."""

from reasoner.reading.composing.sketch import Also, Sketch, Vars, changed, is_denied, with_condition
from reasoner.reading.english.lexicon import singular
from reasoner.reading.english.tables import IDLE, PEOPLE
from reasoner.reading.question import Question
from reasoner.reading.tagging.tags import Operator


def _turns_back(vars_: Vars, i: int) -> bool:
    """Two things meet at this variable's parent, by the same relation."""
    step, parent = vars_[i].step, vars_[i].parent
    if step is None or vars_[parent].sort.link:
        return False
    beside = (var.step for n, var in enumerate(vars_) if var.parent == parent and n != i)
    return vars_[parent].step is step.back or (parent == 0 and step in beside)


def is_shared(question: Question, sketch: Sketch) -> bool:
    vars_ = sketch.vars
    is_one = "as" not in question.words and any(var.also for var in vars_)
    if is_one or any(_turns_back(vars_, i) for i in range(len(vars_))):
        return True
    links = [var.step.link for var in vars_ if var.step and not var.step.source.link]
    return "as" not in question.words and len(set(links)) < len(links)


def has_a_fellow(question: Question, sketch: Sketch) -> bool:
    """ "another team" needs a first team, and "who else" someone to be other than."""
    moves, vars_ = sketch.moves(), sketch.vars
    at = next(n for n, move in enumerate(moves) if move.tag.meaning == Operator("mark", "other"))
    if question[moves[at].tag.start - 1] in ("each", "one"):
        return False
    if (
        question[moves[at].tag.start] == "another"
        and "one" in question.words[: moves[at].tag.start]
        and not question.is_content(moves[at].tag.end)
    ):
        return False  # "made by one and sold by another" needs the two to differ
    if question[moves[at].tag.start] == "else":
        x = next((move.var for move in reversed(moves[:at]) if move.var >= 0), 0)
    else:
        following = next((move for move in moves[at + 1 :] if move.tag.kind != "operator"), None)
        if (
            following
            and following.role == "skip"
            and singular(question[following.tag.start]) not in PEOPLE | IDLE
        ):
            return False
        x = following.var if following and 0 <= following.var < len(vars_) else 0
    is_excepted = any(c.negated and c.filter for c in vars_[x].conditions)
    return is_excepted or any(i != x and var.sort is vars_[x].sort for i, var in enumerate(vars_))


def without_the_named(sketch: Sketch) -> Sketch:
    """Nobody is among their own co-workers."""
    x, vars_ = sketch.outputs[0].var, sketch.vars
    for i, var in enumerate(vars_) if not sketch.exists else ():
        names = [c for c in var.conditions if c.filter and c.filter.op == "named" and not c.negated]
        is_joined = i != x and (i == 0 or var.step is not None) and not is_denied(vars_, i)
        if is_joined and var.sort is vars_[x].sort and len(names) == 1:
            return sketch._replace(vars=with_condition(vars_, x, names[0]._replace(join="and", negated=True)))
    return sketch


def both_ways(sketch: Sketch) -> Sketch | None:
    """ "follow each other". A condition other than a name would have to hold of both, so there is none."""
    vars_, first, last = sketch.vars, sketch.vars[0], sketch.vars[-1]
    if not (last.step and last.step_said and last.sort is first.sort) or sketch.measured:
        return None
    link, conditions = last.step.link, [c for var in vars_ for c in var.conditions]
    is_plain = all(
        c.join == "and" and not c.negated and (not c.filter or c.filter.op == "named") for c in conditions
    )
    if not is_plain or len(vars_) != len(link.forward) + 1:
        return None
    back = () if link.relation.symmetric else (Also(0, link, not last.step.forward),)
    return sketch._replace(vars=changed(vars_, len(vars_) - 1, also=back))
