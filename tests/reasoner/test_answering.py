"""The trained pipeline, on the shared world."""

import random
from dataclasses import replace

import pytest
from world import follow

from kgstore.files.graphs import read_graph
from kgstore.files.questions import read_questions
from kgstore.graph import Step, Triple
from kgstore.snapshot import Snapshot
from reasoner import Reasoner
from reasoner.binet import BiNet
from reasoner.edges.scorer import EdgeScorer
from reasoner.evaluation import answer_metrics
from reasoner.model import Model
from reasoner.search.paths import Walk
from reasoner.training import network, pipeline, reranking, rules, slots, worlds


@pytest.fixture(scope="module")
def model(trained_home):
    return Model.open(next((trained_home / "models").iterdir()))


def names(result):
    return {answer.name for answer in result.answers}


def sure_edges(model):
    return {
        model.snapshot.named_triple(row) for row in model.proposals.triples[model.proposals.scores >= 0.99]
    }


def test_answers_cross_the_edges_that_traversal_lacks(trained, world):
    questions = read_questions(world.question_file)[::7]
    full, known = (
        answer_metrics(trained.ask_many(questions, known_only=only), questions) for only in (False, True)
    )
    assert full.exact_set > 0.95
    assert known.exact_set < 0.75


def test_a_new_wording_without_brackets_is_understood(trained, world):
    result = trained.ask("Who is the author of book 12?")
    assert (result.topic, result.path) == ("Book 12", ("written_by",))
    assert names(result) == follow(world.facts, "Book 12", "written_by")


def test_a_second_entity_narrows_the_answer(trained, world):
    book = next(t.head for t in sorted(world.facts) if t.tail == "Author 3")
    (press,) = follow(world.facts, book, "published_by")
    expected = follow(world.facts, "Author 3", "~written_by") & follow(world.facts, press, "~published_by")
    result = trained.ask(f"books written by Author 3 and published by {press}")
    assert len(result.conditions) == 1
    assert names(result) == expected != follow(world.facts, "Author 3", "~written_by")


def test_a_count_and_a_negation_allow_for_missing_edges(trained, world):
    book, _, press = next(
        t
        for t in sorted(world.missing)
        if t.relation == "published_by" and follow(world.asserted, t.head, "written_by")
    )
    (author,) = follow(world.asserted, book, "written_by")
    by_press, by_author = (
        {"follow": r, "to": {"entities": [e]}} for r, e in (("published_by", press), ("written_by", author))
    )
    count = trained.query({"match": {"where": [by_press]}, "select": [{"aggregate": "count"}]})
    assert count.rows == [[len(follow(world.asserted, press, "~published_by"))]]
    assert (
        count.rows[0][0]
        < count.estimate.low
        <= len(follow(world.facts, press, "~published_by"))
        <= count.estimate.high
    )
    others = trained.query({"match": {"where": [by_author, {"negate": by_press}]}})
    assert [book] in others.rows
    assert names(others) == follow(world.facts, author, "~written_by") - follow(
        world.facts, press, "~published_by"
    )


def test_what_cannot_be_answered_is_declined_with_a_reason(trained):
    for question in (
        "who wrote [Boook of Kells]",
        "who wrote [Book 3+]",
        "what is the weather like",
        "which books did Author 3 write with Blorp Zorgon",
        "which illustrated books did Author 3 write",
        "which is the longest book that Author 3 wrote",
        "how do I cook [Book 3]",
    ):
        result = trained.ask(question)
        assert result.status not in ("answered", "nothing_known"), question
        assert result.message and not result.candidates


def test_a_guess_gives_way_to_what_the_owner_asserts(trained, world):
    book, _, author = next(t for t in sorted(world.missing) if t.relation == "written_by")
    assert names(trained.ask(f"who wrote [{book}]")) == {author}
    trained.load([(book, "written_by", "Newcomer")])
    assert names(trained.ask(f"who wrote [{book}]")) == {"Newcomer"}


def test_a_rejected_edge_takes_only_its_own_answers_with_it(trained, world):
    def ask():
        return names(trained.ask(f"which presses published the books of [{author}]"))

    author, lost = next(
        (author, lost)
        for author in sorted({t.tail for t in world.facts if t.relation == "written_by"})
        if len(lost := sorted(t for t in world.missing if t.tail == author and t.relation == "written_by"))
        > 1
    )
    before = ask()
    trained.reject(*lost[0])
    assert ask() == follow(world.facts - {lost[0]}, author, "~written_by published_by") != before


def test_a_closed_relation_is_never_predicted(trained, world, home):
    book = next(t.head for t in sorted(world.missing) if t.relation == "written_by")
    assert trained.ask(f"who wrote [{book}]").status == "answered"
    (home / "reasoner.toml").write_text('[completion]\nclosed = ["written_by"]')
    with Reasoner(home) as closed:
        result = closed.ask(f"who wrote [{book}]")
    assert (result.status, result.candidates) == ("nothing_known", ())


def test_sure_edges_are_true(model, world):
    sure = sure_edges(model)
    assert len(sure) > 0.8 * len(world.missing)
    assert len(sure & world.missing) >= 0.99 * len(sure)


def test_false_answers_do_not_become_sure_edges(world):
    """One answer in twenty is replaced and one in five dropped."""
    rng, graph = random.Random(0), read_graph(world.graph_file, entities=world.entity_file).snapshot()

    def spoil(answer):
        return f"{answer.split()[0]} {rng.randrange(30)}" if rng.random() < 0.05 else answer

    questions = [
        replace(q, answers=tuple(spoil(a) for a in q.answers if rng.random() > 0.2))
        for q in read_questions(world.question_file)
    ]
    model = pipeline.train(graph, questions, device="cpu")
    assert model.summary["answers"]["lost_rate"] > 0.1  # a question that lost every answer shows nothing
    assert model.summary["answers"]["wrong_rate"] > 0.03
    sure = sure_edges(model)
    assert len(sure) > 20
    assert len(sure - world.facts) <= 0.01 * len(sure)


@pytest.fixture(scope="module")
def unruled():
    """No questions and no rules. Guild members serve their guild's lord, and one lacks the edge."""
    facts = [Triple(f"lord{g}", "resides_in", f"castle{g}") for g in range(12)]
    for person in range(240):
        facts += [Triple(f"person{person}", "practises", f"craft{person % 12}-{k}") for k in range(3)]
        facts += [Triple(f"person{person}", "serves", f"lord{person % 12}")] * (person != 5)
    graph = Snapshot.of([], facts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rules, "KEPT", 0)
        return EdgeScorer(pipeline.train(graph, [], device="cpu"))


def test_an_answer_is_reached_through_a_middle_hop_that_only_faiss_proposes(unruled):
    assert len(unruled.model.rules) == 0
    walk = Walk("person5", (Step("serves"), Step("resides_in")))
    _, ((shortlist, _),) = BiNet(unruled).shortlists(unruled.model.snapshot, unruled, [walk])
    best = shortlist.candidates[0]
    (_, _, middle, guessed), (_, _, end, asserted) = best.hit.chain
    assert (middle, end, asserted) == ("lord5", "castle5", 1)
    assert 0.01 < guessed <= 0.2


def test_without_questions_nothing_is_sure(unruled):
    assert not sure_edges(unruled.model)
    assert "labelled questions" in unruled.model.summary["caution"]


def test_a_labelled_training_can_keep_the_path_network(world, tmp_path, monkeypatch):
    for module, name, value in ((worlds, "MAX_WORLDS", 1), (network, "WORK", 2e6), (reranking, "GAIN", 0)):
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(slots, "MAX_RERANKED", 100)  # as on a large graph, where the trees score the rest
    graph, questions = Snapshot.of([], world.asserted), read_questions(world.question_file)[::3]
    pipeline.train(graph, questions, device="cpu").save(tmp_path / "model", {})
    model = Model.open(tmp_path / "model")
    assert model.summary["answers"]["used"]
    assert model.summary["paths"]["kept"]
    assert model.ranking("cpu")[1].network is not None
    results = BiNet(EdgeScorer(model)).ask_many(graph, questions[::5])
    assert answer_metrics(results, questions[::5]).hits_at_1 > 0.9
