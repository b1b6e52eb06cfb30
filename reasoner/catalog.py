"""What a home knows of its database with no training: the schema, and the index of names and values.

Neo4j's bookmark tells each use whether anything was written. If so, a small graph is read again at once.
A large one is too if it has new labels, types, keys or namesakes. Otherwise it is read again after a while,
and until then its schema is used with caution and texts are looked up in the live graph.
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

from kgstore.configured import mentions
from kgstore.errors import UnavailableError
from kgstore.neo4j.changes import (
    bookmark,
    cautious,
    endings_hold,
    ids_hold,
    settled_bookmark,
    take_census,
    watching,
)
from kgstore.neo4j.connection import Database
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.kinds import Precedent
from kgstore.neo4j.live import LiveGraph
from kgstore.neo4j.texts import LiveValues, Texts
from kgstore.schema import Kind, Overrides, Schema
from kgstore.schema_cache import FORMAT, Finding, Memory, SchemaCache
from kgstore.text_scope import divided
from kgstore.values import Values
from kgstore.withheld import Restriction, Withheld

if TYPE_CHECKING:
    from kgstore.snapshot import Snapshot

T = TypeVar("T")
Stored = Schema | dict[str, Any]  # a schema, or its stored form, `model.source["mapping"]`

SMALL = 50_000  # nodes and edges, which are read again in about a second
PATIENCE = 10  # a changed graph waits this many times as long as its discovery took, which bounds that cost
GROWTH = 0.1  # unless its size has changed by this share


class Known:
    """The database as one question sees it. It is the same object for as long as its schema is."""

    def __init__(self, database: Database, cache: SchemaCache, finding: Finding, schema: Schema) -> None:
        self.finding, self.schema = finding, schema
        self.graph = LiveGraph(database, schema, lambda: self.values, same_ids=True)
        self._database, self._cache = database, cache
        self._restricted: tuple[Stored, LiveGraph] | None = None
        self._withheld: tuple[Snapshot, Withheld] | None = None

    @cached_property
    def values(self) -> Values:
        """Built on first use, since a query with no words needs none."""
        texts, (held, rest) = Texts(self._database, self.schema), divided(self.schema)
        index = self._cache.index(self.finding, lambda builder: texts.read(held, builder.add))
        if self.schema.stale:
            return LiveValues(index, texts, held + rest, replaces=True)
        return LiveValues(index, texts, rest, replaces=False) if rest else index

    def graph_for(self, stored: Stored) -> LiveGraph:
        """The live graph by a model's ids and relations, less all that is left out today."""
        if stored is self.schema:
            return self.graph
        if (last := self._restricted) is None or last[0] is not stored:
            graph = LiveGraph(self._database, self.restriction(stored).schema(), lambda: self.values)
            self._restricted = last = stored, graph
        return last[1]

    def withheld(self, stored: Stored, snapshot: Snapshot) -> Withheld:
        """The relations and entities of a model that are left out today."""
        if (last := self._withheld) is None or last[0] is not snapshot:
            self._withheld = last = snapshot, self.restriction(stored).withheld(snapshot)
        return last[1]

    def restriction(self, stored: Stored) -> Restriction:
        return Restriction(Schema.model_validate(stored), self.schema, self.finding.overrides)


@dataclass(frozen=True, eq=False)
class Moment:
    """The database between two writes. What is kept for one moment must not serve another."""

    bookmark: str | None  # None from a server that gives none
    known: Known


class Catalog:
    """Safe to share between threads, and its folder between processes."""

    def __init__(
        self,
        database: Database,
        overrides: Overrides,
        home: Path,
        rules: Collection[str] = (),
        model_schema: Callable[[], Stored | None] = lambda: None,
    ) -> None:
        """`rules` are those declared true. `model_schema` gives the current model's, if there is one."""
        self._database, self._overrides, self._model_schema = database, overrides, model_schema
        self._symmetric = {name for name in map(_symmetry_of, rules) if name}
        self._cache = SchemaCache(home / "catalog")
        self._last: Moment | None = None
        self._quiet: Moment | None = None  # the last, if a further look has found nothing written
        self._catching_up = Lock()

    def now(self) -> Moment:
        return self._now(exact=False)

    def current(self) -> Known:
        return self.now().known

    def at_present(self, read: Callable[[Moment], T]) -> T:
        """The result of `read`, which may be called twice, on the database as it is now.

        While nothing is being written, it starts on what was known before. The bookmark of its own first
        query then tells whether that still held, which spares a round trip.
        """
        if (guess := self._quiet) is not None:
            with watching(self._database) as first_bookmark:
                try:
                    result = read(guess)
                except UnavailableError:
                    raise
                except Exception:  # such as for a label that is new, or a value that has changed its type
                    if first_bookmark() == guess.bookmark:
                        raise
                else:
                    if first_bookmark() == guess.bookmark:
                        return result
        return read(self.now())

    def schema(self) -> Schema:
        """The schema of the database as it is now, however long that takes to find."""
        return self._now(exact=True).known.schema

    def values(self) -> Values:
        return self.current().values

    def graph(self, schema: Stored) -> LiveGraph:
        """The live graph through a schema, which may be a model's. Today's exclusions and secrets hold."""
        if isinstance(schema, Schema) and not schema.all_kinds:
            return LiveGraph(self._database, schema)
        return self.current().graph_for(schema)

    @contextmanager
    def writing_back(self) -> Iterator[None]:
        """Inferred edges that are written or removed meanwhile are no reason to read a large graph again."""
        finding = self._stored()
        was_current = finding and not _is_small(finding) and _is_current(finding, bookmark(self._database))
        yield
        if finding and was_current:
            mark, census = settled_bookmark(self._database), take_census(self._database)
            # The first run brings the keys of the provenance.
            if census.model_copy(update={"keys": finding.census.keys}) == finding.census:
                with self._cache.locked():
                    if self._stored() is finding:
                        self._cache.save(finding.model_copy(update={"bookmark": mark, "census": census}))

    def _now(self, exact: bool) -> Moment:
        mark, last = bookmark(self._database), self._last
        checked = last if last and mark and last.bookmark == mark else None
        self._quiet = quiet = checked if checked and not checked.known.schema.stale else None
        if quiet:
            return quiet
        finding = self._stored()
        if finding and _is_current(finding, mark):
            return self._adopt(mark, finding, stale=False)
        if finding is None or exact or _is_small(finding):
            return self._read_again(mark)
        if not checked:
            mark = settled_bookmark(self._database)
            if not self._still_serves(finding):
                return self._read_again(mark)
        # One thread catches up, and the others need not wait for it.
        if self._cache.seconds_behind() > PATIENCE * finding.seconds and self._catching_up.acquire(False):
            try:
                return self._read_again(mark)
            finally:
                self._catching_up.release()
        return self._adopt(mark, finding, stale=True)

    def _stored(self) -> Finding | None:
        finding = self._cache.finding()
        return finding if finding and finding.overrides == self._overrides else None

    def _still_serves(self, finding: Finding) -> bool:
        then, now = finding.census, take_census(self._database)
        grown = any(abs(a - b) > GROWTH * a for a, b in ((then.nodes, now.nodes), (then.edges, now.edges)))
        if now.names != then.names or grown:
            return False
        schema = cautious(finding.discovered)
        return ids_hold(self._database, schema, now) and endings_hold(self._database, schema, now)

    def _read_again(self, mark: str | None) -> Moment:
        with self._cache.locked():
            finding = self._stored()  # another process may have just read it
            if not finding or not _is_current(finding, mark):
                mark = settled_bookmark(self._database)
            if not finding or not _is_current(finding, mark):
                finding = self._discover(mark)
        return self._adopt(mark, finding, stale=False)

    def _discover(self, mark: str | None) -> Finding:
        started, memory, stored = time.monotonic(), self._cache.memory(), self._model_schema()
        census = take_census(self._database)
        precedent = Precedent(Schema.model_validate(stored).kinds if stored else (), memory.kinds)
        schema = discover(self._database, self._overrides, precedent, memory.matched)
        finding = Finding(
            format=FORMAT,
            id=secrets.token_hex(8),
            overrides=self._overrides,
            bookmark=mark,
            census=census,
            seconds=time.monotonic() - started,
            discovered=schema,
        )
        keys = {k.label: Kind(label=k.label, key=k.key, more_keys=k.more_keys) for k in schema.kinds}
        kinds = (*keys.values(), *(kind for kind in memory.kinds if kind.label not in keys))
        matched = {*memory.matched, *map(str, mentions(self._overrides) if census.nodes else ())}
        self._cache.save(finding, Memory(kinds=kinds, matched=tuple(sorted(matched))))
        return finding

    def _adopt(self, mark: str | None, finding: Finding, stale: bool) -> Moment:
        known = self._last.known if self._last else None
        if known is None or known.finding.id != finding.id or known.schema.stale != stale:
            schema = self._declared(cautious(finding.discovered) if stale else finding.discovered)
            schema = known.schema if known and known.schema == schema else schema
            known = Known(self._database, self._cache, finding, schema)
        self._last = moment = Moment(mark, known)
        return moment

    def _declared(self, schema: Schema) -> Schema:
        """A relation with the rule `r <- ~r` is symmetric, unless `[graph]` says otherwise."""
        relations = {
            name: schema.relations[name].model_copy(update={"symmetric": True})
            for name in self._symmetric & schema.relations.keys()
            if self._overrides.relation(name).symmetric is None
        }
        return schema.replace(relations=schema.relations | relations) if relations else schema


def _is_current(finding: Finding, mark: str | None) -> bool:
    return mark is not None and finding.bookmark == mark


def _is_small(finding: Finding) -> bool:
    return finding.census.nodes + finding.census.edges <= SMALL


def _symmetry_of(rule: str) -> str | None:
    head, _, body = (part.strip() for part in rule.partition("<-"))
    return head if body == f"~{head}" else None
