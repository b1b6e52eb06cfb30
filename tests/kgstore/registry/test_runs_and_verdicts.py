"""Write-back's tables, on SQLite and on PostgreSQL."""

from dataclasses import asdict

from kgstore.graph import Triple
from kgstore.provenance import InferredEdge
from kgstore.registry.audits import AuditRecord, Lot, Member
from kgstore.registry.runs import KEPT_DRY_RUNS, RunRecord

NEW = InferredEdge(
    "007", "r'; --", "Ünï", 0.9931, "stated by 1 answer", "m", 2**52, "run", "2027-01-01T00:00Z"
)
OLD = NEW._replace(head="old", witness=None, support=(Triple("old", "a", "x"), Triple("Ünï", "b", "x")))


def test_changes_come_back_as_recorded_and_only_old_dry_runs_are_dropped(registry):
    runs, real = registry.runs, RunRecord("real", "applying", "db", 2**33, 5, 1, 1, {"notes": []})
    runs.add(real, [NEW], [OLD])
    for number in range(KEPT_DRY_RUNS + 1):
        runs.add(RunRecord(str(number), "dry", "db", 1, 1, 1, 0, {}), [NEW], [])
    assert (runs.writes("real"), runs.retractions("real")) == ([NEW], [OLD])
    assert (runs.writes("0"), runs.writes("1")) == ([], [NEW])
    assert runs.in_force("db") == [real] == [runs.last_applied()]
    runs.mark("real", "undone")
    assert runs.in_force("db") == []


def test_a_later_verdict_replaces_an_earlier_one_and_the_same_again_is_a_second_look(registry):
    verdicts = registry.verdicts
    verdicts.draw("rule", "a <- b", [NEW])
    verdicts.record([OLD, NEW], accepted=False)
    assert verdicts.rejected() == {NEW.triple, OLD.triple}
    verdicts.record([NEW], accepted=True, reviewer="Kim")
    verdicts.record([OLD], accepted=False)
    assert (verdicts.edges(accepted=True), verdicts.rejected()) == ([NEW], {OLD.triple})
    assert [verdict[:3] for verdict in verdicts.all().values()] == [(True, 1, "Kim"), (False, 2, None)]
    assert (verdicts.sample("rule", "a <- b"), verdicts.subjects("rule")) == ([NEW], {"a <- b"})


def test_audits_and_candidates_come_back_as_stored_and_change_the_fingerprint(registry):
    fingerprints = {registry.verdicts.fingerprint()}
    pool = Lot("pool", "", [Member(NEW.triple, "a <- b"), Member(OLD.triple)])
    audit = AuditRecord("", 0.95, "inputs", [Lot("rule", "a <- b", pool.members[:1], struck=True), pool])
    for position in range(2):
        pool.draws.append(position)
        registry.audits.save(audit)
        fingerprints.add(registry.verdicts.fingerprint())
    assert list(map(asdict, registry.audits.all())) == [asdict(audit)]
    assert [lot.id for lot in registry.audits.all("pool")[0].lots] == [pool.id]
    assert registry.candidates.add([NEW.triple], "a.csv") == 1
    assert registry.candidates.add([NEW.triple, OLD.triple], "b.csv") == 1
    assert registry.candidates.sources() == {NEW.triple: "a.csv", OLD.triple: "b.csv"}
    assert len(fingerprints | {registry.verdicts.fingerprint()}) == 4
