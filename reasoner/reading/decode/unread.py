"""Words that narrow a question and that its reading left out. Answering past them would mislead."""

from collections.abc import Callable, Collection, Sequence

from reasoner.reading.decode.thesaurus import kind_words
from reasoner.reading.decode.wording import Span, Word, words

_OPENERS = frozenset({"which", "what", "list", "the", "all", "any"})
# "Which three countries" says how many answers there are, and excludes none.
_FEW = frozenset("two three four five six seven eight nine ten 2 3 4 5 6 7 8 9".split())  # noqa: SIM905


def unread_words(
    text: str, linked: Sequence[Span], strange: Callable[[Word], bool], labels: Collection[str]
) -> str | None:
    """An unknown name ("with Blorp Zorgon"), or an unknown word before a type ("which animated films")."""
    found = words(text)
    odd = [strange(word) and not any(word.span.overlaps(span) for span in linked) for word in found]
    for i, word in enumerate(found):
        if odd[i] and word.capital and not text[: word.span.start].rstrip().endswith((".", "?", "!", ":")):
            last = (
                next((j for j in range(i, len(found)) if not (odd[j] and found[j].capital)), len(found)) - 1
            )
            return text[word.span.start : found[last].span.end]
        if odd[i] and 0 < i < len(found) - 1 and found[i - 1].folded in _OPENERS:
            noun = found[i + 1].folded
            if word.folded in _FEW and found[i - 1].folded not in {"list", "any"}:
                continue
            if kind_words(noun) or noun in labels or noun.removesuffix("s") in labels:
                return text[slice(*word.span)]
    return None
