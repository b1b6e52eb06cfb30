"""A remark before a question, which says why it is asked: "I'm doing the newsletter. Which ...?"."""

from collections.abc import Callable

from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import BE, DO, FOCUSING, HAVE, NEGATIONS, NUMBERS, OCCASIONS, RELATIVES
from reasoner.reading.question import Question
from reasoner.reading.tagging.operator_words import OPERATOR_WORDS

ASKING = RELATIVES - {"that"} | BE | DO | HAVE | {"how"}
SPEAKERS = frozenset({"i", "we", "there", "got", "someone", "somebody"})
WANTING = frozenset({"want", "need", "ask", "wonder"})


def aside(question: Question, is_label: Callable[[int], bool]) -> range:
    """The positions of the remark, if nothing in it but a name could narrow the question."""
    end = next((i for i in range(2, question.size) if _starts_anew(question, i)), 0)
    words = [i for i in range(end) if not question.is_marked(i)]
    lemmas = {lemma for i in words for lemma in lexicon.lemmas(question[i])}
    is_statement = question[0] not in ASKING and (
        question[0] in SPEAKERS or not (OCCASIONS | WANTING).isdisjoint(lemmas)
    )
    may_narrow = any(
        question[i] in NEGATIONS
        or question[i] in OPERATOR_WORDS
        or question[i] in NUMBERS
        or question[i].isdigit()
        or lexicon.graded(question[i])
        or is_label(i)
        for i in words
    )
    return range(end if is_statement and not may_narrow and FOCUSING.isdisjoint(lemmas) else 0)


def _starts_anew(question: Question, i: int) -> bool:
    is_set_off = question[i - 1] in (".", "!", ":", ";", ",", "-", "–", "—") and i - 1 not in question.quoted
    is_reported = question.says(i - 2, "to know") or question[i - 1] in ("asks", "asked", "asking")
    is_request = question[0] == "for" and question[i] in ("i", "we") and question[i + 1] in WANTING
    return is_request or ((is_set_off or is_reported) and question[i] in ASKING)
