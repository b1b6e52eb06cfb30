"""What wordings show of their words: which are common, which narrow nothing, and which name a relation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress

from kgstore.snapshot import Array, relation_of
from reasoner.reading.decode.routes import Route
from reasoner.reading.decode.wording import FUNCTION_WORDS, OTHER, TOPIC, folded_words
from reasoner.reading.english.tables import PEOPLE
from reasoner.training.wordings import Wording

ENOUGH = 3  # wordings that must use a word before they show anything of it
PLAIN_SHARE = 0.8  # of a word's wordings that a path must answer exactly
STEADY = 0.9  # of a word's wordings that must follow its relation


def words_of(wording: str) -> set[str]:
    return set(folded_words(wording.replace(TOPIC, "")))


def _uses(wordings: Iterable[Wording]) -> Counter[str]:
    return Counter(word for wording in wordings for word in words_of(wording.text))


def common_words(wordings: Sequence[Wording]) -> set[str]:
    """Those that are no part of a name, as several wordings use them, or one does with several topics."""
    repeated = _uses(wording for wording in wordings if len(wording.asked) > 1)
    return {word for word, n in _uses(wordings).items() if n >= ENOUGH or word in repeated}


def plain_words(wordings: Sequence[Wording], is_exact: Array) -> set[str]:
    """A word asks for no more than a path where plain paths answer its questions exactly."""
    uses, exact = _uses(wordings), _uses(compress(wordings, is_exact))
    return {word for word, n in exact.items() if n >= max(ENOUGH, PLAIN_SHARE * uses[word])}


def relation_words(*sources: Sequence[tuple[str, Route]]) -> dict[str, int]:
    """The words that nearly always come with one relation, in each source of wordings that uses them."""
    meant: dict[str, set[int]] = {}
    uses: Counter[str] = Counter()
    for source in sources:
        paths = [(text, {*map(relation_of, route.steps)}) for text, route in source if OTHER not in text]
        everywhere, beside = _steady([own for _, own in paths]), defaultdict[str, list[set[int]]](list)
        for text, relations in paths:
            for word in words_of(text) - FUNCTION_WORDS - PEOPLE:
                beside[word].append(relations)
        for word, found in beside.items():
            steady = _steady(found) - everywhere
            meant[word] = meant.get(word, steady) & steady
            uses[word] += len(found)
    return {word: min(own) for word, own in sorted(meant.items()) if len(own) == 1 and uses[word] >= ENOUGH}


def _steady(paths: Sequence[set[int]]) -> set[int]:
    """The relations that nearly all of the paths follow."""
    return {relation for relation, n in Counter(chain(*paths)).items() if n >= STEADY * len(paths)}
