"""Variants of a wording, so that the parser meets other words and looser grammar than its few examples."""

from collections.abc import Collection

import numpy as np

from reasoner.reading.decode.lexicon import Lexicon
from reasoner.reading.decode.thesaurus import mates
from reasoner.reading.decode.wording import FUNCTION_WORDS

REPLACED = 0.3  # the chance for each word that has stand-ins
SLIPPED = 0.05  # for each small word, of being dropped; of being changed; and of another one before it
STRAY = 0.3  # for a wording, of a word that means nothing here; such a word alone is no reason to decline
_SMALL = "a the is are was were has have been do does did that which what who of in on for to it some".split()  # noqa: SIM905
_TELLING = frozenset({"by", "s", "with", "same", "also", "when", "where", "who", "whose"})


class Rewording:
    """`vocabulary` holds the words that wordings use already, and `strays` some that are like none."""

    def __init__(
        self, lexicon: Lexicon, vocabulary: Collection[str], strays: list[str], rng: np.random.Generator
    ) -> None:
        words = sorted(set(vocabulary) - FUNCTION_WORDS)
        near, self.rng = lexicon.stand_ins(words), rng
        self._strays = strays
        self._others = {
            word: [options for options in (near.get(word), lexicon.unclaimed(mates(word))) if options]
            for word in words
        }

    def __call__(self, wording: str) -> str:
        words, draws = [], self.rng.random((len(wording.split()), 4)).tolist()
        for word, (draw, insert, source, choice) in zip(wording.split(), draws, strict=True):
            if insert < SLIPPED:
                words.append(_SMALL[int(source * len(_SMALL))])
            if (sources := self._others.get(word)) and draw < REPLACED:
                options = sources[int(source * len(sources))]
                words.append(options[int(choice * len(options))])
            elif word not in FUNCTION_WORDS or word in _TELLING or draw > 2 * SLIPPED:
                words.append(word)
            elif draw > SLIPPED:
                words.append(_SMALL[int(choice * len(_SMALL))])
        if self.rng.random() < STRAY:
            place, stray, small = self.rng.integers(
                [len(words) + 1, len(self._strays), 2 * len(_SMALL)]
            ).tolist()
            words[place:place] = [*_SMALL[small : small + 1], self._strays[stray]]
        return " ".join(words) or wording
