"""What each column of a table is, from the header and the data together. Where two readings fit, it asks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from kgstore.errors import InputError
from kgstore.files import spellings
from kgstore.files.header import (
    IDS,
    LETTER_RELATIONS,
    NAMES,
    RELATIONS,
    VAGUE_RELATIONS,
    Header,
    Pair,
    is_header,
)
from kgstore.files.headings import Heading
from kgstore.files.options import FileOptions
from kgstore.files.table import Column, Table
from kgstore.schema import ALIASES

PERIOD = {"from", "to", "start", "end"}
DIRECTIONS = ("Directed", "Undirected", "Mutual")  # what Gephi means by an edge's type
MAX_LABELS = 50  # a column named "label" with more values than this holds names
SHARED = 0.8  # and one with at most this many values for each row holds classes
SAMPLE = 50  # cells that are tried before a whole column is
_EDGE_OPTIONS = "--column head=NAME --column relation=NAME --column tail=NAME"


@dataclass(frozen=True)
class Layout:
    table: Table
    roles: Sequence[str]  # of each column: one of ROLES, or aliases, property or ignored

    def columns(self, role: str) -> list[Column]:
        return [column for column, its in zip(self.table.columns, self.roles, strict=True) if its == role]


def understand(table: Table, options: FileOptions, *, entities: bool, in_order: bool) -> list[Layout]:
    """One layout, or two where nodes and edges share a table.

    With `entities`, the table is of nodes. With `in_order`, three columns of any names may be triples.
    """
    if table.first is not None and _Reading(table, options).starts_with_data(entities):
        table, in_order = table.without_header(), True
    reading = _Reading(table, options)
    if not len(table):
        if not (entities or table.first is None or is_header(options, table.names)):
            reading.layout(in_order=False)  # a lone row may be no header, and this says what else it lacks
        raise InputError(f"{table.heading}: there is a header, and no row below it.")
    if entities:
        return [reading.nodes()]
    if reading.header.marked("id") and (heads := reading.header.marked("head")):
        is_edge = table.columns[heads[0]].cells != ""
        if not is_edge.all():
            parts = (table.filter(keep) for keep in (~is_edge, is_edge) if keep.any())
            filled = (replace(part, columns=[c for c in part.columns if len(c.filled)]) for part in parts)
            return [_Reading(part, options).layout(in_order=False) for part in filled]
    return [reading.layout(in_order=in_order)]


class _Reading:
    def __init__(self, table: Table, options: FileOptions) -> None:
        self.table, self.columns, self.options = table, table.columns, options
        self.header = Header(table.names, options)

    def starts_with_data(self, entities: bool) -> bool:
        """A first row of unknown words is data if the rows below share its relation or one of its ends."""
        header, options, width = self.header, self.options, len(self.header)
        if options.header is not None:
            return not options.header
        known = is_header(options, header.names)
        if entities and (known or not header.given):
            return not known and width <= 2 and header.words != ["name"]
        if width == 3 and (self.columns[1].cells == header.names[1]).any():
            return not (
                known and header.pairs() and header.having((*RELATIONS, *VAGUE_RELATIONS, *LETTER_RELATIONS))
            )
        if width != 3 and (known or not (header.given or (width == 2 and options.relation))):
            return False
        if known and (header.names_edges() or header.given or header.having((*NAMES, *VAGUE_RELATIONS))):
            return False
        ends = pl.concat([self.columns[0].cells, self.columns[-1].cells])
        if ends.is_in([header.names[0], header.names[-1]]).any():
            return True
        if known or not len(self.table):
            return not known
        if width == 3 and not self._describes_nodes() and header.words[1] not in VAGUE_RELATIONS:
            rows_share = ends.is_duplicated().any() or self.columns[1].cells.is_duplicated().any()
            if not rows_share:
                return True
        order = "head, relation, tail" if width == 3 else "head, tail"
        raise self._error(
            f"is this row a header? If not, give --no-header. If so, give --header to read the columns as "
            f"{order}, or name them: {_EDGE_OPTIONS}, or for nodes --column id=NAME."
        )

    def layout(self, *, in_order: bool) -> Layout:
        header, options, width = self.header, self.options, len(self.header)
        if ends := self._ends():
            return self._edges(*ends)
        if width == 3 and header.given.keys() <= {"relation"} and self._relation({0, 2}, vague=False) == 1:
            return self._edges(0, 2)
        if header.given.keys() & {"head", "relation", "tail"} and "id" not in header.given:
            raise self._missing("tail" if header.ends("head") else "head")
        if self._id() is not None:
            return self.nodes()
        if width == 3 and (options.header or (in_order and not self._describes_nodes())):
            return self._layout({0: "head", 1: "relation", 2: "tail"})
        if width == 2 and options.relation:
            return self._layout({0: "head", 1: "tail"})
        fix = {
            1: "For a list of entities give --entities, and for a separator such as a space, --separator.",
            2: "For edges give --relation NAME, and for ids and names, --entities.",
        }.get(width, f"For edges give {_EDGE_OPTIONS}, and for nodes --column id=NAME. NAME may be a number.")
        raise self._error(f"found {width} column(s), and cannot tell what they are. {fix}")

    def nodes(self) -> Layout:
        header, id_ = self.header, self._id()
        if id_ is None:
            if len(header) > 2:
                raise self._missing("id")
            return self._layout({0: "id", 1: "name"})
        names = header.stated("name") or [
            at for at in header.having(NAMES) if at != header.given.get("label")
        ]
        labels = header.stated("label") or header.having(["labels"])
        roles = dict.fromkeys(header.having(["alias", ALIASES]), ALIASES)
        for at in set(header.having(["label"])) - {*names, *labels, id_}:
            roles[at] = self._meaning_of_label(at, named=bool(names), labelled=bool(labels))
        return self._layout(
            roles | dict.fromkeys(names[:1], "name") | dict.fromkeys(labels, "label") | {id_: "id"}
        )

    def _id(self) -> int | None:
        """A column such as `person_id` is the id if it is unique, and the rest describes its node."""
        header = self.header
        if found := header.stated("id") or header.having(IDS):
            return found[0]
        keys = header.keys if len(header.keys) == 1 else [at for at in header.keys if at == 0]
        described = header.having(NAMES) or (len(header.keys) == 1 and len(header) > 3)
        return next((at for at in keys if described and self.columns[at].cells.is_unique().all()), None)

    def _describes_nodes(self) -> bool:
        """Whether three columns are named, or filled, as no triples are."""
        header = self.header
        numeric = _all_match(self.columns[1], r"^-?[\d.,]+$") and not header.words[1].isdecimal()
        return bool(header.keys or header.having(NAMES) or numeric)

    def _ends(self) -> Pair | None:
        header, pairs = self.header, self.header.pairs()
        if not pairs or header.stated("head") or header.stated("tail"):
            return next(iter(pairs), None)
        periods = {at for pair in pairs if self._is_period(pair) for at in pair}
        pairs = [pair for pair in pairs if periods.isdisjoint(pair)] or pairs
        best, *rivals = [pair for pair in pairs if header.doubt(pair) == header.doubt(pairs[0])]
        if rivals:
            raise self._error(
                f"which are an edge's ends? Give {self._naming(best)}, or {self._naming(rivals[0])}."
            )
        period, vague, named = not periods.isdisjoint(best), header.is_vague(best), header.having(NAMES)
        related = self.options.relation or self._relation(set(best)) is not None
        if "id" in header.given and (vague or not related or header.words[best[0]] in PERIOD):
            return None
        if (period or vague) and (named or self._id() is not None):
            if not related or (period and named):
                return None
            if named or period or self._ascends(best):
                raise self._error(
                    "these may be nodes or edges. For nodes give --column id=NAME, "
                    f"and for edges {self._naming(best)}."
                )
        return best

    def _is_period(self, pair: Pair) -> bool:
        """Dates, times of day, or years of which the first is never the later."""
        if not {self.header.words[at] for at in pair} <= PERIOD:
            return False
        start = self.columns[pair[0]]
        if _all_match(start, r"^(1\d|20)\d\d$"):
            return self._ascends(pair)
        sample = start.filled.head(SAMPLE)
        dated = any(not spellings.moments(sample, order).null_count() for order in ("dmy", "mdy"))
        return dated or _all_match(start, r"^\d\d?:\d\d|^\d{4}-\d\d$")

    def _ascends(self, pair: Pair) -> bool:
        start, end = (self.columns[at].cells.cast(pl.Float64, strict=False) for at in pair)
        return start.count() > 0 and (start <= end).all()

    def _edges(self, head: int, tail: int) -> Layout:
        header = self.header
        for role in ("head", "relation", "tail"):
            if role in self.options.columns and role not in header.given and len(header.given) > 1:
                raise self._missing(role)
        roles = dict.fromkeys(header.marked("id"), "ignored")  # the exporting database's own
        if (relation := self._relation({head, tail})) is not None:
            roles[relation] = "relation"
        elif not self.options.relation:
            raise self._error(
                "no relation column. Name it with --column relation=NAME, "
                "or give every edge the same relation with --relation NAME."
            )
        return self._layout(roles | {head: "head", tail: "tail"})

    def _relation(self, ends: set[int], *, vague: bool = True) -> int | None:
        """Not a column of directions or of fractions, and one of whole numbers only for want of another."""
        header = self.header
        for at in (*header.stated("relation"), *header.marked("label")):
            if at not in ends and len(self.columns[at].filled):
                return at
        lettered = all(len(header.words[at]) == 1 for at in ends)
        others = (*LETTER_RELATIONS, *VAGUE_RELATIONS) if lettered else (*VAGUE_RELATIONS, *LETTER_RELATIONS)
        gephi = {header.words[at] for at in ends} == {"source", "target"}
        fitting = [
            at
            for at in header.having((*RELATIONS, *others) if vague else RELATIONS)
            if at not in ends
            and not (gephi and self.columns[at].filled.is_in(DIRECTIONS).all())
            and not _all_match(self.columns[at], r"^-?\d*[.,]\d+$")
        ]
        return min(fitting, key=lambda at: _all_match(self.columns[at], r"^\d+$"), default=None)

    def _meaning_of_label(self, at: int, *, named: bool, labelled: bool) -> str:
        """Neo4j's label is a class, which nodes share. Gephi's and Wikidata's is a name."""
        values = self.columns[at].filled
        distinct = values.n_unique()
        if named:
            return "property" if labelled or distinct > max(MAX_LABELS, len(values) / 2) else "label"
        if labelled or distinct > MAX_LABELS:
            return "name"
        if len(self.header) == 2:
            return "name" if 2 * distinct > len(values) else "label"
        if distinct <= SHARED * len(values):
            return "label"
        if self.header.having(["type", "class", "category", "kind"]) or values.str.contains(" ").any():
            return "name"
        name = self.header.names[at]
        raise self._error(
            f"is {values[0]!r} a name or a class? Give --column name={name} or --column label={name}."
        )

    def _layout(self, known: dict[int, str]) -> Layout:
        def role(heading: Heading) -> str:
            return "property" if heading.name and heading.mark != "ignored" else "ignored"

        return Layout(self.table, [known.get(at) or role(h) for at, h in enumerate(self.header.headings)])

    def _naming(self, pair: Pair) -> str:
        return "--column head={} --column tail={}".format(*(self.header.names[at] for at in pair))

    def _missing(self, role: str) -> InputError:
        if role in self.options.columns:
            return self._error(f"there is no column {self.options.columns[role]!r}.")
        return self._error(f"no {role} column. Name it with --column {role}=NAME.")

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self.table.heading}: {problem}")


def _all_match(column: Column, pattern: str) -> bool:
    values = column.filled
    return len(values) > 0 and all(part.str.contains(pattern).all() for part in (values.head(SAMPLE), values))
