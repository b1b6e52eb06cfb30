"""Answers in the terminal: a table, and a tree of the edges that lead to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from reasoner.frontends.cli.output import Line, inert, out, say_lines
from reasoner.results import Answer, Edge, Result

if TYPE_CHECKING:
    from kgstore.snapshot import Snapshot

ROWS = 50  # answers in the table
WIDEST = 60  # a longer name does not widen its column
CHAINS = 10  # answers whose evidence is drawn
GUESSES = 3  # candidates shown when none is an answer

Branches = dict[Edge, "Branches"]


def show_result(result: Result, snapshot: Snapshot, *, titled: bool = False) -> None:
    title = [("", ""), (f"> {result.question}", "bold")] if titled else []
    say_lines([*title, *_result_lines(result, snapshot)])


def _result_lines(result: Result, snapshot: Snapshot) -> Iterator[Line]:
    if result.status != "answered":
        yield f"{result.status.replace('_', ' ').capitalize()}: {result.message}", "yellow"
    if result.path:
        names = {link.id: link.name for link in result.linked}
        walks = ((result.topic or "", result.path), *result.conditions)
        yield "Read as: " + ", and ".join(" → ".join((names.get(e, e), *path)) for e, path in walks), "dim"
    if result.alternatives:
        others = (link.name + f" ({link.id})" * (link.id != link.name) for link in result.alternatives)
        yield f"Could also mean: {', '.join(others)}", "dim"
    if result.answers:
        yield from answer_lines(result.answers, snapshot)
    elif result.candidates:
        guesses = (f"{a.name} ({a.score:.2f})" for a in result.candidates[:GUESSES])
        yield f"Best guesses: {', '.join(guesses)}", ""
    if result.truncated:
        yield "The answer set is truncated: the graph holds more.", "yellow"


def answer_lines(answers: Sequence[Answer], snapshot: Snapshot) -> Iterator[Line]:
    """The snapshot names the entities that evidence passes through."""
    yield from _table(answers[:ROWS])
    if len(answers) > ROWS:
        yield f"And {len(answers) - ROWS:,} more, which --json lists.", ""
    # An inferred answer is the one that a reader wants to check, so those are drawn first.
    drawn = sorted(answers[:ROWS], key=lambda answer: answer.known)[:CHAINS]
    known = snapshot.entities({end for a in drawn for edge in a.evidence for end in (edge.head, edge.tail)})
    names = {id_: entity.name for id_, entity in known.items()} | {a.id: a.name for a in drawn}
    yield from evidence_trees(drawn, lambda id_: names.get(id_, id_))


def _table(answers: Sequence[Answer]) -> list[Line]:
    width = min(WIDEST, max(len("answer"), *(cell_len(answer.name) for answer in answers)))
    with_ids = any(answer.id.removeprefix("value:") != answer.name for answer in answers)

    def row(name: str, score: str, state: str, id_: str) -> str:
        return f"  {name}{' ' * (width - cell_len(name))}   {score}   {state:8}   {id_ * with_ids}".rstrip()

    rows = (row(a.name, inert(a.score), "known" if a.known else "inferred", a.id) for a in answers)
    return [("", ""), (row("answer", "score", "", "id"), "bold"), *((text, "") for text in rows), ("", "")]


def evidence_trees(answers: Sequence[Answer], name: Callable[[str], str]) -> Iterator[Line]:
    """A tree for each entity that chains start at. Chains that begin alike share their branches."""
    guides = (
        ("└── ", "    ", "├── ", "│   ")
        if out.encoding.startswith("utf")
        else ("`-- ", "    ", "+-- ", "|   ")
    )
    trees: dict[str, Branches] = {}
    for answer in answers:
        for start, chain in _chains(answer):
            branches = trees.setdefault(start, {})
            for edge in chain:
                branches = branches.setdefault(edge, {})

    def draw(at: str, branches: Branches, indent: str) -> Iterator[Line]:
        for number, (edge, further) in enumerate(branches.items(), 1):
            arrow, end = (
                (f"–{edge.relation}→", edge.tail) if edge.head == at else (f"←{edge.relation}–", edge.head)
            )
            fork, below = guides[:2] if number == len(branches) else guides[2:]
            mark = "" if edge.score == 1 else f"  (inferred, {inert(edge.score)})"
            yield f"{indent}{fork}{arrow} {name(end)}{mark}", "magenta" if mark else ""
            yield from draw(end, further, indent + below)

    for start, branches in trees.items():
        yield name(start), "bold"
        yield from draw(start, branches, "")


def _chains(answer: Answer) -> list[tuple[str, list[Edge]]]:
    """The evidence as (start, chain to the answer), one for each entity of the question."""
    chains: list[tuple[str, list[Edge]]] = []
    for edge in reversed(answer.evidence):
        joins = bool(chains) and chains[0][0] in (edge.head, edge.tail)
        at, rest = chains.pop(0) if joins else (answer.id, [])
        chains.insert(0, (edge.tail if edge.head == at else edge.head, [edge, *rest]))
    return chains
