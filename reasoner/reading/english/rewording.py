"""Turns of phrase that put words in an unusual order, and the order in which the grammar reads them."""

import re

from reasoner.reading.english.tables import NUMBERS

_NUMBER = rf"(?:\d[\d,.]*|{'|'.join(NUMBERS)})"
_REORDERINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        # "3 claims or more"
        (rf"\b({_NUMBER}) ([a-z]+(?: [a-z]+)?) or (more|less|fewer)\b(?! than)", r"\1 or \3 \2"),
        # "paid more per hour than"
        (r"\b(more|less) ((?:per|an?) [a-z]+) than\b", r"\2 \1 than"),
        # "lowest stock first"
        (r", (?:the |with the )?([a-z]+est) ([a-z]+(?: [a-z]+)?) first\b", r", sorted by \2 \1 first"),
        # "how many days did it take from A to B"
        (r"\bdays (?:did|does) (.+?) take ((?:from|between) [^?.]+)", r"days \2 does \1 have"),
        # "club by club"
        (r"\b([a-z]{3,}) by \1\b", r"for each \1"),
        # "tickets opened in May, how many?"
        (r"^(?![Hh]ow )([^,?.]+)[,:] how many\W*$", r"how many \1"),
        (r"\bin all(?=\s*(?:[.?]|$))", "in total"),
        (r"(?<!\d)(?<!\d )% of\b", " percent of"),
    )
]


def in_plain_order(text: str) -> str:
    for pattern, plain in _REORDERINGS:
        text = pattern.sub(plain, text)
    return text
