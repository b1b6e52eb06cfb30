"""A question as a row of tokens."""

import re
from itertools import compress
from typing import NamedTuple

from rapidfuzz.distance import OSA

from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import FUNCTION_WORDS, IDLE, NEGATIONS, PLAIN_VERBS, REQUESTS

_TOKEN = re.compile(
    r"""\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?(?![\w-])  # a date
    | \d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d) | \d+\.\d+
    | \d+(?=(?:km|kg|cm|mm|ms|gb|mb|tb|mph|lbs|hrs|mins)\b)
    | n't\b | (?<=\w)'(?:s|re|ve|d|ll|m)\b | [^\W_]+?(?=n't\b)
    | [^\W_]+(?:[+\#]+(?!\w))?
    | [<>!]= | =[<>] | <> | [^\w\s]""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(r"""\[([^\]]+)\]|"([^"]+)"|(?<!\w)'(.+?)'(?!\w)|`([^`]+)`""")
_PLAIN_QUOTES = str.maketrans("’\u2018“”", "''\"\"")
_CLIPPED = {"ca": "can", "wo": "will"}  # before "n't"
_OFTEN_MISSPELT = sorted(
    {word for word in FUNCTION_WORDS | IDLE | PLAIN_VERBS | REQUESTS if len(word) > 2}
    | {"average", "maximum", "minimum", "number", "ascending", "descending", "than", "equal", "greater"}
    | {"highest", "lowest", "largest", "smallest", "between", "alphabetical"}
)
_UNMISTAKABLE = ("what", "which", "where", "equal")
SHORT = 5  # letters
SENTENCE_ENDS = frozenset(".?!;")
SYMBOLS = frozenset({"<", ">", "<=", ">=", "!=", *"*+~≈±\u00d7÷^"})  # punctuation with a meaning
_PLAIN_SYMBOLS = {"≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "≠": "!=", "<>": "!="}


class Token(NamedTuple):
    word: str  # in lower case
    start: int
    end: int


class Quote(NamedTuple):
    """The tokens between two quotation marks or brackets."""

    start: int
    end: int
    text: str
    bracketed: bool


@lexicon.remember
def _respelt(word: str) -> str:
    """A slip in a word that shapes the sentence. In most short words it can only be two letters exchanged."""
    if lexicon.is_spelt_right(word) or word in FUNCTION_WORDS | NEGATIONS or not word.isalpha():
        return word
    near = [right for right in _OFTEN_MISSPELT if OSA.distance(word, right) == 1]
    is_safe = (len(r) > SHORT or r in _UNMISTAKABLE or sorted(r) == sorted(word) for r in near)
    return next(compress(near, is_safe), word)


class Question:
    def __init__(self, text: str) -> None:
        self.text = text.translate(_PLAIN_QUOTES)
        self.tokens: list[Token] = []
        self.quotes: dict[int, Quote] = {}
        done = 0
        for quoted in _QUOTED.finditer(self.text):
            self._split(done, quoted.start())
            first, (start, end) = len(self.tokens), quoted.span(quoted.lastindex or 0)
            self._split(start, end)
            if len(self.tokens) > first:
                self.quotes[first] = Quote(first, len(self.tokens), self.text[start:end], quoted[0][0] == "[")
            done = quoted.end()
        self._split(done, len(self.text))
        self.words = [token.word for token in self.tokens]
        self.size = len(self.words)
        self.quoted = {i for quote in self.quotes.values() for i in range(quote.start, quote.end)}
        self.words = [word if i in self.quoted else _respelt(word) for i, word in enumerate(self.words)]
        for i in range(1, self.size):
            is_compared = lexicon.graded(self[i - 1]) or {self[i - 1], self[i - 2]} & {
                "more",
                "less",
                "fewer",
            }
            if self[i] == "then" and is_compared:
                self.words[i] = "than"
        self.content = [word[0].isalpha() and word not in FUNCTION_WORDS for word in self.words]
        upper = {i for i, token in enumerate(self.tokens) if self.text[token.start].isupper()}
        inner = {i for i in upper if i and self[i - 1] not in SENTENCE_ENDS and self[i] != "i"}
        is_shouted = len(upper) > 3 and all(i in upper for i, w in enumerate(self.words) if w.isalpha())
        self.capitals = set() if is_shouted else inner

    def _split(self, start: int, end: int) -> None:
        first = len(self.tokens)
        for found in _TOKEN.finditer(self.text, start, end):
            word = _PLAIN_SYMBOLS.get(found[0], found[0].lower())
            if len(self.tokens) > first and (joined := lexicon.phrase(self.tokens[-1].word, word)):
                self.tokens[-1] = Token(joined, self.tokens[-1].start, found.end())
            else:
                self.tokens.append(
                    Token(
                        _CLIPPED.get(word, word) if self.text[found.end() :][:3] == "n't" else word,
                        *found.span(),
                    )
                )

    def __getitem__(self, i: int) -> str:
        return self.words[i] if 0 <= i < len(self.words) else ""

    def says(self, i: int, phrase: str) -> bool:
        """The words from `i` on begin with this phrase."""
        words = phrase.split()
        return i >= 0 and self.words[i : i + len(words)] == words

    def typed(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def is_content(self, i: int) -> bool:
        return 0 <= i < self.size and self.content[i]

    def is_marked(self, i: int) -> bool:
        """A capital letter or quotation marks say that this is a name or a value."""
        return i in self.capitals or i in self.quoted

    def past(self, i: int, words: frozenset[str] | set[str]) -> range:
        """The positions that are reached from `i` by passing over none or more of these words."""
        end = i
        while self[end] in words:
            end += 1
        return range(i, end + 1)
