"""The schema as the composer walks it: all its sorts and links, and the paths between them."""

from __future__ import annotations

import heapq
from collections import defaultdict
from itertools import count

from kgstore.schema import Ends, Field, Label, Relation, Schema
from reasoner.reading.english import lexicon
from reasoner.reading.roles import induce
from reasoner.reading.sorts import (
    NAME_PARTS,
    Attribute,
    Link,
    Path,
    Sort,
    Step,
    content,
    reverse,
    turns_back,
)

MAX_HOPS = 4
PATHS_KEPT = 10  # between two sorts


class Atlas:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.sorts: list[Sort] = []
        self.links: list[Link] = []
        self.by_label: dict[str, list[Sort]] = {}
        self.sublabels: dict[str, Sort] = {}  # a label that only some nodes of another have
        self.by_role: dict[tuple[str, str], Sort] = {}  # label and step, where sorts are induced
        self._paths: dict[Sort, dict[Sort, list[Path]]] = {}
        labels = {name: label for name, label in schema.labels.items() if not _is_covered(label)}
        wider = {name: _widest(name, labels) for name in labels}
        for name, label in labels.items():
            if wider[name] == name:
                self._add_label(name, label)
        self.sublabels = {
            name: self.by_label[top][0] for name, top in wider.items() if top != name and top in self.by_label
        }
        for name, relation in schema.relations.items():
            for ends in relation.ends:
                head, tail = self._end(ends.head, name), self._end(ends.tail, f"~{name}")
                if head and tail:
                    self._add_link(name, relation, ends, head, tail)
        self.attributes = [attribute for sort in self.sorts for attribute in sort.attributes.values()]

    def _end(self, label: str, step: str) -> Sort | None:
        return self.by_role.get((label, step)) or next(iter(self.by_label.get(label, ())), None)

    def _add_label(self, name: str, label: Label) -> None:
        sorts = []
        for role in induce(label.roles):
            sorts.append(Sort(f"{name}({min(role.steps)})", name, role.words, role.nodes, is_induced=True))
            self.by_role |= {(name, step): sorts[-1] for step in role.steps}
        self.by_label[name] = sorts or [Sort(name, name, content(lexicon.split_name(name)), label.count)]
        for sort in self.by_label[name]:
            self._add_sort(sort, label.fields)
            sort.naming = tuple(sort.attributes[key] for key in label.name if key in sort.attributes)
            sort.key = sort.attributes.get(label.key[0]) if len(label.key) == 1 else None

    def _add_sort(self, sort: Sort, fields: dict[str, Field]) -> None:
        sort.attributes = {key: Attribute(sort, key, f, _words_of(key, f)) for key, f in fields.items()}
        self.sorts.append(sort)

    def _add_link(self, name: str, relation: Relation, ends: Ends, head: Sort, tail: Sort) -> None:
        link = Link(name, relation, lexicon.split_name(name), head, tail, ends.edges)
        one_tail, one_head = ends.edges <= ends.heads, ends.edges <= ends.tails
        every_head, every_tail = ends.heads >= head.count, ends.tails >= tail.count
        if relation.fields:
            edge = Sort(f"[{name}]", None, content(link.words), ends.edges, link)
            self._add_sort(edge, relation.fields)
            link.forward = (
                _pair(Step(link, True, head, edge, one_tail, every_head), to_one=True, total=True),
                _pair(Step(link, True, edge, tail, True, True), to_one=one_head, total=every_tail),
            )
        else:
            link.forward = (_pair(Step(link, True, head, tail, one_tail, every_head), one_head, every_tail),)
        link.backward = reverse(link.forward)
        is_own_reverse = relation.symmetric and head is tail
        for step in link.forward + (() if is_own_reverse else link.backward):
            step.source.steps.append(step)
        if is_own_reverse:
            for step, back in zip(link.forward, reversed(link.forward), strict=True):
                step.back, step.to_one = back, step.source.link is not None
            link.backward = link.forward
        self.links.append(link)

    def paths(self, source: Sort, target: Sort) -> list[Path]:
        """The shortest few ways between two sorts."""
        if source not in self._paths:
            self._paths[source] = _paths_from(source)
        return self._paths[source].get(target, [])


def _words_of(key: str, field_: Field) -> tuple[str, ...]:
    """A text called `last` or `family` is a part of a name."""
    words = lexicon.split_name(key)
    is_part = field_.type == "text" and any(words == (word,) for part in NAME_PARTS for word in part)
    return (*words, "name") if is_part else words


def _pair(step: Step, to_one: bool, total: bool) -> Step:
    step.back = Step(step.link, False, step.target, step.source, to_one, total)
    step.back.back = step
    return step


def _is_covered(label: Label) -> bool:
    """It is a base label such as `Resource`, and its nodes have labels that say more."""
    return label.base and sum(label.also.values()) >= label.count


def _widest(name: str, labels: dict[str, Label]) -> str:
    """The largest label that all of these nodes have."""
    holders = [other for other, shared in labels[name].also.items() if shared >= labels[name].count]
    named = [other for other in holders if other in labels and not labels[other].base]
    return max([name, *named], key=lambda other: (labels[other].count, other))


def _paths_from(source: Sort) -> dict[Sort, list[Path]]:
    found: dict[Sort, list[Path]] = defaultdict(list)
    shortest: dict[Sort, float] = {}
    order = count()
    queue: list[tuple[float, int, Path]] = [(step.hops, next(order), (step,)) for step in source.steps]
    heapq.heapify(queue)
    while queue:
        hops, _, path = heapq.heappop(queue)
        last = path[-1]
        limit = 2 if turns_back(path) else min(MAX_HOPS, shortest.setdefault(last.target, hops) + 1)
        if hops > limit or len(found[last.target]) >= PATHS_KEPT * (1 + (hops <= 1)):
            continue
        found[last.target].append(path)
        for step in last.target.steps:
            if step.forward == last.forward if last.target.link else not (step is last.back and step.to_one):
                heapq.heappush(queue, (hops + step.hops, next(order), (*path, step)))
    return dict(found)
