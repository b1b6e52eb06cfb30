"""The words of a question that ask for more than a path, which BiNet's decoder must not pass over."""

from collections.abc import Collection

from reasoner.reading.composing.finishing import is_yes_or_no
from reasoner.reading.english.tables import NEGATIONS
from reasoner.reading.question import Question
from reasoner.reading.tagging.conditions import comparers
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import operator_tags
from reasoner.reading.tagging.ranks import superlative

KINDS = {
    "counts": "a count",
    "functions": "a total or an average",
    "most": "a superlative",
    "negation": "a negation",
    "order": "an order",
    "each": "a grouping",
}


def may_have_operators(question: Question) -> bool:
    """It takes no look at the graph, whose names and terms can only explain a word away."""
    return bool(_operators(question, (), range(question.size)))


def operators(lattice: Lattice) -> list[tuple[str, str]]:
    """Words that are part of a name or of one of the schema's terms are no operators."""
    terms = {i for m in lattice.mentions if m.is_sure and not m.ties for i in range(m.start, m.end)}
    terms |= {t.end - 1 for tags in lattice.tags for t in tags if "idle_head" in dict(t.features)}
    return _operators(lattice.question, lattice.valued | lattice.settled | terms, lattice.valued)


def _operators(question: Question, taken: Collection[int], valued: Collection[int]) -> list[tuple[str, str]]:
    found = {0: ("yes or no", 1)} if is_yes_or_no(question) else {}
    tags = {
        t.start: t for t in operator_tags(question)[::-1] if t.kind == "operator" and t.meaning.name in KINDS
    }
    for i, word in enumerate(question.words):
        if i in taken or i in found:
            continue
        compared = [
            c
            for c in comparers(question, i)
            if c.op != "=" and (c.adjective or c.end > i + 1 or question[c.end][:1].isdigit())
        ]
        if best := superlative(question, i):
            found[i] = ("a superlative", best[0])
        elif compared or word in ("than", "between", "versus"):
            found[i] = ("a comparison", compared[0].end if compared else i + 1)
        elif i in tags:
            found[i] = (KINDS[tags[i].meaning.name], tags[i].end)
        elif word in NEGATIONS:
            found[i] = ("a negation", i + 1)
        elif word[0].isdigit():
            found[i] = ("a number or a date", i + 1)
        elif word == "or" and any(near in valued for near in (i - 1, i + 1, i + 2)):
            found[i] = ("a choice", i + 1)
    return [(kind, question.typed(i, min(end, question.size))) for i, (kind, end) in sorted(found.items())]
