"""What a word that no tag took is, judged by its neighbours alone."""

from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import (
    BE,
    DETERMINERS,
    EXISTENCE,
    FUNCTION_WORDS,
    IDLE,
    IDLE_HEADS,
    LIGHT_VERBS,
    NEGATIONS,
    NUMBERS,
    PLAIN_VERBS,
    POSSESSIVES,
    PREPOSITIONS,
    REQUESTS,
    UNITS,
    WHOLES,
)
from reasoner.reading.question import SENTENCE_ENDS, Question
from reasoner.reading.tagging.operator_words import AGGREGATES
from reasoner.reading.tagging.operators import is_exactly_one, is_universal

HARMLESS = frozenset({"total", "overall", "combined", "number", "much"})  # "the total number of"
BEFORE_MODIFIER = (DETERMINERS | PREPOSITIONS | REQUESTS) - {"that", "to"} | {
    "many",
    "most",
    "each",
    "",
    "'s",
}


def _is_modifier(question: Question, i: int) -> bool:
    if question[i - 1] in ("what", "which"):
        return i == 1 or question[i - 2] in PREPOSITIONS or lexicon.verbness(question[i]) <= 0.5
    before = question[i - 1]
    return (
        before in BEFORE_MODIFIER
        or before in AGGREGATES
        or before in NUMBERS
        or before in ("no", "first")
        or (before.isdigit() and len(before) < 4)
    )


def is_idle_word(question: Question, i: int) -> bool:
    word, before, after = question[i], question[i - 1], question[i + 1]
    if lexicon.singular(word) in UNITS:  # "in dollars", "the year 2005"
        return before == "in" or before in UNITS or (word in ("year", "years") and before in ("the", "both"))
    if word == "exactly" and (after in NUMBERS or after.isdigit()):
        return False
    if is_exactly_one(question, i) or (question.says(i, "away from") and "far" not in question.words):
        return lexicon.singular(before) in UNITS  # "5 miles away from"
    if word == "like" and question.is_marked(i + 1) and before not in ("would", "'d", "i"):
        return False
    if word == "including" and (before == "," or question[i + 2] == "ones"):
        return question[i + 1] in DETERMINERS  # "..., including cancelled ones" narrows nothing to them
    if word in ("share", "shares") and after == "a" and lexicon.is_plural(before):
        return False
    if word == "inclusive":
        return not {"between", "from", "to"}.isdisjoint(question.words)
    if is_universal(question, i):
        return True
    if word == "only":  # "showing only the name"
        return (before == "count" or not REQUESTS.isdisjoint(lexicon.lemmas(before))) and after in DETERMINERS
    if word in ("total", "overall", "combined") and question.is_content(i + 1):
        return after in ("number", "count", "amount") or "many" in question.words[:i]
    is_whole = word in WHOLES and before in ("the", "our") and not question.is_content(i + 1)
    is_within = question[i - 2] in ("in", "of", "across", "at", "on", "within")
    if is_whole and (is_within or lexicon.base(question[i - 2], "v") in ("join", "leave")) and after != "of":
        return True
    if word == "own" and before in POSSESSIVES:
        return False
    if word == "different" and before == "a":  # "from a different vendor"
        return False
    if (
        word == "different"
        and not POSSESSIVES.isdisjoint(question.words[i:])
        and "from" in question.words[i:]
    ):
        return False  # "in a different country from their parent"
    is_counted = not {"many", "number"}.isdisjoint(question.words) and NEGATIONS.isdisjoint(question.words)
    if is_counted and lexicon.base(word, "v") in EXISTENCE and after in ("", ".", "?"):
        return True
    if word == "used" and after == "to" and (before == "who" or question[i + 2] == "be"):
        return False
    if word == "worth":
        return "many" in question.words or after in ("more", "less", "over", "under", "at")
    if lexicon.singular(word) in IDLE_HEADS:
        return not question.is_content(i + 1) and after != "of"
    if word not in LIGHT_VERBS and not word.endswith("s") and lexicon.base(word, "v") in LIGHT_VERBS:
        is_state = before in BE and (not after or after in SENTENCE_ENDS)  # "invoices that were received"
        return not is_state and not (_is_modifier(question, i) and question.is_content(i + 1))  # "used cars"
    lemmas = lexicon.lemmas(word)
    is_subject = (
        before in ("who", "that", "which", "not") or i - 1 in question.capitals or lexicon.is_plural(before)
    )
    is_noun = before in ("the", "a", "an") or after == "-"
    is_request = word in REQUESTS and not (is_subject or is_noun)  # not "who return goods"
    return word in HARMLESS or is_request or bool(IDLE & lemmas or LIGHT_VERBS & lemmas)


def is_operator_word(word: str) -> bool:
    is_figure = not word.isalpha() and word not in UNITS and "_" not in word
    return is_figure or word in NUMBERS or lexicon.graded(word) is not None


def is_verb_here(question: Question, i: int) -> bool:
    word, after = question[i], question[i + 1]
    can_be = bool(lexicon.base(word, "v")) and after in FUNCTION_WORDS and after != "of"
    is_predicate = question[i - 1] in BE and after in PREPOSITIONS  # "is responsible for"
    can_be = can_be or (
        lexicon.base(word, "v") == word and lexicon.is_plural(question[i - 1]) and word in PLAIN_VERBS
    )
    return (lexicon.verbness(word) > 0.25 or can_be or is_predicate) and not _is_modifier(question, i)
