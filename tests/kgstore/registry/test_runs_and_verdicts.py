"""Write-back's tables, on SQLite and on PostgreSQL."""

from kgstore.provenance import InferredEdge
from kgstore.registry.runs import KEPT_DRY_RUNS, RunRecord

NEW = InferredEdge(
    "007", "r'; --", "Ünï", 0.9931, "stated by 1 answer", "m", 2**52, "run", "2027-01-01T00:00Z"
)
OLD = NEW._replace(head="old", witness=None)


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


def test_a_later_verdict_replaces_an_earlier_one_and_only_drawn_ones_are_tallied(registry):
    verdicts = registry.verdicts
    verdicts.draw("rule", "a <- b", [NEW])
    verdicts.record([OLD, NEW], accepted=False)
    assert verdicts.rejected() == {NEW.triple, OLD.triple}
    verdicts.record([NEW], accepted=True)
    assert (verdicts.edges(accepted=True), verdicts.rejected()) == ([NEW], {OLD.triple})
    assert verdicts.sample("rule", "a <- b") == [NEW]
    assert verdicts.tallies() == [("rule", "a <- b", 1, 1, 0)]
