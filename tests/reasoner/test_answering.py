"""The trained pipeline, on the shared world."""

import random
from dataclasses import replace

import pytest
import torch
from world import follow

from kgstore.files.graphs import read_graph
from kgstore.files.questions import Question, read_questions
from kgstore.graph import Entity, Step, Triple
from kgstore.snapshot import Snapshot
from reasoner.answering import Answerer
from reasoner.config import Learning
from reasoner.evaluation import answer_metrics
from reasoner.model import Model
from reasoner.reading.decode import pretrained
from reasoner.reading.decode.routes import Walk
from reasoner.training import pipeline, rules


@pytest.fixture(scope="module")
def answerer(trained_home):
    return Answerer(Model.open(next((trained_home / "models").iterdir())))


def ask(answerer, text, **options):
    return answerer.ask_many(answerer.model.snapshot, [Question(text)], **options)[0]


def names(result):
    return {answer.name for answer in result.answers}


def sure_edges(model):
    return {
        model.snapshot.named_triple(row) for row in model.proposals.triples[model.proposals.scores >= 0.99]
    }


def test_a_plain_bert_gives_what_transformers_gives():
    name, cpu = Learning().encoder, torch.device("cpu")
    general, plain = pretrained.with_transformers(name, cpu), pretrained.plain_bert(name, cpu)
    for encoder in (general, plain):
        encoder.tokenizer.enable_padding()
    texts = [encoder.tokenizer.encode_batch(["Who wrote Émile?", "why"]) for encoder in (general, plain)]
    assert [text.ids for text in texts[0]] == [text.ids for text in texts[1]]
    ids, mask = torch.tensor([(text.ids, text.attention_mask) for text in texts[0]]).unbind(1)
    assert torch.allclose(plain.run(ids, mask), general.run(ids, mask), atol=1e-4)


def test_answers_cross_the_edges_that_traversal_lacks(answerer, world):
    questions, graph = read_questions(world.question_file)[::7], answerer.model.snapshot
    full, known = (
        answer_metrics(answerer.ask_many(graph, questions, known_only=only), questions, graph)
        for only in (False, True)
    )
    assert full.exact_set > 0.95
    assert known.exact_set < 0.75


def test_a_new_wording_without_brackets_is_understood(answerer, world):
    result = ask(answerer, "Who is the author of book 12?")
    assert (result.topic, result.path) == ("Book 12", ("written_by",))
    assert names(result) == follow(world.facts, "Book 12", "written_by")


def test_a_second_entity_narrows_the_answer(answerer, world):
    book = next(t.head for t in sorted(world.facts) if t.tail == "Author 3")
    (press,) = follow(world.facts, book, "published_by")
    expected = follow(world.facts, "Author 3", "~written_by") & follow(world.facts, press, "~published_by")
    result = ask(answerer, f"books written by Author 3 and published by {press}")
    assert len(result.conditions) == 1
    assert names(result) == expected != follow(world.facts, "Author 3", "~written_by")


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("who wrote [Boook of Kells]", "no_entity"),
        ("what is the weather like", "no_entity"),
        ("which books did Author 3 write with Blorp Zorgon", "no_entity"),
        ("which illustrated books did Author 3 write", "no_entity"),
        ("how do I cook [Book 3]", "not_understood"),
        ("how many books did Author 3 write", "unsupported"),
        ("which books did Author 3 not write", "unsupported"),
        ("who wrote [Book 3]" + " please" * 200, "unsupported"),
    ],
)
def test_what_cannot_be_answered_is_declined_with_a_reason(answerer, question, status):
    result = ask(answerer, question)
    assert (result.status, result.answers, result.candidates) == (status, (), ())
    assert result.message


def test_a_closed_relation_is_never_predicted(answerer, world):
    book = next(t.head for t in sorted(world.missing) if t.relation == "written_by")
    assert ask(answerer, f"who wrote [{book}]").status == "answered"
    result = ask(Answerer(answerer.model, closed=["written_by"]), f"who wrote [{book}]")
    assert (result.status, result.candidates) == ("nothing_known", ())


def test_sure_edges_are_true(answerer, world):
    sure = sure_edges(answerer.model)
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
    assert len(sure_edges(model) - world.facts) <= 0.01 * len(sure_edges(model))


@pytest.fixture(scope="module")
def unruled():
    """No questions and no rules. Guild members serve their guild's lord, and one lacks the edge."""
    facts = [Triple(f"lord{g}", "resides_in", f"castle{g}") for g in range(12)]
    for person in range(240):
        facts += [Triple(f"person{person}", "practises", f"craft{person % 12}-{k}") for k in range(3)]
        facts += [Triple(f"person{person}", "serves", f"lord{person % 12}")] * (person != 5)
    graph = Snapshot.of([Entity(f"person{i}", "Sam") for i in (1, 2)], facts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rules, "KEPT", 0)
        return Answerer(pipeline.train(graph, [], device="cpu"))


def test_an_answer_is_reached_through_a_middle_hop_that_only_faiss_proposes(unruled):
    assert len(unruled.model.rules) == 0
    walk = Walk("person5", (Step("serves"), Step("resides_in")))
    _, ((shortlist, _),) = unruled.shortlists(unruled.model.snapshot, [walk], ())
    best = shortlist.candidates[0]
    (middle, guessed), (end, asserted) = best.hit.chain
    assert (middle, end, asserted) == ("lord5", "castle5", 1)
    assert 0.3 < guessed < 0.99


def test_without_questions_wordings_come_from_relation_names_and_nothing_is_sure(unruled):
    assert names(ask(unruled, "where does lord3 reside?")) == {"castle3"}
    assert not sure_edges(unruled.model)
    assert "labelled questions" in unruled.model.summary["caution"]


def test_namesakes_that_fit_equally_are_not_guessed_between(unruled):
    result = ask(unruled, "who does Sam serve?")
    assert result.status == "ambiguous"
    assert {link.id for link in result.alternatives} == {"person1", "person2"}
