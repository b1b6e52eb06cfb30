"""What held on a date: "who owned it on 1 July 2022", of edges and things that start and end."""

from reasoner.reading.english.lexicon import lemmas
from reasoner.reading.english.tables import BEGINNINGS, ENDINGS
from reasoner.reading.question import Question
from reasoner.reading.sorts import Attribute
from reasoner.reading.tagging import literals
from reasoner.reading.tagging.conditions import Said
from reasoner.reading.tagging.tags import Filter, Period, Span


def held_during(question: Question, i: int, start: Attribute, said: Said) -> Filter | None:
    """None where the words are about a beginning or an end, as in "who joined in 2022"."""
    is_as_of = question.says(i, "as of") or question.says(i, "as at")
    period = literals.years(said.value, said.value) if literals.is_year(said.value) else said.value
    if not (start.end and isinstance(period, Period) and (said.op in (None, "=") or is_as_of)):
        return None
    if any(not (BEGINNINGS | ENDINGS).isdisjoint(lemmas(word)) for word in question.words[:i]):
        return None
    is_state = start.sort.link is not None and start.sort.link.relation.ended_by == start.end.key
    is_day = (
        not period.years and period.start[8:] != period.stop[8:] and question[i - 1] in ("on", "of", "at")
    )
    is_able = period.years or not start.is_year
    return (
        Filter(start, "during", Span(start.end, period))
        if is_able and (is_state or is_day or is_as_of)
        else None
    )
