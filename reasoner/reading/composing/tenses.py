"""Whether a question is about the edges that hold now, or about those that have ended too."""

from reasoner.reading.composing.measures import Variants
from reasoner.reading.composing.sketch import Sketch, changed
from reasoner.reading.english.lexicon import base
from reasoner.reading.english.tables import HAVE
from reasoner.reading.question import Question
from reasoner.reading.tagging.lattice import Lattice

PRESENT = frozenset({"is", "are", "am", "do", "does", "'s", "'re"})
PAST = frozenset({"was", "were", "did", "been", "ever"})


def tenses(lattice: Lattice, sketch: Sketch) -> Variants:
    """ "who has supplied it" and "who took it on in 2020" take in those who no longer do."""
    question, vars_ = lattice.question, sketch.vars
    is_now = any(mark in (("mark", "current"), ("mark", "ended")) for mark in sketch.marks)
    for i, var in enumerate(() if is_now else sketch.vars):
        link = var.sort.link
        if link and link.relation.ended_by and not var.mark:
            times = (c.filter.attribute for c in var.conditions if c.filter and c.filter.op != "missing")
            is_dated = any(time and time.is_time for time in times)
            verbs = (
                m.tag.start for m in sketch.moves() if m.tag.kind == "verb" and m.tag.meaning[0].link is link
            )
            if is_dated or "ever" in question.words or any(_is_past(question, verb) for verb in verbs):
                vars_ = changed(vars_, i, mark="ever")
    yield sketch._replace(vars=vars_), ()


def _is_past(question: Question, verb: int) -> bool:
    """The nearest auxiliary tells, or else a past form straight after "who"."""
    word = question[verb]
    is_past_form = base(word, "v") != word and not word.endswith(("s", "ing"))
    auxiliary = next((w for w in reversed(question.words[:verb]) if w in PRESENT | PAST | HAVE), None)
    if auxiliary is None:
        return is_past_form and verb == 1
    return auxiliary in PAST or (auxiliary in HAVE and is_past_form)
