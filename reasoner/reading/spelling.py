"""When a text that is near a name is another name, and no slip of the keyboard."""

import re
import unicodedata

from reasoner.reading.english import lexicon

_MARKS = re.compile(r"\d+(?:\.\d+)*|[+#]")
_LAST_NUMERAL = re.compile(r"\s([ivx]+|[b-z])$")  # as in "type II" and "vitamin B"
_GENDER_ENDINGS = "aeo"
_SHORTEST_STEM = 4  # letters, as in Maria and Mario


def plain_words(text: str) -> list[str]:
    """Without case or accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in decomposed if not unicodedata.combining(c)))


def marks(name: str) -> list[str]:
    """The numbers and symbols of a name, which must be typed as they are."""
    return _MARKS.findall(name)


def is_other_name(typed: str, stored: str) -> bool:
    """As C is to C++, type II to type III, and Daniela to Daniel."""
    numerals = [_LAST_NUMERAL.findall(text.casefold()) for text in (typed, stored)]
    if marks(typed) != marks(stored) or numerals[0] != numerals[1]:
        return True
    return any(map(_is_other_form, plain_words(typed), plain_words(stored)))


def _is_other_form(typed: str, stored: str) -> bool:
    """Many given names differ in a last vowel. A word that lacks one is a slip, unless it is a name too."""
    stems = [word[:-1] if word[-1] in _GENDER_ENDINGS else word for word in (typed, stored)]
    if typed == stored or stems[0] != stems[1] or len(stems[0]) < _SHORTEST_STEM:
        return False
    return typed != stems[0] or lexicon.is_spelt_right(typed)
