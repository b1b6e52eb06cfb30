"""A small random graph with every way of storing things that the schema knows."""

import random
from datetime import UTC, date, datetime, timedelta, timezone

from kgstore.neo4j.cypher import quote
from kgstore.neo4j.discovery import discover
from kgstore.schema import Overrides

ODD_LABEL, ODD_TYPE, ODD_KEY = "Odd `label` \\u0060", "IS NEAR'", "a\nkey $p0"
WORDS = ["red", "Red", "green", "blue sky", "it's", "Ünï", "5"]
OVERRIDES = Overrides.model_validate(
    {
        "exclude_labels": ["Hidden"],
        "exclude_types": ["PRIVATE"],
        "exclude_properties": ["Firm.colour"],
        "relations": {"MARRIED_TO": {"symmetric": True}, "KNOWS": {"symmetric": False}},
    }
)


def make_quirky_graph(database, seed):
    """Fill an empty database, and give its schema."""
    rng = random.Random(seed)
    nodes = [(labels, _present(rng, properties)) for labels, properties in _nodes(rng)]
    patterns = [
        f"(n{at}{''.join(':' + quote(x) for x in labels)} $n{at})" for at, (labels, _) in enumerate(nodes)
    ]
    parameters = {f"n{at}": properties for at, (_, properties) in enumerate(nodes)}

    def some(label):
        return rng.choice([at for at, (labels, _) in enumerate(nodes) if label in (labels or [None])])

    for at, (head, type_, tail, properties) in enumerate(_edges(rng, some, nodes)):
        patterns.append(f"(n{head})-[:{quote(type_)} $e{at}]->(n{tail})")
        parameters[f"e{at}"] = _present(rng, properties)
    database.execute(f"CREATE {', '.join(patterns)}", **parameters)
    database.execute("CREATE INDEX seen IF NOT EXISTS FOR (n:Person) ON n.seen")
    return discover(database, OVERRIDES)


def _present(rng, properties):
    """A key that ends in ? is left out now and then."""
    return {k.rstrip("?"): value for k, value in properties.items() if k[-1] != "?" or rng.random() < 0.8}


def _day(rng):
    return date(rng.choice([1999, 2000]), rng.choice([2, 12]), rng.choice([1, 13, 28]))


def _moment(rng):
    return datetime.combine(_day(rng), datetime.min.time()) + timedelta(hours=rng.choice([0, 1, 12, 23]))


def _nodes(rng):
    def sometimes(odd, usual):
        return rng.choice(odd) if rng.random() < 0.15 else usual

    for at in range(14):
        zone = rng.choice([UTC, timezone(timedelta(hours=9, minutes=30))])
        yield ["Person", *["Boss"] * (at % 4 == 0), *["Hidden"] * (at == 13)], {
            "name": f"Person {at}",
            "age?": rng.randrange(5),
            "height?": sometimes([float("nan")], rng.randrange(8) / 4),
            "colour?": sometimes(["NULL", ""], rng.choice(WORDS)),
            "tags?": rng.choices(WORDS, k=rng.randrange(4)),
            "born?": _day(rng),
            "seen?": _moment(rng).replace(tzinfo=zone),
            "happy?": rng.random() < 0.5,
            "password": "never read",
        }  # fmt: skip
    for at in range(8):
        yield ["Firm"], {
            "firm_id": at,
            "name": f"Firm {at % 6}",
            "staff?": sometimes(["NULL", 2, 2.5], str(rng.randrange(5))),
            "budget?": f"${rng.randrange(1, 4)},000.50",
            "founded?": sometimes(["NULL"], str(_moment(rng))),
            "listed?": f"{_day(rng):%Y-%m-%d} 00:00:00.000",
            "audited?": f"{_day(rng):%m/%d/%Y}" if at else "12/28/1999",
            "public?": rng.choice(["true", "False"]),
            "scores?": sometimes([3], rng.choices(range(4), k=rng.randrange(3))),
            "colour": "withheld",
        }  # fmt: skip
    for at in range(5):
        yield [ODD_LABEL], {"title": rng.choice("AB"), ODD_KEY: at % 2, "opened?": _moment(rng)}
    yield [], {"name": "No label", "age": 99}
    yield ["ReasonerState"], {"name": "Ours", "age": 99}


def _edges(rng, some, nodes):
    for _ in range(22):
        until = rng.choice([None, None, date(2001, 1, 1), date(9999, 1, 1)])
        roles = rng.choices(WORDS, k=rng.randrange(3))
        properties = {"pay?": rng.randrange(4), "roles?": roles, **({"valid_to": until} if until else {})}
        yield some("Person"), "WORKS_AT", some("Firm"), properties
    for _ in range(20):
        yield some("Person"), "KNOWS", some("Person"), {"since?": str(rng.randrange(1998, 2001))}
    for _ in range(6):
        yield some("Person"), "MARRIED_TO", some("Person"), {}
    for _ in range(24):
        predicate = rng.choice(["LIKES", "OWNS", "MARRIED"])
        yield some("Person"), "RELATES_TO", some(rng.choice(["Person", "Firm"])), {"name": predicate}
    for at in (at for at, (labels, _) in enumerate(nodes) if labels == ["Firm"]):
        yield at, ODD_TYPE, some(ODD_LABEL), {}  # one for each firm
    for type_ in ("INFERRED", "PRIVATE", "KNOWS"):
        yield some("Person"), type_, some(None), {}
        yield some(None), type_, some("Person"), {}
        yield some("Person"), type_, some("Person"), {}
