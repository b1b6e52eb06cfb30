"""Audits on a real graph: in Python, the terminal and a spreadsheet, and what their certificates cover."""

import csv
import io

import pytest
from planted import SYMMETRY, A, B, C, films, plant, written

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.provenance import InferredEdge
from kgstore.registry.runs import RunRecord
from reasoner import Reasoner
from reasoner.completion.candidates import propose
from reasoner.edges.precision import lower_bound
from reasoner.workspace import Workspace

LOW = 0.9  # a precision that takes few verdicts


def marry(reasoner, numbers):
    """Load one direction of each marriage, and return the other."""
    reasoner.load([(f"Wife {i}", "spouse", f"Husband {i}") for i in numbers])
    return {Triple(f"Husband {i}", "spouse", f"Wife {i}") for i in numbers}


def couples(reasoner, count=200):
    """As many more are married in both directions, which makes the rule worth an audit."""
    reasoner.load([(f"{a} {i}", "spouse", f"{b} {i}") for i in range(count) for a, b in ("XY", "YX")])
    missing = marry(reasoner, range(count))
    plant(reasoner, {})
    return missing


def sit(reasoner, is_true=lambda edge: True, precision=LOW):
    """Returns the edges that were judged."""
    judged = []
    while pending := reasoner.audit(precision=precision).pending:
        true = list(filter(is_true, pending))
        reasoner.judge(accepted=true, rejected=[edge for edge in pending if edge not in true])
        judged += [edge.triple for edge in pending]
    return judged


@pytest.fixture
def couple_cli(reasoner, cli, monkeypatch):
    couples(reasoner)
    monkeypatch.setattr(Workspace, "model", lambda _: reasoner.workspace.model())
    return cli


def test_a_pooled_audit_certifies_the_rest_at_its_precision_and_can_be_resumed(reasoner, home):
    missing = couples(reasoner)
    begun = reasoner.audit(precision=LOW)
    assert [(g.words, g.edges) for g in begun.groups] == [("If B has spouse A, then A has spouse B", 200)]
    (edge, *_) = begun.pending
    assert len(begun.pending) <= 5 and edge.support == ((edge.tail, "spouse", edge.head),)
    with Reasoner(home) as colleague:
        colleague.workspace.model = reasoner.workspace.model
        assert colleague.audit(precision=LOW).pending == begun.pending
        colleague.judge(accepted=begun.pending, reviewer="Kim")

    judged = sit(reasoner) + [edge.triple for edge in begun.pending]
    ended = reasoner.audit(precision=LOW)
    assert (ended.passed, ended.certified, begun.left) == (True, 200 - len(judged), len(judged))
    assert ended.reviewers["Kim"] == len(begun.pending)
    default = reasoner.complete()
    assert default.written == 0 and "--threshold 0.9" in default.report.notes[0]
    reasoner.complete(threshold=LOW)
    assert written(reasoner) == missing - set(judged)
    assert {edge.score for edge in reasoner.inferred()} == {LOW}


def test_a_hopeless_audit_stays_ended_until_it_is_begun_again(reasoner):
    couples(reasoner)
    assert len(sit(reasoner, lambda edge: False, 0.99)) <= 10
    ended = reasoner.audit()
    assert (ended.stage, ended.passed, reasoner.complete().written) == ("ended", False, 0)
    assert "certifies no" in ended.message
    assert reasoner.audit(again=True).pending


def test_a_certificate_covers_its_edges_and_later_ones_only_under_the_running_sample(reasoner):
    couples(reasoner)
    sit(reasoner)
    reasoner.complete(threshold=LOW)
    audited, later = written(reasoner), marry(reasoner, range(200, 400))
    run = reasoner.complete(threshold=LOW)
    assert run.report.waiting and "wait for a verdict" in run.report.notes[0]
    assert run.written < 100
    assert reasoner.complete(threshold=LOW).written == 0  # another night draws no luckier order
    judged = sit(reasoner)
    assert len(judged) == run.report.waiting < 60
    reasoner.complete(threshold=LOW)
    assert written(reasoner) == audited | (later - set(judged))

    marry(reasoner, range(400, 700))
    before = len(written(reasoner)) + reasoner.complete(threshold=LOW).written
    assert len(sit(reasoner, lambda edge: False)) <= 12
    reasoner.workspace.database.execute("MATCH ({id: $wife})-[r:spouse]->() DELETE r", wife=min(audited).tail)
    run = reasoner.complete(threshold=LOW)
    assert "audit --again" in run.report.notes[0]
    assert len(written(reasoner)) == before - 1 and min(audited) not in written(reasoner)


def test_an_edge_that_lost_an_end_does_not_hold_an_audit_up(reasoner):
    couples(reasoner)
    gone = reasoner.audit(precision=LOW).pending[0]
    reasoner.workspace.database.execute("MATCH (n {id: $id}) DETACH DELETE n", id=gone.head)
    assert gone.triple not in sit(reasoner)
    assert reasoner.audit(precision=LOW).passed


def test_candidates_from_a_file_are_reviewed_and_audited_with_their_source(reasoner):
    people = [f"Person {i}" for i in range(150)]
    reasoner.load(
        [(person, "likes", thing) for person in people for thing in ("Tea", "Jam", "Oat", "Fig", "Yam")]
    )
    reasoner.load([("Ann", "likes", "Pie")])
    plant(reasoner, {})
    assert not reasoner.audit(precision=LOW).pending
    extracted = {Triple(person, "likes", "Pie") for person in people}
    useless = [("Ann", "likes", "Pie"), ("Nobody", "likes", "Pie")]
    assert propose(reasoner.workspace, [*extracted, *useless], "menus.csv") == 150
    assert reasoner.review()[0].evidence.startswith("Proposed by menus.csv.")
    assert reasoner.complete(threshold=LOW).written == 0
    judged = sit(reasoner)
    reasoner.complete(threshold=LOW)
    assert written(reasoner) == extracted - set(judged) != set()
    assert "menus.csv" in reasoner.inferred()[0].evidence


def test_the_terminal_shows_what_a_verdict_needs_and_a_rule_can_be_struck(couple_cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a\na\nr\n" + "a\n" * 8))
    out = couple_cli("audit", "--precision", LOW, "--reviewer", "Kim").out
    for shown in ("then A has spouse B", "Because Wife", "→ nothing", " left.", "look once more", "Kim (10)"):
        assert shown in out
    monkeypatch.setattr("sys.stdin", io.StringIO("x\n"))
    out = couple_cli("audit", "--precision", LOW).out
    assert "struck" in out and "has ended" in out
    assert "must be from" in couple_cli("audit", "--precision", 1).err


def test_a_spreadsheet_takes_a_few_rounds(couple_cli, tmp_path):
    path, rounds = tmp_path / "audit.csv", 0
    while couple_cli("audit", "--precision", LOW, "--export", path).code == 0:
        if not (rows := list(csv.DictReader(path.read_text().splitlines()))):
            break
        with path.open("w", newline="") as stream:
            writer = csv.DictWriter(stream, rows[0])
            writer.writeheader()
            writer.writerows(row | {"verdict": "accept"} for row in rows)
        (standing,) = couple_cli("audit", "--file", path, "--json").lines
        rounds += 1
    assert (standing["passed"], standing["precision"], rounds <= 5) == (True, LOW, True)
    assert couple_cli("complete", "--threshold", LOW, "--json").lines[0]["written"] == standing["certified"]


def test_the_bound_needs_299_verdicts_or_473_with_one_error():
    assert lower_bound(298, 298) < 0.99 <= lower_bound(299, 299)
    assert lower_bound(471, 472) < 0.99 <= lower_bound(472, 473)
    assert lower_bound(625, 627) < 0.99 <= lower_bound(626, 628)


def test_one_rules_audit_certifies_only_once_its_whole_sample_is_true(reasoner):
    every = couples(reasoner, 500)
    assert [(r.rule, r.conclusions, r.state) for r in reasoner.rules()] == [(SYMMETRY, 500, "unaudited")]
    *sample, last = reasoner.audit(rule=SYMMETRY).pending
    undrawn = sorted(every - {edge.triple for edge in (*sample, last)})
    reasoner.judge(accepted=[*sample, *undrawn[:50]])
    assert reasoner.audit(rule="spouse<-~spouse").pending == [last]
    assert reasoner.complete().written == 0
    reasoner.accept(*last.triple)
    assert reasoner.audit(rule=SYMMETRY).passed
    reasoner.complete()
    assert written(reasoner) == set(undrawn[50:])
    assert "299 of 299" in reasoner.inferred()[0].evidence
    reasoner.reject(*last.triple)
    assert "nothing is certified" in reasoner.audit(rule=SYMMETRY).message
    assert reasoner.complete().retracted == 151


def test_an_error_in_one_rules_audit_is_outweighed_only_by_a_larger_sample(reasoner):
    couples(reasoner, 500)
    first, *rest = reasoner.audit(rule=SYMMETRY).pending
    reasoner.judge(accepted=rest, rejected=[first])
    assert not reasoner.audit(rule=SYMMETRY).passed
    reasoner.judge(accepted=reasoner.audit(rule=SYMMETRY, size=473).pending)
    assert reasoner.complete().written == 27


def test_a_rule_unlocked_by_version_0_1_keeps_what_it_wrote_and_no_more(reasoner):
    """That version stored only the sample, the verdicts and the run. Its model has been pruned."""
    missing, registry = sorted(couples(reasoner, 400)), reasoner.workspace.registry
    evidence = f"rule {SYMMETRY} (audit: 299 of 299 true)"
    edges = [InferredEdge(*triple, 0.99, evidence, "pruned") for triple in missing]
    registry.verdicts.draw("rule", SYMMETRY, edges[:299])
    reasoner.judge(accepted=edges[:299])
    identity = reasoner.workspace.database.identity()
    registry.runs.add(RunRecord("old", "undone", identity, 0, 0, 51, 0, {}), edges[299:350], [])
    run = reasoner.complete()
    assert set(missing[299:350]) <= written(reasoner) < set(missing[299:])
    assert run.report.waiting


def test_a_run_is_audited_from_its_own_edges(reasoner):
    films(reasoner)
    run = reasoner.complete()
    assert {edge.triple for edge in reasoner.audit(run=run.id).pending} == {A, B, C}
    reasoner.judge(accepted=[A], rejected=[B])
    audit = reasoner.audit(run=run.id)
    assert (audit.drawn, audit.accepted, audit.rejected, audit.passed) == (3, 1, 1, False)
    with pytest.raises(InputError, match="for the pooled audit"):
        reasoner.audit(run=run.id, precision=0.95)
