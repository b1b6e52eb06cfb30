"""What wordings show of their words: which are common, which narrow nothing, and which name a relation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress, product

from kgstore.snapshot import Array, Snapshot, relation_of
from reasoner.reading.decode.lexicon import split_name
from reasoner.reading.decode.operators import is_operator
from reasoner.reading.decode.routes import Route
from reasoner.reading.decode.wording import (
    FUNCTION_WORDS,
    OTHER,
    SMALL_WORDS,
    TOPIC,
    folded_words,
    part_of_speech,
)
from reasoner.reading.english.lexicon import is_word
from reasoner.reading.english.tables import PEOPLE
from reasoner.training.wordings import Wording

ENOUGH = 3  # wordings that must use a word before they show anything of it
QUALIFIERS = 2  # that must use an adjective or an adverb, which one answer may satisfy by luck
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


def harmless_words(
    snapshot: Snapshot, routes: Sequence[tuple[str, Route]], is_exact: Array
) -> dict[str, list[int]]:
    """The words of a relation's whole name, and those whose questions it has always answered exactly."""
    shown: dict[tuple[str, int], list[bool]] = defaultdict(list)
    names = {node.name.casefold() for node in snapshot.nodes}
    for (text, route), exact in zip(routes, is_exact.tolist(), strict=True):
        for pair in product(words_of(text) - names, {*map(relation_of, route.steps)}):
            shown[pair].append(exact and OTHER not in text)
    pairs = {(word, i) for i, name in enumerate(snapshot.relations) for word in split_name(name)}
    for (word, relation), own in shown.items():
        if all(own) and len(own) >= (QUALIFIERS if part_of_speech(word) in "ar" else 1):
            pairs.add((word, relation))
    found = defaultdict(list)
    for word, relation in sorted(pairs):
        if word not in SMALL_WORDS and is_word(word) and not is_operator(word):
            found[word].append(relation)
    return dict(found)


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
