"""The commands for reviewers: review, accept, reject and teach."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from kgstore.errors import InputError
from reasoner.frontends.cli import completion
from reasoner.frontends.cli.output import Json, note, open_workspace, print_json, say, show

if TYPE_CHECKING:
    from kgstore.provenance import InferredEdge
    from reasoner.completion.audits import Audit
    from reasoner.completion.review import Judged
    from reasoner.workspace import Workspace

Entity = Annotated[str, Argument(help="An id, or a name that only one entity has.")]


def register(app: typer.Typer) -> None:
    completion.register(app)
    for command in (review, accept, reject, teach):
        app.command()(command)


def review(
    rules: Annotated[bool, Option("--rules", help="List the rules that are worth an audit.")] = False,
    rule: Annotated[str | None, Option(help="Audit this rule, such as 'spouse <- ~spouse'.")] = None,
    run: Annotated[str | None, Option(help="Audit this run's edges.")] = None,
    relation: Annotated[str | None, Option(help="Only this relation's proposals.")] = None,
    limit: Annotated[int | None, Option(min=1, help="How many: 20, or an audit's sample of 299.")] = None,
    export: Annotated[Path | None, Option(help="Save the items to a file, to fill in verdicts.")] = None,
    file: Annotated[Path | None, Option(help="Give the verdicts in this file.")] = None,
    reapply: Annotated[bool, Option("--reapply", help="Apply all stored verdicts again.")] = False,
    as_json: Json = False,
) -> None:
    """Judge the best unwritten proposals, or audit a random sample of a rule or a run."""
    from reasoner.completion import audits
    from reasoner.completion import review as reviews
    from reasoner.completion.listing import explain

    if sum(map(bool, (rules, rule, run, relation, file, reapply))) > 1 or (
        export and (rules or file or reapply)
    ):
        raise InputError(
            "Give only one of --rules, --rule, --run, --relation, --file and --reapply. "
            "--export goes alone, or with --rule, --run or --relation."
        )
    with open_workspace() as workspace:
        if rules:
            standings = map(asdict, audits.rules(workspace, limit=limit or 20))
            show(standings, as_json, ("rule", "confidence", "conclusions", "state"), "No rule adds an edge.")
            return
        if file or reapply:
            _show_judged(reviews.judge_file(workspace, file) if file else reviews.reapply(workspace), as_json)
            return
        if rule or run:
            edges = audits.audit(workspace, rule=rule, run=run, size=limit or audits.SAMPLE).pending
        else:
            edges = reviews.review(workspace, limit=limit or 20, relation=relation)
        if export:
            reviews.export_review(workspace, edges, export)
            note(
                f"Saved {len(edges):,} items to {export}. Fill in accept or reject, then use `review --file`."
            )
        elif as_json:
            print_json(*explain(workspace, edges))
        else:
            _walk_through(workspace, edges)
        if rule or run:
            note(_standing(audits.audit(workspace, rule=rule, run=run, size=1)))


def accept(head: Entity, relation: str, tail: Entity, as_json: Json = False) -> None:
    """Make a triple an ordinary edge, which keeps its provenance."""
    from reasoner.completion.review import accept

    with open_workspace() as workspace:
        _show_judged(accept(workspace, head, relation, tail), as_json)


def reject(head: Entity, relation: str, tail: Entity, as_json: Json = False) -> None:
    """Remove an inferred edge, and never write it or answer with it again."""
    from reasoner.completion.review import reject

    with open_workspace() as workspace:
        _show_judged(reject(workspace, head, relation, tail), as_json)


def teach(
    question: str,
    answers: Annotated[list[str], Argument(help="Every right answer, by id or name.")],
    topic: Annotated[str | None, Option(help="The entity that the question is about.")] = None,
    path: Annotated[list[str] | None, Option(help="A step of its path; ~ reverses. Repeatable.")] = None,
    as_json: Json = False,
) -> None:
    """Store the right answer to a question, for the next training."""
    from reasoner.completion.review import teach

    with open_workspace() as workspace:
        taught = teach(workspace, question, answers, topic=topic, path=path or ())
    if as_json:
        print_json({"question": taught.text, "answers": taught.answers})
    else:
        say("Stored. It takes effect with the next `reasoner train`.")


def _walk_through(workspace: "Workspace", edges: Sequence["InferredEdge"]) -> None:
    """Each verdict is applied as it is given, so stopping at any point loses none."""
    from reasoner.completion.files import VERDICTS
    from reasoner.completion.listing import explain
    from reasoner.completion.review import accept, reject

    if not edges:
        say("There is nothing to review.")
    for number, record in enumerate(explain(workspace, edges), 1):
        say(f"\n{number} of {len(edges)}", "dim")
        completion.show_explained(record)
        word = None
        while word not in VERDICTS:
            try:
                word = input("[a]ccept, [r]eject, [s]kip or [q]uit: ").strip().casefold()
            except EOFError:
                return
            if word in {"q", "quit"}:
                return
        if VERDICTS[word] is not None:
            (accept if VERDICTS[word] else reject)(workspace, *edges[number - 1].triple)


def _show_judged(judged: "Judged", as_json: bool) -> None:
    if as_json:
        print_json(asdict(judged))
    else:
        missing = f" {judged.missing:,} accepted edges lack an entity, and wait for it." * bool(
            judged.missing
        )
        say(f"Accepted {judged.accepted:,} and rejected {judged.rejected:,}.{missing}")


def _standing(audit: "Audit") -> str:
    unlocked = "The rule is unlocked." if audit.passed else "The rule is unlocked at 0.99."
    return (
        f"Of {audit.drawn:,} drawn, {audit.accepted:,} are accepted, {audit.rejected:,} rejected and "
        f"{len(audit.pending):,} without a verdict. Precision is at least {audit.bound:.4f}, at 95% "
        f"confidence. {unlocked * (audit.kind == 'rule')}"
    ).strip()
