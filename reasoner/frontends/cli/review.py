"""The commands for reviewers: review, audit, accept and reject."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from kgstore.errors import InputError
from reasoner.frontends.cli import completion
from reasoner.frontends.cli.output import Json, note, open_workspace, print_json, print_table, say, show

if TYPE_CHECKING:
    from kgstore.provenance import InferredEdge
    from reasoner.completion.auditing.standing import Audit
    from reasoner.completion.verdicts import Judged
    from reasoner.workspace import Workspace

Entity = Annotated[str, Argument(help="An id, or a name that only one entity has.")]
Export = Annotated[Path | None, Option(help="Save the items to a file, to fill in verdicts.")]
VerdictFile = Annotated[Path | None, Option(help="Give the verdicts in this file.")]
Reviewer = Annotated[str | None, Option(help="Who judges; by default the user who is logged in.")]
Force = Annotated[bool, Option("--force", help="Also judge a triple that was never proposed.")]
PROMPT = "[a]ccept, [r]eject, [s]kip or [q]uit: "
STRIKE_PROMPT = "[a]ccept, [r]eject, [s]kip, strike the whole rule with [x], or [q]uit: "


def register(app: typer.Typer) -> None:
    completion.register(app)
    for command in (review, audit, accept, reject):
        app.command()(command)


def review(
    rules: Annotated[bool, Option("--rules", help="List the rules that are worth an audit.")] = False,
    rule: Annotated[str | None, Option(help="Audit this rule, such as 'spouse <- ~spouse'.")] = None,
    run: Annotated[str | None, Option(help="Audit this run's edges.")] = None,
    relation: Annotated[str | None, Option(help="Only this relation's proposals.")] = None,
    limit: Annotated[int | None, Option(min=1, help="How many: 20, or an audit's sample of 299.")] = None,
    export: Export = None,
    file: VerdictFile = None,
    reapply: Annotated[bool, Option("--reapply", help="Apply all stored verdicts again.")] = False,
    reviewer: Reviewer = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Judge the best unwritten proposals, or audit a random sample of a rule or a run."""
    from reasoner.completion import audits, verdicts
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
            judged = file and reviews.judge_file(workspace, file, force=force, reviewer=reviewer)
            _show_judged(judged or verdicts.reapply(workspace), as_json)
            return
        if rule or run:
            edges = audits.audit(workspace, rule=rule, run=run, size=limit or audits.SAMPLE).pending
        else:
            edges = reviews.review(workspace, limit=limit or 20, relation=relation)
        if export:
            _export(workspace, edges, export, "review")
        elif as_json:
            print_json(*explain(workspace, edges))
        else:
            _walk_through(workspace, edges, reviewer)
        if rule or run:
            note(audits.audit(workspace, rule=rule, run=run, size=1).message)


def audit(
    precision: Annotated[float | None, Option(help="The share of true edges to certify: 0.99.")] = None,
    export: Export = None,
    file: VerdictFile = None,
    strike: Annotated[list[str] | None, Option(help="Take this rule out of the audit. Repeatable.")] = None,
    again: Annotated[bool, Option("--again", help="Begin a new audit, and give up any open one.")] = False,
    reviewer: Reviewer = None,
    as_json: Json = False,
) -> None:
    """Judge random draws of the missing edges, so that `complete` may write the rest. It can be resumed."""
    from reasoner.completion import audits
    from reasoner.completion.files import check_format
    from reasoner.completion.listing import explain
    from reasoner.edges.proposals import SURE

    if file and (export or again):
        raise InputError(
            "--file gives the verdicts of the last round. Use --export and --again apart from it."
        )
    if export:
        check_format(export)
    with open_workspace() as workspace:
        if file:
            standing = audits.audit_file(workspace, file, precision=precision, reviewer=reviewer)
            precision = standing.precision
        if strike or not file:
            given = SURE if precision is None else precision
            standing = audits.audit(workspace, precision=given, strike=strike or (), again=again)
        if export:
            _export(workspace, standing.pending, export, "audit")
        if as_json:
            pending = explain(workspace, standing.pending)
            print_json({**asdict(standing), "passed": standing.passed, "pending": pending})
            return
        _show_audit(standing)
        if file and standing.pending:
            say(f"`reasoner audit --precision {standing.precision:g} --export FILE` saves the next round.")
        elif standing.pending and not export:
            _show_audit(_sit(workspace, standing, reviewer))


def accept(
    head: Entity,
    relation: str,
    tail: Entity,
    reviewer: Reviewer = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Make a triple an ordinary edge, which keeps its provenance."""
    from reasoner.completion.verdicts import accept

    with open_workspace() as workspace:
        _show_judged(accept(workspace, head, relation, tail, force=force, reviewer=reviewer), as_json)


def reject(
    head: Entity,
    relation: str,
    tail: Entity,
    reviewer: Reviewer = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Remove an inferred edge, and never write it or answer with it again."""
    from reasoner.completion.verdicts import reject

    with open_workspace() as workspace:
        _show_judged(reject(workspace, head, relation, tail, force=force, reviewer=reviewer), as_json)


def _export(workspace: "Workspace", edges: Sequence["InferredEdge"], path: Path, command: str) -> None:
    from reasoner.completion.review import export_review

    export_review(workspace, edges, path)
    advice = f" Fill in accept or reject, then use `{command} --file`." * bool(edges)
    note(f"Saved {len(edges):,} items to {path}.{advice}")


def _walk_through(workspace: "Workspace", edges: Sequence["InferredEdge"], reviewer: str | None) -> None:
    from reasoner.completion.listing import explain

    if not edges:
        say("There is nothing to review.")
    for number, (edge, record) in enumerate(zip(edges, explain(workspace, edges), strict=True), 1):
        say(f"\n{number} of {len(edges)}", "dim")
        if _ask(workspace, edge, record, reviewer) == "quit":
            return


def _sit(workspace: "Workspace", standing: "Audit", reviewer: str | None) -> "Audit":
    """Ask until the audit ends. Any answer but an acceptance may change what is pending."""
    from reasoner.completion.audits import audit
    from reasoner.completion.listing import explain

    answer = ""
    while standing.pending and answer != "quit":
        rejected, words = (
            workspace.registry.verdicts.rejected(),
            {g.subject: g.words for g in reversed(standing.groups)},
        )
        items = zip(standing.pending, standing.drawn_for, explain(workspace, standing.pending), strict=True)
        for done, (edge, group, record) in enumerate(items):
            second = " You rejected this one before: please look once more." * (edge.triple in rejected)
            say(f"\nAbout {standing.left - done:,} left.{second}", "dim")
            if group:
                say(words[group], "dim")
            if (answer := _ask(workspace, edge, record, reviewer, may_strike=bool(group))) != "accept":
                break
        skip, strike = [edge] * (answer == "skip"), [group] * (answer == "strike")
        earlier, standing = standing, audit(workspace, precision=standing.precision, skip=skip, strike=strike)
        if standing.pending and standing.stage != earlier.stage:
            say(f"\n{standing.message}", "bold")
    return standing


def _ask(
    workspace: "Workspace",
    edge: "InferredEdge",
    record: dict[str, Any],
    reviewer: str | None,
    *,
    may_strike: bool = False,
) -> str:
    """Show an edge and return the answer. A verdict is given at once, so stopping at any point loses none."""
    from reasoner.completion.files import VERDICTS
    from reasoner.completion.verdicts import judge

    names = {True: "accept", False: "reject", None: "skip"}
    answers = {word: names[verdict] for word, verdict in VERDICTS.items()} | {"q": "quit", "quit": "quit"}
    if may_strike:
        answers |= {"x": "strike", "strike": "strike"}
        del answers[""]  # a skip counts against an audit, so a stray Enter is not one
    completion.show_explained(record)
    say(f"  now: {record['head_name']} –{edge.relation}→ {', '.join(record['present']) or 'nothing'}")
    answer = None
    while answer is None:
        try:
            answer = answers.get(input(STRIKE_PROMPT if may_strike else PROMPT).strip().casefold())
        except EOFError:
            return "quit"
    if answer in ("accept", "reject"):
        true, false = [edge] * (answer == "accept"), [edge] * (answer == "reject")
        judge(workspace, accepted=true, rejected=false, reviewer=reviewer)
    return answer


def _show_audit(standing: "Audit") -> None:
    if standing.groups and standing.stage != "sampling":
        rows = (
            (
                g.words + f"\n{g.subject}" * (" <- " in g.subject),
                f"{g.edges:,}",
                g.accepted,
                g.rejected,
                g.state,
            )
            for g in standing.groups
        )
        print_table(("group", "edges", "accepted", "rejected", "state"), rows)
    if standing.reviewers:
        say(f"Judged by {', '.join(f'{name} ({count:,})' for name, count in standing.reviewers.items())}.")
    say(standing.message, "bold")


def _show_judged(judged: "Judged", as_json: bool) -> None:
    if as_json:
        print_json(asdict(judged))
    else:
        missing = f" {judged.missing:,} accepted edges lack an entity, and wait for it." * bool(
            judged.missing
        )
        say(f"Accepted {judged.accepted:,} and rejected {judged.rejected:,}.{missing}")
