"""Results in the terminal: a table, and a tree of the edges that lead to them."""

from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len

from kgstore.graph import VALUE_PREFIX, Graph
from reasoner.frontends.cli.output import Line, inert, out, say_lines
from reasoner.results import Answer, Edge, Result

ROWS = 50  # of a table
WIDEST = 60  # a longer name does not widen its column
CHAINS = 10  # answers whose evidence is drawn
GUESSES = 3  # candidates shown when none is an answer

Branches = dict[Edge, "Branches"]


def show_result(result: Result, graph: Graph, *, titled: bool = False) -> None:
    title = [("", ""), (f"> {result.question}", "bold")] if titled else []
    say_lines([*title, *_result_lines(result, graph)])


def _result_lines(result: Result, graph: Graph) -> Iterator[Line]:
    if result.status != "answered":
        yield f"{result.status.replace('_', ' ').capitalize()}: {result.message}", "yellow"
    elif result.message:
        yield result.message, "yellow"
    for number, choice in enumerate(result.readings, 1):
        yield f"  {number}. {choice.reading}", ""
    if result.reading:
        yield f"Read as: {result.reading}", "dim"
    if result.alternatives and not result.readings:
        others = (link.name + f" ({link.id})" * (link.id != link.name) for link in result.alternatives)
        yield f"Could also mean: {', '.join(others)}", "dim"
    likely = [answer for answer in result.answers if not answer.known]
    if result.is_table:
        yield from _columns(
            result.columns, [list(map(_cell, row)) for row in result.rows[:ROWS]], len(result.rows)
        )
        if likely:
            yield "Likely too, by missing edges:", ""
            yield from answer_lines(likely, graph)
    elif result.answers:
        yield from answer_lines(result.answers, graph)
    elif result.candidates:
        guesses = (f"{a.name} ({a.score:.2f})" for a in result.candidates[:GUESSES])
        yield f"Best guesses: {', '.join(guesses)}", ""
    if result.estimate and {result.estimate.low, result.estimate.high} != {result.rows[0][0]}:
        yield (
            "With the missing edges: about {}, and likely from {} to {}.".format(*result.estimate),
            "magenta",
        )
    if result.truncated:
        yield "The result is truncated: there may be more.", "yellow"


def answer_lines(answers: Sequence[Answer], graph: Graph) -> Iterator[Line]:
    """The graph names the entities that evidence passes through."""
    listed = answers[:ROWS]
    with_ids = any(a.id != a.name and not a.id.startswith(VALUE_PREFIX) for a in listed)
    rows = [[a.name, inert(a.score), "known" if a.known else "inferred", a.id * with_ids] for a in listed]
    yield from _columns(["answer", "score", "", "id" * with_ids], rows, len(answers))
    # An inferred answer is the one that a reader wants to check, so those are drawn first.
    drawn = sorted(listed, key=lambda answer: answer.known)[:CHAINS]
    known = graph.entities({end for a in drawn for edge in a.evidence for end in (edge.head, edge.tail)})
    yield from evidence_trees(drawn, lambda id_: known[id_].name if id_ in known else id_)
    yield from ((f"{answer.name}: {answer.reason}", "dim") for answer in drawn if answer.reason)


def _columns(header: Sequence[str], rows: Sequence[Sequence[str]], count: int) -> Iterator[Line]:
    widths = [min(WIDEST, max(map(cell_len, column))) for column in zip(header, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True))
        return f"  {'   '.join(padded)}".rstrip()

    yield from [("", ""), (line(header), "bold"), *((line(row), "") for row in rows), ("", "")]
    if count > len(rows):
        yield f"And {count - len(rows):,} more, which --json lists.", ""


def _cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)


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
