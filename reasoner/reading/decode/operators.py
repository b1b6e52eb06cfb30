"""The words that may ask for more than a path. To the decoder they are neither names nor synonyms."""

from functools import lru_cache

from reasoner.reading.english.lexicon import graded
from reasoner.reading.tagging.operator_words import OPERATOR_WORDS


@lru_cache(maxsize=50_000)
def is_operator(word: str) -> bool:
    return word in OPERATOR_WORDS or graded(word) is not None
