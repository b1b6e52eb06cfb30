"""The Cypher that finds a question's known answers again, written for a person to copy and run."""

from collections.abc import Iterator, Sequence

from kgstore.graph import VALUE_PREFIX, Path
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.matching import id_of, keys_of, match_kind, own_id, texts_of, unclaimed
from kgstore.schema import Schema


def retrace(schema: Schema, conditions: Sequence[tuple[str, Path, bool]], label: str | None) -> str:
    """A query for the ids that every (entity, path, whether it may return to the entity) reaches."""
    walks = ["\n".join(_walk(schema, *condition, label)) for condition in conditions]
    if len(walks) == 1:
        return walks[0]
    lists = ",\n".join(f"COLLECT {{\n{walk}\n}}" for walk in walks)
    return (
        f"WITH [{lists}] AS reached\n"
        "UNWIND reached[0] AS id WITH id WHERE all(ids IN reached WHERE id IN ids)\nRETURN id"
    )


def _walk(schema: Schema, entity: str, path: Path, may_revisit: bool, label: str | None) -> Iterator[str]:
    """One clause for each step, since a single pattern could not cross an edge twice."""
    yield _topic(schema, entity)
    at, is_value = "topic", entity.startswith(VALUE_PREFIX)
    for hop, step in enumerate(path, 1):
        to, key = f"n{hop}", schema.properties.get(step.relation)
        tests = [] if may_revisit else [f"{to} <> topic"]
        labels = "|".join(quote(kind.label) for kind in schema.kinds if not key or key in kind.properties)
        if is_value != bool(key and step.reverse):
            yield "RETURN null AS id LIMIT 0"  # only a reversed property leads on from a value
            return
        is_value = bool(key) and not step.reverse
        if key and is_value:
            texts = texts_of(schema, f"coalesce({at}.{quote(key)}, [])")
            clause = f"UNWIND {texts} AS {to} WITH topic, {to}"
        elif key:
            clause = f"MATCH ({to}:{labels})"
            tests.append(f"{at} IN " + texts_of(schema, f"coalesce({to}.{quote(key)}, [])"))
        else:
            edge = f"-[:{quote(step.relation)}]-"
            clause = f"MATCH ({at}){'<' + edge if step.reverse else edge + '>'}({to}:{labels})"
        if not is_value:
            tests += unclaimed(schema, (), to) + [f"{to}:{quote(label or '')}"] * bool(
                label and hop == len(path)
            )
        yield clause + f" WHERE {' AND '.join(tests)}" * bool(tests)
        if hop < len(path):
            yield f"WITH DISTINCT topic, {to}"
        at = to
    if is_value:
        yield f"RETURN DISTINCT {literal(VALUE_PREFIX)} + {at} AS id"
    else:
        only = schema.kinds[0] if len(schema.kinds) == 1 else None
        yield f"RETURN DISTINCT {own_id(only, at) if only else id_of(schema, at)} AS id"


def _topic(schema: Schema, entity: str) -> str:
    located = schema.locate(entity)
    if entity.startswith(VALUE_PREFIX) or not located:
        return f"WITH {literal(entity.removeprefix(VALUE_PREFIX))} AS topic"
    kind, text = located
    key, keys = f"topic.{quote(kind.key)}", keys_of(kind, [entity])
    if len(keys) == 1:
        test = f"{key} = {literal(text)}"
    elif type(keys[1]) is int:
        test = f"{key} IN [{keys[1]}, {literal(text)}]"
    else:
        test = f"toString({key}) = {literal(text)}"
    return match_kind(schema, kind, "topic", test)
