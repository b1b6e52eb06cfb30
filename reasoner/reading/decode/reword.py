"""Variants of a wording, so that the parser meets other words and looser grammar than its few examples."""

from collections.abc import Collection
from random import Random

from reasoner.reading.decode.lexicon import Lexicon
from reasoner.reading.decode.patterns import SLIPS, TELLING, VAGUE_VERBS
from reasoner.reading.decode.thesaurus import mates
from reasoner.reading.decode.wording import FUNCTION_WORDS
from reasoner.reading.english.lexicon import verbness

REPLACED = 0.3  # the chance for each word that has stand-ins
SLIPPED = 0.05  # for each small word, of being dropped; of being changed; and of another one before it
STRAY = 0.2  # for a wording, of a word that means nothing here, which is for the decoder's checks to judge
BLURRED = 0.25  # for a wording, of losing a relation's verb. The parser then learns to leave that step open


class Rewording:
    def __init__(
        self,
        lexicon: Lexicon,
        vocabulary: Collection[str],
        relation_words: Collection[str],
        strays: list[str],
        rng: Random,
    ) -> None:
        """`vocabulary` holds the words that wordings use already, and `strays` some that are like none."""
        words = sorted(set(vocabulary) - FUNCTION_WORDS)
        near, self._rng, self._strays = lexicon.stand_ins(words), rng, strays
        self._verbs = {word for word in relation_words if verbness(word) > 0.5}
        self._others = {
            word: [options for options in (near.get(word), lexicon.unclaimed(mates(word))) if options]
            for word in words
        }

    def __call__(self, wording: str) -> str:
        rng, words = self._rng, wording.split()
        verbs = [i for i, word in enumerate(words) if word in self._verbs]
        if verbs and rng.random() < BLURRED:
            words[rng.choice(verbs)] = rng.choice(VAGUE_VERBS)
        words = [new for word in words for new in self._varied(word)]
        if rng.random() < STRAY:
            small = [rng.choice(SLIPS)] * rng.randrange(2)
            words.insert(rng.randint(0, len(words)), " ".join([*small, rng.choice(self._strays)]))
        return " ".join(filter(None, words)) or wording

    def _varied(self, word: str) -> list[str]:
        rng, draw = self._rng, self._rng.random()
        before = [rng.choice(SLIPS)] if rng.random() < SLIPPED else []
        if (sources := self._others.get(word)) and draw < REPLACED:
            return [*before, rng.choice(rng.choice(sources))]
        if word not in FUNCTION_WORDS or word in TELLING or draw > 2 * SLIPPED:
            return [*before, word]
        return [*before, rng.choice(SLIPS)] if draw > SLIPPED else before
