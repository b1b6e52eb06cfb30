"""The indexes and uniqueness constraints that a database's owner has made."""

from dataclasses import dataclass, field

from kgstore.errors import InputError
from kgstore.neo4j.connection import Database
from kgstore.schema import LOADED_CONSTRAINT


@dataclass
class Indexes:
    indexed: set[tuple[str, str]] = field(default_factory=set)  # a label, and a property with its own index
    unique: dict[str, list[tuple[str, ...]]] = field(default_factory=dict)  # each label's constraints
    loaded: bool = False  # `load` has written here
    listed: bool = True  # the user has the right to list them


def read_indexes(database: Database) -> Indexes:
    try:
        rows = database.read(
            "SHOW RANGE INDEXES YIELD entityType, labelsOrTypes, properties, owningConstraint "
            "WHERE entityType = 'NODE'"
        )
    except InputError:
        return Indexes(listed=False)
    found = Indexes()
    for _, (label,), keys, constraint in sorted(map(tuple, rows), key=lambda row: row[1:3]):
        if len(keys) == 1:
            found.indexed.add((label, keys[0]))
        if constraint:
            found.unique.setdefault(label, []).append(tuple(keys))
        found.loaded |= constraint == LOADED_CONSTRAINT
    return found
