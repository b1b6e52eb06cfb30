"""A job's model becomes current only if it is not clearly worse."""

import os
from threading import Event

import pytest
from world import follow

from reasoner.jobs.models import unregistered
from reasoner.jobs.promotion import compare, paired, withhold
from reasoner.jobs.running import run_job
from reasoner.progress import SILENT


def new_questions(world, count):
    books = [f"Book {i}" for i in range(count)]
    return [
        {"question": f"where was the writer of [{book}] born", "answers": [*answers]}
        for book in books
        if (answers := follow(world.facts, book, "written_by born_in"))
    ]


@pytest.mark.parametrize(
    ("new", "worse"),
    [
        ([0.8, 0.9] * 10, False),
        ([0.79, 0.89] * 10, False),  # steadily lower, but within the margin
        ([0.0] + [0.9, 0.8] * 9 + [0.9], False),  # lower by more than the margin, but only by chance
        ([0.7, 0.8] * 10, True),
        ([1.0] * 20, False),
    ],
)
def test_clearly_worse_means_beyond_both_the_margin_and_chance(new, worse):
    assert paired([0.8, 0.9] * 10, new)[2] is worse


def test_questions_are_withheld_only_where_that_makes_a_comparison_possible(trained, world):
    assert withhold(trained.workspace) == set()
    trained.queue_train(new_questions(world, 50), forget=True)
    assert withhold(trained.workspace) == set()
    trained.queue_train(new_questions(world, 200))
    assert len(withhold(trained.workspace)) == 40
    trained.queue_train(dev=new_questions(world, 30))
    assert withhold(trained.workspace) == set()


def test_a_clearly_worse_model_is_kept_aside_until_its_owner_chooses_it(trained, world, home, cli):
    workspace, registry = trained.workspace, trained.workspace.registry
    good = registry.models.current()
    (home / "reasoner.toml").write_text("[model]\nmax_hops = 1\n")
    id_ = trained.queue_train(new_questions(world, 150))
    run_job(registry.jobs, workspace.settings, id_, Event())

    [job] = cli("jobs", "follow", id_, "--json").lines
    result, bad = job["result"], job["result"]["model"]
    assert (job["state"], result["promoted"], registry.models.current()) == ("done", False, good)
    assert "clearly worse" in result["message"]
    assert [(each["size"], each["held_out"]) for each in result["comparisons"]] == [(30, True), (600, False)]
    assert result["comparisons"][0]["worse"]

    assert cli("models", "use", bad).code == 0
    assert [(model["id"], model["current"]) for model in cli("models", "--json").lines] == [
        (bad, True),
        (good, False),
    ]
    assert withhold(workspace) == set()  # what was withheld once is learned the next time
    trained.load(sorted(world.missing)[:40])
    decision = compare(workspace, good, SILENT)
    assert decision.promote
    assert ("Hits@10", 40) in [(each.metric, each.size) for each in decision.comparisons]

    assert cli("models", "prune", "--keep", "0", "--json").lines == [{"deleted": [good]}]
    assert [folder.name for folder in workspace.settings.models.iterdir()] == [bad]


def test_pruning_removes_what_killed_trainings_left_but_nothing_being_saved_or_registered(reasoner):
    workspace, folder = reasoner.workspace, reasoner.workspace.settings.models
    for name in (".draft-old", ".draft-new", "of-another-registry"):
        (folder / name).mkdir(parents=True)
    for id_ in ("saved", "registered"):
        with pytest.raises(KeyboardInterrupt), unregistered(workspace, id_) as saved:
            saved.mkdir()
            raise KeyboardInterrupt
    workspace.registry.models.add("registered", {})
    for name in (".draft-old", ".draft-saved", ".draft-registered", "of-another-registry"):
        os.utime(folder / name, (0, 0))
    assert reasoner.prune_models() == []
    assert sorted(path.name for path in folder.iterdir()) == [
        ".draft-new",
        "of-another-registry",
        "registered",
    ]
