"""What a span of a question may mean."""

from typing import Any, Literal, NamedTuple, TypeAlias

from kgstore.graph import Entity
from reasoner.reading.sorts import Attribute, Path, Sort, Step

Features: TypeAlias = tuple[tuple[str, float], ...]
"""The evidence for or against a choice. The ranker has a weight for each name."""

Kind: TypeAlias = Literal[
    "thing",  # "customers": a Noun
    "wh",  # "who": a Noun
    "role",  # "suppliers", of something: a Noun with a path
    "verb",  # "supplies": a Path from its subject to its object
    "lack",  # "unassigned": a Path that it does not have
    "attribute",  # "price": a tuple of Attributes, as "name" may be a first and a last
    "name",  # "Acme": a Filter
    "filter",  # "older than 30": a Filter
    "versus",  # "older than", something else: a Versus
    "extreme",  # "oldest": an Extreme
    "operator",  # "not", "how many": an Operator, which waits for its argument
    "tally",  # "at least twice", "most often": an Operator on a count of something that is not said
    "skip",  # a word with no meaning of its own
]


class Named(NamedTuple):
    """Entities, and the words that led to them."""

    typed: str
    texts: tuple[str, ...]
    entities: tuple[Entity, ...]
    bearers: int  # which `entities` may not all hold


class Period(NamedTuple):
    """From a day or moment up to, and without, another, in ISO 8601."""

    start: str
    stop: str

    @property
    def years(self) -> tuple[int, int] | None:
        """The first and last, if it is made of whole years."""
        is_whole = self.start[4:] == self.stop[4:] == "-01-01"
        return (int(self.start[:4]), int(self.stop[:4]) - 1) if is_whole else None


class Span(NamedTuple):
    """What starts at a filter's attribute, and ends at this one, overlaps the period."""

    end: Attribute
    period: Period


class Filter(NamedTuple):
    """`op` is a comparison's, or "named", "is_a", "missing", "month", "weekday", "multiple" or "during"."""

    attribute: Attribute | None
    op: str
    value: Any = None
    negated: bool = False


class Noun(NamedTuple):
    plural: bool
    filter: Filter | None = None  # "engineers" are the people whose job is that
    path: Path = ()  # from the bearer of a role to what it is of
    category: Path = ()  # to what the filter is on, where "cats" are the pets of that species
    is_counted: bool = False  # "order count"


class Versus(NamedTuple):
    attribute: Attribute
    op: str
    function: str | None  # of the other things' values
    is_own: bool = False  # each thing has its own others, as in "than their manager"
    shared: Attribute | Step | None = None  # or those that have this in common with it


class Rival(NamedTuple):
    """What a count is tested against: that of a named thing, the average count, or all that there are."""

    kind: Literal["named", "average", "all"]
    sort: Sort | None = None
    name: Filter | None = None
    factor: int = 1  # "twice as many"


class Extreme(NamedTuple):
    attribute: Attribute
    descending: bool
    before_noun: bool
    skip: int = 0  # "the third order" is the earliest after two


class Operator(NamedTuple):
    name: str  # a field of `Pending`
    value: Any = True


class Tag(NamedTuple):
    start: int
    end: int
    kind: Kind
    sort: Sort | None
    meaning: Any
    features: Features = ()
