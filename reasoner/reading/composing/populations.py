"""What a superlative, or "the only", is among, where that is not all that the question says.

In "is Ann the oldest student", the students are not narrowed to Ann before the oldest is found.
"""

from reasoner.reading.composing.measures import Variants
from reasoner.reading.composing.quantifiers import predicate_start
from reasoner.reading.composing.sketch import Move, Rank, Sketch, Vars, changed, is_single
from reasoner.reading.english.tables import POSSESSIVES
from reasoner.reading.question import Question
from reasoner.reading.tagging.lattice import Lattice

RANKING = ("extreme", "rank", "rank_count", "rank_attribute", "mode")


def less_the_subject(sketch: Sketch) -> Vars:
    """Without the name that a yes or no question begins with. Nothing, if it begins otherwise."""
    first = next((move for move in sketch.moves() if move.role in ("name", "filter", "verb", *RANKING)), None)
    own = sketch.vars[0].conditions
    if (
        not first
        or first.role not in ("name", "filter")
        or first.var
        or not own
        or any(c.join != "and" for c in own)
    ):
        return ()
    is_named = (
        is_single(Sketch(changed(sketch.vars[:1], 0, conditions=own[:1])), 0) if own[0].filter else False
    )
    return changed(sketch.vars, 0, conditions=own[1:]) if is_named else ()


def _picks_from_a_few(question: Question, rank: Rank, move: Move) -> bool:
    """ "which of the five oldest", "among the 3 largest"."""
    before = question.words[: move.tag.start]
    is_partitive = any(
        question.says(i, phrase) for i in range(len(before)) for phrase in ("which of", "many of", "any of")
    )
    is_partitive = is_partitive or _taken_up(question, move) is not None
    return rank.limit > 1 and (is_partitive or question[0] in ("of", "among", "amongst"))


def _taken_up(question: Question, move: Move) -> int | None:
    """Where "how many of them" or "which of these" goes on from a ranking."""
    later = (i for i in range(move.tag.end, question.size) if question[i] in ("many", "which", "any"))
    return next(
        (i for i in later if question[i + 1] == "of" and question[i + 2] in ("them", "these", "those")), None
    )


def populations(lattice: Lattice, sketch: Sketch) -> Variants:
    question = lattice.question
    moves = [move for move in sketch.moves() if move.role in RANKING]
    if not (sketch.ranks and moves):
        yield sketch, ()
        return
    rank, move = sketch.ranks[0], moves[0]
    before = question.words[max(0, move.tag.start - 2) : move.tag.start]
    is_owned = not (POSSESSIVES | {"'s"}).isdisjoint(before)
    among: Vars = ()
    if _picks_from_a_few(question, rank, move) or (
        sketch.exists and question[1] == "the" and not less_the_subject(sketch)
    ):
        among = _before_the_predicate(question, sketch, move, moves[1:])
    elif sketch.exists and rank.anchor.var == 0 and not is_owned:
        among = less_the_subject(sketch)
    elif (
        "their" in before
        and move.role in ("extreme", "rank")
        and rank.anchor.var > 0
        and not (sketch.groups or is_single(Sketch(sketch.vars), 0))
    ):
        return  # "failed their latest inspection" has one for each of them
    elif not sketch.exists or (rank.is_local and not is_owned):
        is_open = len(sketch.ranks) > 1 and sketch.ranks[0].anchor == sketch.ranks[1].anchor
        yield from [(sketch, ())] * (not is_open)
        return
    if among and max(rank.anchor.var, rank.measure.var) < len(among) and rank.anchor.var >= 0:
        yield sketch._replace(ranks=(rank._replace(is_local=True, among=among), *sketch.ranks[1:])), ()


def _before_the_predicate(question: Question, sketch: Sketch, ranked: Move, further: list[Move]) -> Vars:
    moves = sketch.moves()
    if question[0] in ("of", "among", "amongst") and "," in question.words[ranked.tag.end :]:
        start: int | None = question.words.index(",", ranked.tag.end)
    else:
        start = _taken_up(question, ranked) or predicate_start(question, moves, ranked.tag.end)
    if start is None or any(move.tag.start < start for move in further):
        return ()
    return [move.vars for move in moves if move.tag.end <= start][-1]
