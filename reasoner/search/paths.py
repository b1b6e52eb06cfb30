"""The queries that BiNet knows, which are paths from entities, and their form as a typed query."""

from dataclasses import replace
from typing import NamedTuple

from kgstore.graph import VALUE_PREFIX, Path, Step
from kgstore.query.shape import Shape
from kgstore.query.tree import THIS, Compare, Condition, Follow, Node, Property, Query, Variable
from kgstore.schema import Schema, property_relation
from reasoner.search.shapes import conjuncts, rooted_at

_ITSELF = Variable()


class Walk(NamedTuple):
    """One entity's constraint: the answer lies at the end of this path from it."""

    start: str
    path: Path
    revisit: bool = False  # the path may pass through its start again


class PathQuery(NamedTuple):
    """The answers are the entities that every walk reaches. The first walk starts at the topic."""

    walks: tuple[Walk, ...]
    label: str | None = None

    @property
    def plain(self) -> bool:
        """One walk and nothing else, which is what refinement and selection are trained on."""
        return len(self.walks) == 1 and self.label is None


def value_text(value: object) -> str:
    """A value as Cypher prints it, which is how its id spells it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_query(paths: PathQuery, schema: Schema) -> Query | None:
    """None if a walk makes no sense in this schema, as when it follows an edge from a value."""
    first, *others = ends = [_reached(walk, schema) for walk in paths.walks]
    if isinstance(first, Node) and not others:
        query, (start, path, revisit) = Query(Node(paths.label, where=first.where)), paths.walks[0]
        if path and not start.startswith(VALUE_PREFIX):
            Shape.declare(query, schema, (paths.label, path, revisit), (start,))
        return query
    if all(isinstance(end, Node) for end in ends):
        where = tuple(condition for end in ends if isinstance(end, Node) for condition in end.where)
        return Query(Node(paths.label, where=where))
    if not isinstance(first, Query) or not all(isinstance(end, Query) for end in others):
        return None
    shared = (
        Compare(first.select[0], "=", end) for end in others if end is not None and not isinstance(end, Node)
    )
    return replace(first, match=replace(first.match, where=(*first.match.where, *shared)))


def _reached(walk: Walk, schema: Schema) -> Node | Query | str | None:
    """Nodes, or the values of a property. A walk that starts at a value starts with its text."""
    is_value, text = walk.start.startswith(VALUE_PREFIX), walk.start.removeprefix(VALUE_PREFIX)
    at: Node | Query | str = text if is_value else Node(entities=(walk.start,))
    avoids = len(walk.path) > 1 and not walk.revisit and not is_value
    elsewhere: tuple[Condition, ...] = (Compare(_ITSELF, "!=", text),) if avoids else ()
    for hop, step in enumerate(walk.path):
        key = None if step.relation in schema.relations else schema.properties.get(step.relation)
        away = elsewhere if hop > 0 else ()
        if isinstance(at, Node) and key is None:
            at = Node(where=(Follow(step.relation, at, "out" if step.reverse else "in"), *away))
        elif isinstance(at, Node) and key and not step.reverse:
            at = Query(at, (Property(key),), distinct=True)
        elif not isinstance(at, Node) and key and step.reverse:
            at = Node(where=(Compare(Property(key), "=", at), *away))
        else:
            return None
    return at


def as_paths(query: Query, schema: Schema) -> PathQuery | None:
    """None unless the query asks for the ends of paths and nothing else."""
    shape = Shape.of(query, schema)
    lists, paths = shape.once("paths", lambda: (tuple(shape.lists), _paths(query, schema)))
    if paths is None:
        return None
    ids = dict(zip(lists, shape.lists, strict=True))  # from those of the first query of this shape
    walks = [Walk(ids.get((start,), (start,))[0], path, revisit) for start, path, revisit in paths.walks]
    return PathQuery(tuple(walks), paths.label)


def _paths(query: Query, schema: Schema) -> PathQuery | None:
    if len(query.select) != 1 or query != Query(query.match, query.select, distinct=query.distinct):
        return None
    match query.select[0]:
        case Variable(var) if (root := rooted_at(query.match, var)) and (found := _walks(root, schema)):
            walks, label = found
            return PathQuery(walks, label) if all(walk.path for walk in walks) else None
        case Property(key, var) if (root := rooted_at(query.match, var)) and (walk := _only(root, schema)):
            return PathQuery((_extended(walk, Step(property_relation(key, schema.types))),))
    return None


def _walks(node: Node, schema: Schema) -> tuple[tuple[Walk, ...], str | None] | None:
    """The walks that end at this node, and its label unless they imply it."""
    if node.entities is not None:
        alone = len(node.entities) == 1 and not node.where
        return ((Walk(node.entities[0], (), revisit=True),), None) if alone else None
    walks, avoided = [], set()
    for condition in conjuncts(node.where):
        match condition:
            case Compare(Variable(var), "!=", str(id_)) if var in (THIS, node.var):
                avoided.add(id_)
            case _ if walk := _walk(condition, schema):
                walks.append(walk)
            case _:
                return None
    if not walks or not avoided <= {walk.start for walk in walks if len(walk.path) > 1}:
        return None
    implied = node.label is None or any(_implies(walk.path[-1], node.label, schema) for walk in walks)
    ended = (walk._replace(revisit=False) if walk.start in avoided else walk for walk in walks)
    return tuple(ended), None if implied else node.label


def _walk(condition: Condition, schema: Schema) -> Walk | None:
    match condition:
        case Follow(str(relation), far, "in" | "out" as direction, hops=1, when="current", start=start):
            walk = _only(far, schema) if start == THIS else None
            return walk and _extended(walk, Step(relation, reverse=direction == "out"))
        case Compare(Property(key, of), "=", source) if of == THIS:
            back = Step(property_relation(key, schema.types), reverse=True)
            if isinstance(source, str | int | float):
                return Walk(VALUE_PREFIX + value_text(source), (back,), revisit=True)
            if isinstance(source, Query) and (paths := _paths(source, schema)) and paths.plain:
                return paths.walks[0]._replace(path=(*paths.walks[0].path, back))
    return None


def _only(node: Node, schema: Schema) -> Walk | None:
    """The one walk that leads to a node in the middle of a path."""
    found = _walks(node, schema)
    return found[0][0] if found and len(found[0]) == 1 and found[1] is None else None


def _extended(walk: Walk, step: Step) -> Walk:
    return walk._replace(path=(*walk.path, step))


def _implies(step: Step, label: str, schema: Schema) -> bool:
    """Whether every node that the step reaches has the label."""
    if relation := schema.relations.get(step.relation):
        reached = {ends.head if step.reverse else ends.tail for ends in relation.ends}
    else:
        key = schema.properties.get(step.relation)
        reached = {name for name, nodes in schema.labels.items() if key in nodes.fields}
    return all(schema.is_within(name, label) for name in reached)


def follows_stored_edges(paths: PathQuery, schema: Schema) -> bool:
    """Whether each step means just what the graph stores, as the beam takes it to."""
    return all(is_stored(step.relation, schema) for walk in paths.walks for step in walk.path)


def is_stored(name: str, schema: Schema) -> bool:
    if relation := schema.relations.get(name):
        return not (relation.symmetric or relation.ended_by)
    key = schema.properties.get(name)
    fields = (nodes.fields[key] for nodes in schema.labels.values() if key in nodes.fields)
    return key is not None and not any(field.stored_as_text for field in fields)
