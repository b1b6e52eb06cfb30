"""Find the relations of a database: their ends, their properties, and what their names imply."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from kgstore.columns import Column
from kgstore.errors import InputError
from kgstore.graph import Step
from kgstore.neo4j import naming
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.matching import accepted, edge_pattern, unclaimed
from kgstore.neo4j.survey import APART, LOTS, Group, Source, columns_of, lot, survey
from kgstore.privacy import is_included, is_withheld
from kgstore.schema import INFERRED, Ends, Field, Overrides, Relation, Schema, TypeOverrides

MOST_PREDICATES = 2_000
PREDICATED = 0.9  # the share of a generic type's edges that must have the predicate
COUNTED = 50_000  # distinct ends are counted among this many nodes of a label
NEARLY_ALL = 0.8  # estimated nodes for each edge, from which it is worth checking that none has two
ROLE_NODES, ROLES = 20_000, 300

Typist = Callable[[str, str, Mapping[str, Column], TypeOverrides], dict[str, Field]]
"""Gives the fields of an owner's columns, from its name, a MATCH for `x`, the columns and the settings."""


@dataclass
class Relations:
    database: Database
    overrides: Overrides
    frame: Schema  # says which nodes are shown
    counts: Mapping[str, int]  # of each label that is shown
    nulls: Collection[str]
    typist: Typist
    found: dict[str, Relation] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    predicates: dict[str, str] = field(default_factory=dict)  # the property of each generic type
    excluded: set[str] = field(default_factory=set)  # the predicates that the configuration leaves out
    guesses: list[str] = field(default_factory=list)

    def read(self, types: Collection[str]) -> None:
        self.groups = survey(self.database, self._edges(types), self.overrides, self.nulls)
        columns = {group.names[0]: columns_of([group]) for group in self.groups}
        for group in self.groups:
            if key := self._predicate(group):
                self.predicates[group.names[0]] = key
        for type_, ends in sorted(self._ends(types, {}).items()):
            self.found[type_[0]] = self._relation(type_[0], Relation(type=type_[0], ends=ends), columns)
        if self.predicates:
            self._split_generic_types({*types, INFERRED})

    @property
    def trained(self) -> tuple[str, ...]:
        """The relations that hold each edge once."""
        split = {relation.type for relation in self.found.values() if relation.predicate}
        return tuple(sorted(name for name, r in self.found.items() if r.predicate or r.type not in split))

    def roles(self, label: str) -> tuple[tuple[tuple[str, ...], int], ...]:
        """The commonest sets of steps that lead from a label's nodes, which stand in for types."""
        conditions = [f"{lot('n')} < $share", *unclaimed(self.frame, (), "n")]
        query = f"""
            MATCH (n:{quote(label)}) WHERE {" AND ".join(conditions)}
            RETURN COLLECT {{
                MATCH (n)-[x]-() WHERE type(x) IN $types
                RETURN DISTINCT [type(x), toStringOrNull(x[$predicates[type(x)]]), startNode(x) <> n] AS step
                ORDER BY step
            }} AS steps, count(*) AS nodes ORDER BY nodes DESC, steps LIMIT {ROLES}"""
        names = {(r.type, r.predicate[1] if r.predicate else None): name for name, r in self.found.items()}
        share, types = LOTS * ROLE_NODES // self.counts[label], sorted({type_ for type_, _ in names})
        rows = self.database.scan(
            query, {"share": share, "types": types, "predicates": self.predicates}, list
        )
        return tuple(
            (tuple(str(Step(names.get((type_, value), type_), back)) for type_, value, back in steps), nodes)
            for steps, nodes in rows
        )

    def _split_generic_types(self, taken: set[str]) -> None:
        """A predicate is named by its value, and also by its type where the value alone is taken."""
        source = self._edges(self.predicates, self.predicates)
        groups = {group.names: group for group in survey(self.database, source, self.overrides, self.nulls)}
        leaking = set()  # the generic types that would show an excluded predicate's edges
        for (type_, value), ends in sorted(self._ends(self.predicates, self.predicates).items()):
            if not value or value in self.nulls:
                continue
            name = f"{type_}: {value}" if value in taken or Step.parse(value).reverse else value
            taken.add(name)
            key, own = self.predicates[type_], groups.get((type_, value), Group((type_, value)))
            columns = {k: c for k, c in own.columns.items() if k != key and k in self.found[type_].fields}
            if name in self.overrides.exclude_types:
                self.excluded.add(name)
                leaking.add(type_)
            else:
                relation = Relation(type=type_, predicate=(key, value), ends=ends)
                self.found[name] = self._relation(name, relation, {name: columns})
        for type_ in leaking:
            del self.found[type_]

    def _predicate(self, group: Group) -> str | None:
        type_, given = group.names[0], self.overrides.relation(group.names[0]).predicate
        if given is not None:
            if given and is_withheld(self.overrides, [type_], given):
                raise InputError(f"[graph.relations.{type_}]: the predicate {given!r} is secret or excluded.")
            return given if given in group.columns else None
        for key in naming.predicates(type_, group.columns):
            column = group.columns[key]
            common = column.count >= PREDICATED * group.count and column.distinct <= MOST_PREDICATES
            if common and set(column.stored) == {"STRING"} and not column.long:
                self.guesses.append(f"Each value of {type_}.{key} is a relation of its own.")
                return key
        return None

    def _relation(
        self, name: str, relation: Relation, columns: Mapping[str, Mapping[str, Column]]
    ) -> Relation:
        owners = list(dict.fromkeys((name, relation.type)))
        given = [self.overrides.relation(owner) for owner in owners]
        own = {k: c for k, c in columns.get(name, {}).items() if not is_withheld(self.overrides, owners, k)}
        match = (
            f"MATCH ()-[x:{edge_pattern(Schema(kinds=(), types=(), relations={name: relation}), name)}]->()"
        )
        fields = self.typist(name, match, own, given[-1].types | given[0].types)

        ended_by = next((setting.ended_by for setting in given if setting.ended_by is not None), None)
        if ended_by is None:
            times = [key for key, found in fields.items() if found.type != "text" and not found.is_list]
            if ended_by := next(iter(naming.endings(times)), None):
                self.guesses.append(f"A {name} edge has ended once its {ended_by} has passed.")
        symmetric = given[0].symmetric
        if symmetric is None:
            symmetric = naming.is_symmetric(name) and any(ends.head == ends.tail for ends in relation.ends)
            self.guesses += [f"{name} is symmetric, so questions follow it both ways."] * symmetric

        fields = {k: f for k, f in fields.items() if k == ended_by or is_included(self.overrides, owners, k)}
        found = {
            "fields": fields,
            "symmetric": symmetric,
            "ended_by": ended_by if ended_by in fields else None,
        }
        return relation.model_copy(update=found)

    def _match(self, *conditions: str) -> str:
        shown = [*unclaimed(self.frame, (), "a"), *unclaimed(self.frame, (), "b")]
        return f"MATCH (a)-[x]->(b) WHERE {' AND '.join(['type(x) IN $types', *shown, *conditions])}"

    def _edges(self, types: Collection[str], predicates: Mapping[str, str] | None = None) -> Source:
        predicate = " + coalesce(toStringOrNull(x[$predicates[type(x)]]), '') + $apart" * bool(predicates)
        query = f"{self._match('NOT ' + accepted('x'))} WITH x, type(x) + $apart{predicate} AS group"
        return Source(query, {"types": list(types), "predicates": predicates, "apart": APART})

    def _ends(
        self, types: Collection[str], predicates: Mapping[str, str]
    ) -> dict[tuple[str, str], tuple[Ends, ...]]:
        """By type and predicate. On a large label, the distinct nodes are scaled up from a sample."""
        query = f"""
            {self._match()}
            WITH a, b, type(x) AS type, coalesce(toStringOrNull(x[$predicates[type(x)]]), '') AS predicate
            UNWIND labels(a) AS head UNWIND labels(b) AS tail
            RETURN type, predicate, head, tail, count(*),
                count(DISTINCT CASE WHEN {lot("a")} < $shares[head] THEN id(a) END),
                count(DISTINCT CASE WHEN {lot("b")} < $shares[tail] THEN id(b) END)"""
        shares = {label: min(LOTS * COUNTED // count, LOTS) for label, count in self.counts.items()}
        parameters = {"types": list(types), "predicates": dict(predicates), "shares": shares}
        found = defaultdict(list)
        for type_, value, head, tail, edges, *seen in self.database.scan(query, parameters, list):
            if head in shares and tail in shares:
                edge = f"[:{quote(type_)}]"
                heads = self._distinct(head, f"-{edge}->", seen[0], shares[head], edges)
                tails = self._distinct(tail, f"<-{edge}-", seen[1], shares[tail], edges)
                found[type_, value].append(Ends(head=head, tail=tail, edges=edges, heads=heads, tails=tails))
        return {
            key: tuple(sorted(ends, key=lambda e: (-e.edges, e.head, e.tail))) for key, ends in found.items()
        }

    def _distinct(self, label: str, arrow: str, seen: int, share: int, edges: int) -> int:
        """The nodes at one end. Queries take as many nodes as edges for proof that none has two edges."""
        if share == LOTS:
            return seen
        estimate = seen * LOTS // share
        if edges > COUNTED and estimate >= NEARLY_ALL * edges:
            query = f"MATCH (n:{quote(label)}) WHERE COUNT {{ (n){arrow}() }} > 1 RETURN true LIMIT 1"
            if not self.database.scan(query, {}, list):
                return edges
        return max(min(estimate, edges - 1), 1)
