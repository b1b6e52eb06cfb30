"""Runs that are killed, cancelled, overtaken or started together."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import planted
import pytest
from planted import A, B, C, dump, films, written

from kgstore.errors import SupersededError
from kgstore.neo4j.writer import Writer
from reasoner.completion.writing import current_schema
from reasoner.progress import Progress

KILLED = """
import os, signal
from planted import plant
from reasoner import Reasoner
from reasoner.progress import Progress

reasoner = Reasoner()
plant(reasoner)
reasoner.complete(progress=Progress(lambda stage, done: done > 0.5 and os.kill(os.getpid(), signal.SIGKILL)))
"""


def cancel_after_one_batch(reasoner):
    def cancel(stage, done):
        if done > 0.5:
            raise SupersededError("cancelled")

    with pytest.raises(SupersededError):
        reasoner.complete(progress=Progress(cancel))
    assert written(reasoner) == {A, B}


def test_a_run_killed_mid_write_is_finished_by_the_next(reasoner, environment):
    films(reasoner)
    before = dump(reasoner)
    child = subprocess.run([sys.executable, "-c", KILLED], env=environment, cwd=Path(planted.__file__).parent)
    assert child.returncode == -signal.SIGKILL
    assert written(reasoner) == {A, B}
    run = reasoner.complete()
    assert (run.state, run.written, written(reasoner)) == ("done", 3, {A, B, C})
    assert {edge.run for edge in reasoner.inferred()} == {run.id}
    reasoner.undo(run.id)
    assert dump(reasoner) == before


def test_a_run_that_was_cut_off_can_be_undone(reasoner):
    films(reasoner)
    before = dump(reasoner)
    cancel_after_one_batch(reasoner)
    (run,) = reasoner.runs()
    assert run.state == "applying"
    reasoner.undo(run.id)
    assert dump(reasoner) == before


def test_finishing_a_run_respects_verdicts_given_since(reasoner):
    films(reasoner)
    cancel_after_one_batch(reasoner)
    reasoner.reject(*C)
    reasoner.accept(*A)
    reasoner.complete()
    assert written(reasoner) == {B}


def test_runs_at_once_make_no_duplicate(reasoner):
    films(reasoner)
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: reasoner.complete(), range(3)))
    assert sorted(run.written for run in runs) == [0, 0, 3]
    assert written(reasoner) == {A, B, C}


def test_neo4j_itself_refuses_a_writer_that_was_overtaken(reasoner):
    films(reasoner)
    workspace = reasoner.workspace
    edges = reasoner.inferred(run=reasoner.complete(dry_run=True).id)
    # Each believes that it still holds the lease, as a process does that stalls just after checking.
    stalled, late = (Writer(workspace.database, workspace.registry.owner, 1, lambda: None) for _ in range(2))
    stalled.claim()
    reasoner.complete(max_edges=1)
    with pytest.raises(SupersededError):
        list(stalled.add(current_schema(workspace), edges))
    with pytest.raises(SupersededError):
        stalled.remove_all()
    with pytest.raises(SupersededError):
        late.remove([A])
    assert written(reasoner) == {A}


def test_cycles_of_training_and_completion_do_not_drift(reasoner, database, home):
    """If training saw inferred edges, the declared rule would reach one more person in every cycle."""
    (home / "reasoner.toml").write_text('[completion]\nrules = ["LIVES_IN <- LODGES_WITH, LIVES_IN"]')
    database.execute("""
        UNWIND range(0, 19) AS i MERGE (town:Town {name: 'Town ' + toInteger(sqrt(i))})
        CREATE (:Person {name: 'C' + i})-[:LODGES_WITH]->(:Person {name: 'B' + i})
            -[:LODGES_WITH]->(:Person {name: 'A' + i})-[:LIVES_IN]->(town)""")
    runs = []
    for seed in range(4):
        reasoner.train(seed=seed)
        runs.append(reasoner.complete())
    assert [(run.written, run.retracted) for run in runs] == [(20, 0)] + [(0, 0)] * 3
    assert {edge.triple for edge in reasoner.inferred()} == {
        (f"Person:B{i}", "LIVES_IN", f"Town:Town {int(i**0.5)}") for i in range(20)
    }
