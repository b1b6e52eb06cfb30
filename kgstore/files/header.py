"""What the names of a table's columns suggest. Whether the data bears it out is for `roles` to say."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product

from kgstore.files.headings import Heading
from kgstore.files.options import FileOptions
from kgstore.files.table import Shape
from kgstore.schema import NAME_PROPERTIES

# The words for an edge's two ends, surest first.
ENDS = (
    (("head", "tail"), ("subject", "object"), ("subj", "obj"), ("node1", "node2"), ("entity1", "entity2")),
    (("s", "o"), ("h", "t")),
    (("source", "target"), ("source", "destination"), ("src", "dst"), ("src", "dest"), ("from", "to")),
    (("start", "end"),),
)
END_SUFFIXES = ("", "id", "nodeid", "node", "entity", "key", "name")
RELATIONS = (
    *("relation", "predicate", "relationship", "rel", "pred", "relationtype", "relationshiptype", "reltype"),
    *("edgetype", "relationname", "relationid", "interaction", "typer"),  # the last is Browser's type(r)
)
VAGUE_RELATIONS = ("type", "label")
LETTER_RELATIONS = ("p", "r")
IDS = ("id", "entity", "node", "key", "nodeid", "entityid", "uri", "iri", "uuid")
NAMES = tuple(dict.fromkeys(Heading(name).word for name in NAME_PROPERTIES))
_KEY = re.compile(r".+([_ -][Ii][Dd]|[a-z]I[Dd])")
Pair = tuple[int, int]


class Header:
    """Columns are given by their positions."""

    def __init__(self, names: Sequence[str], options: FileOptions) -> None:
        self.names = names
        self.headings = [Heading.of(name) for name in names]
        self.words = ["" if heading.mark == "ignored" else heading.word for heading in self.headings]
        found = {role: self.find(name) for role, name in options.columns.items()}
        self.given = {role: at for role, at in found.items() if at is not None}
        self.keys = [at for at, heading in enumerate(self.headings) if _KEY.fullmatch(heading.name)]

    def __len__(self) -> int:
        return len(self.names)

    def find(self, name: str) -> int | None:
        """By its heading in any letter case, or else by its number."""
        numbers = map(str, range(1, len(self) + 1))
        for spelt in (self.names, [heading.name for heading in self.headings], numbers):
            if name.casefold() in (folded := [cell.casefold() for cell in spelt]):
                return folded.index(name.casefold())
        return None

    def having(self, words: Iterable[str]) -> list[int]:
        return [at for word in words for at, its in enumerate(self.words) if its == word]

    def marked(self, role: str) -> list[int]:
        return [at for at, heading in enumerate(self.headings) if heading.mark == role]

    def stated(self, role: str) -> list[int]:
        """By an option, or else by the heading itself."""
        return [self.given[role]] if role in self.given else self.marked(role)

    def ends(self, role: str) -> list[int]:
        """The columns that may be the head, or the tail."""
        words = {pair[role == "tail"] for family in ENDS for pair in family}
        spelt = (word + suffix for word in words for suffix in END_SUFFIXES if len(word) > 1 or not suffix)
        return self.stated(role) or sorted(set(self.having(spelt)) - set(self.given.values()))

    def pairs(self) -> list[Pair]:
        """Each head with each tail, surest first."""
        pairs = product(self.ends("head"), self.ends("tail"))
        return sorted((pair for pair in pairs if pair[0] != pair[1]), key=self.doubt)

    def doubt(self, pair: Pair) -> tuple[int, int]:
        """Words that belong together come before a mixed pair, such as `from` and `target`."""
        words = self.words[pair[0]], self.words[pair[1]]
        for (rank, family), (plainness, suffix) in product(enumerate(ENDS), enumerate(END_SUFFIXES)):
            if any((head + suffix, tail + suffix) == words for head, tail in family):
                return rank, plainness
        return len(ENDS), 0

    def is_vague(self, pair: Pair) -> bool:
        """A mixed pair, or a bare start and end."""
        rank, plainness = self.doubt(pair)
        return rank >= len(ENDS) - 1 and not plainness

    def names_edges(self) -> bool:
        return bool(self.pairs()) or (len(self) == 3 and self.words[1] in RELATIONS)

    def names_nodes(self) -> bool:
        return bool(self.stated("id") or self.having(IDS) or (self.keys and self.having(NAMES)))


def is_header(options: FileOptions, cells: Sequence[str]) -> bool:
    """Whether the cells name an edge's ends, a node's id, or a column that an option names."""
    if options.header is False:
        return False
    header, by_name = Header(cells, FileOptions()), Header(cells, options)
    named = any(not options.columns[role].isdecimal() for role in by_name.given)
    return named or header.names_edges() or header.names_nodes()


def shape_of(options: FileOptions, width: int | None) -> Shape:
    return Shape(partial(is_header, options), width)
