"""Answers in the terminal: a table, and a tree of the edges that lead to them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rich.tree import Tree

from reasoner.cli.output import out, plain, print_table, say
from reasoner.results import Answer, Edge, Result

if TYPE_CHECKING:
    from reasoner.api import Reasoner

ROWS = 50  # answers in the table
CHAINS = 10  # answers whose evidence is drawn
GUESSES = 3  # candidates shown when none is an answer


def show_result(result: Result, reasoner: Reasoner) -> None:
    if result.status != "answered":
        say(f"{result.status.replace('_', ' ').capitalize()}: {result.message}", "yellow")
    if result.path:
        names = {link.id: link.name for link in result.linked}
        walks = ((result.topic or "", result.path), *result.conditions)
        say("Read as: " + ", and ".join(" → ".join((names.get(e, e), *path)) for e, path in walks), "dim")
    if result.alternatives:
        others = (link.name + f" ({link.id})" * (link.id != link.name) for link in result.alternatives)
        say(f"Could also mean: {', '.join(others)}", "dim")
    if result.answers:
        show_answers(result.answers, reasoner)
    elif result.candidates:
        say("Best guesses: " + ", ".join(f"{a.name} ({a.score:.2f})" for a in result.candidates[:GUESSES]))
    if result.truncated:
        say("The answer set is truncated: the graph holds more.", "yellow")


def show_answers(answers: Sequence[Answer], reasoner: Reasoner) -> None:
    rows = [(a.name, a.score, "known" if a.known else "inferred", a.id) for a in answers[:ROWS]]
    width = 3 + any(answer.id.removeprefix("value:") != answer.name for answer in answers[:ROWS])
    print_table(("answer", "score", "", "id")[:width], [row[:width] for row in rows])
    if len(answers) > ROWS:
        say(f"And {len(answers) - ROWS:,} more, which --json lists.")
    snapshot = reasoner.workspace.model()[1].snapshot
    # An inferred answer is the one that a reader wants to check, so those are drawn first.
    drawn = sorted(answers[:ROWS], key=lambda answer: answer.known)[:CHAINS]
    known = snapshot.entities({end for a in drawn for edge in a.evidence for end in (edge.head, edge.tail)})
    names = {id_: entity.name for id_, entity in known.items()} | {a.id: a.name for a in drawn}
    for tree in evidence_trees(drawn, lambda id_: names.get(id_, id_)):
        out.print(tree)


def evidence_trees(answers: Sequence[Answer], name: Callable[[str], str]) -> list[Tree]:
    """A tree for each entity that chains start at. Chains that begin alike share their branches."""
    nodes: dict[tuple[str | Edge, ...], Tree] = {}
    for answer in answers:
        for start, chain in _chains(answer):
            place: tuple[str | Edge, ...] = (start,)
            branch, at = nodes.setdefault(place, Tree(plain(name(start), "bold"))), start
            for edge in chain:
                arrow, at = (
                    (f"–{edge.relation}→", edge.tail)
                    if edge.head == at
                    else (f"←{edge.relation}–", edge.head)
                )
                place += (edge,)
                if place not in nodes:
                    mark = "" if edge.score == 1 else f"  (inferred, {plain(edge.score)})"
                    nodes[place] = branch.add(plain(f"{arrow} {name(at)}{mark}", "magenta" if mark else ""))
                branch = nodes[place]
    return [tree for place, tree in nodes.items() if len(place) == 1]


def _chains(answer: Answer) -> list[tuple[str, list[Edge]]]:
    """The evidence as (start, chain to the answer), one for each entity of the question."""
    chains: list[tuple[str, list[Edge]]] = []
    for edge in reversed(answer.evidence):
        joins = bool(chains) and chains[0][0] in (edge.head, edge.tail)
        at, rest = chains.pop(0) if joins else (answer.id, [])
        chains.insert(0, (edge.tail if edge.head == at else edge.head, [edge, *rest]))
    return chains
