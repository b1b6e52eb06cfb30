"""The command that shows how the database is read."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

import typer

from kgstore.errors import UnavailableError
from kgstore.schema import Field, Label, Relation, Schema
from reasoner.frontends.cli.output import Json, note, open_workspace, print_json, print_table, say, say_lines

if TYPE_CHECKING:
    from reasoner.workspace import Workspace

ENDS = 4  # pairs of labels that are shown for one relation


def register(app: typer.Typer) -> None:
    app.command()(schema)


def schema(as_json: Json = False) -> None:
    """Show how the database is read: labels, relations, types, guesses, and example questions."""
    with open_workspace() as workspace:
        found = workspace.discover()
        if as_json:
            return print_json(found.model_dump(mode="json"))
        _print_schema(found)
        return _print_examples(workspace) if found.labels else None


def _print_examples(workspace: "Workspace") -> None:
    """Last, since they take longest, and the schema is of use without them."""
    from kgstore.neo4j.runner import run
    from reasoner.reading.examples import example_questions

    known = workspace.catalog.current()
    try:
        questions = example_questions(
            known.schema, known.values, partial(run, workspace.database, known.schema)
        )
    except UnavailableError as error:
        return note(f"There are no example questions: {error}")
    if questions:
        say("Try `reasoner ask` with:", "bold")
    return say_lines((f"  {question}", "") for question in questions)


def _print_schema(found: Schema) -> None:
    if found.labels:
        labels = (_label_row(name, label) for name, label in found.labels.items())
        print_table(("label", "nodes", "key", "name", "properties"), labels)
    else:
        say("There are no nodes to read. Run `reasoner load FILE`, or set REASONER_NEO4J_URI.")
    if found.relations:
        relations = (_relation_row(found, name, relation) for name, relation in found.relations.items())
        print_table(("relation", "ends", "properties"), relations)
    if found.guesses:
        say("Guessed, and can be changed under [graph] in reasoner.toml:", "bold")
        say_lines((f"  {line}", "") for line in found.guesses)
    say_lines((line, "yellow") for line in found.notes)


def _label_row(name: str, label: Label) -> tuple[str, ...]:
    others = {key: field for key, field in label.fields.items() if key not in (*label.key, *label.name)}
    return name, f"{label.count:,}", " + ".join(label.key) or "none", " + ".join(label.name), _listed(others)


def _relation_row(found: Schema, name: str, relation: Relation) -> tuple[str, ...]:
    lines = list(_ends(found, relation))
    more = [f"and {len(lines) - ENDS:,} more"] * (len(lines) > ENDS)
    within = f" (in {relation.type})" if relation.predicate else ""
    return name + within, "\n".join(lines[:ENDS] + more), _listed(relation.fields)


def _ends(found: Schema, relation: Relation) -> Iterator[str]:
    """Without the pairs that only repeat another's edges under a second label of the same nodes."""

    def within(label: str, other: str) -> bool:
        return label == other or found.labels[label].also.get(other) == found.labels[label].count

    arrow, told = "<->" if relation.symmetric else "->", list[tuple[str, str]]()

    def generality(head: str, tail: str) -> tuple[int, int]:
        ends = found.labels[head], found.labels[tail]
        return sum(label.base for label in ends), -sum(label.count for label in ends)

    for pair in sorted(relation.ends, key=lambda pair: (generality(pair.head, pair.tail), -pair.edges)):
        based = any(found.labels[label].base and found.labels[label].also for label in (pair.head, pair.tail))
        if not (based and told) and not any(within(pair.head, h) and within(pair.tail, t) for h, t in told):
            told.append((pair.head, pair.tail))
            yield f"{pair.head} {arrow} {pair.tail} ({pair.edges:,})"


def _listed(fields: Mapping[str, Field]) -> str:
    def described(key: str, field: Field) -> str:
        words = [*[field.type] * (field.type != "text"), *["list"] * field.is_list]
        return f"{key} ({' '.join(words)})" if words else key

    return ", ".join(described(key, field) for key, field in fields.items())
