"""Questions that need more than paths. Declining beats answering as if the constraint were absent."""

import re
from collections.abc import Collection
from functools import lru_cache

_GRADABLE = (
    "(?:old|young|new|long|short|bigg|small|larg|high|low|tall|great|cheap|earli|lat|fast|slow|near|clos"
    "|far|farth|furth|busi|rich|poor|heavi|light|few|wid|deep|hott|cold|funni|scari|strong|pric[ei]e?)"
)
_ENTITY = r"\[(?:topic|other)\]"
_CUES = {
    "a count": r"(?:how|as) (?:many|much|often)|number of|count|total|sum of|average|percentage|%",
    "a superlative": rf"{_GRADABLE}est|most|least|best|worst|top|first|last|maximum|minimum|debut"
    r"|second|third|recent|recently|(?:sort|sorted|order|ordered|rank|ranked) by",
    "a comparison": rf"than|compare|compared|versus|vs|more|less|fewer|{_GRADABLE}er|better|worse|[<>]",
    "a negation": r"not|never|no|none|nobody|neither|nor|without|except|excluding|besides|apart from"
    r"|(?:is|are|was|were|do|does|did|has|have|had)(?:n t|nt)|cannot|non",
    "a date or number filter": r"before|after|since|until|prior to|between(?= )|during|ago|decade|century"
    rf"|(?:over|under|above|below|exceeding) {_ENTITY}"
    r"|(?:(?<!what )(?<!which )(?<!the )|(?=\d\d|\d[a-z]))\d+\w*"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ties"
    r"|(?:this|next) (?:year|month|week)",
    "a choice between entities": rf"{_ENTITY} or|or (?:\w+ ){{0,2}}{_ENTITY}",
}
_PATTERNS = {kind: re.compile(rf"(?<!\S)(?:{cue})(?!\S)") for kind, cue in _CUES.items()}


@lru_cache(maxsize=50_000)
def cues(wording: str) -> tuple[tuple[str, str], ...]:
    """The kind of each constraint in a wording, and the words that show it."""
    return tuple((kind, m[0]) for kind, pattern in _PATTERNS.items() for m in pattern.finditer(wording))


def unsupported(wording: str, plain: Collection[str]) -> str | None:
    """Why the wording cannot be answered. `plain` holds cues that are only part of a relation's name."""
    for kind, cue in cues(wording):
        if cue not in plain:
            return f"'{cue}' asks for {kind}, which is not supported yet. Ask for the whole set instead."
    return None
