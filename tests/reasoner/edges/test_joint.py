"""The joint loss: answers move the embeddings, through the path that the decoder believes in."""

from types import SimpleNamespace

import numpy as np
import torch

from kgstore.graph import Entity, Step, Triple
from kgstore.snapshot import Snapshot
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.examples import Examples
from reasoner.graph.walks import padded
from reasoner.progress import SILENT
from reasoner.reading.decode.encoder import Encoded
from reasoner.reading.decode.parser import Parser
from reasoner.reading.decode.routes import Route
from reasoner.training.embeddings import Recipe, Shape, Trainer
from reasoner.training.joint import train_jointly
from reasoner.training.labels import Label
from reasoner.training.parsing import Lesson, Syllabus, allowed_tokens

BOOKS, STATED = 60, 30  # the graph gives the author of the first books, and only answers that of the rest


def test_answers_teach_the_embeddings_edges_that_the_graph_lacks():
    torch.manual_seed(0)
    rng, facts = np.random.default_rng(0), [Triple(f"b{i}", "by", f"a{i % 10}") for i in range(BOOKS)]
    graph = Snapshot.of([Entity(fact.head, fact.head) for fact in facts], facts[:STATED])
    books, _, authors = graph.numbered(facts).T
    step, types = graph.step_index[Step("by")], EntityTypes(graph, graph.triples)
    shape, recipe = Shape(len(graph.nodes), len(graph.steps), torch.device("cpu"), 0), Recipe(16, 0.01, 4)
    trainer = Trainer(graph.triples, shape, recipe)
    for _ in range(recipe.epochs):
        trainer.epoch()
    lesson = Lesson(Encoded(torch.randn(3, 16), 0), [Label(Route((step,)), 0)])
    parser, syllabus = (
        Parser(torch.randn(2, 8), allowed_tokens(types, [lesson]), 1),
        Syllabus([lesson], [lesson], rng),
    )
    asked = np.tile(np.arange(BOOKS), 60)
    examples = Examples.of(
        books[asked], padded([(step,)] * len(asked), 1), asked < 0, 0 * asked, authors[asked, None]
    )
    parsing = SimpleNamespace(parser=parser, syllabus=syllabus, lessons={0: lesson})

    def right(embeddings):
        scores = embeddings.queries(books, np.full(BOOKS, step)) @ embeddings.entities.T
        return np.split(scores.argmax(axis=1) == authors, [STATED])

    before, weights = trainer.embeddings(), [own.clone() for own in parser.parameters()]
    after, joint = train_jointly(before, graph.triples, examples, parsing, shape, recipe, SILENT)
    assert right(before)[1].mean() < 0.3 and right(after)[1].mean() > 0.8
    assert right(after)[0].all()
    assert joint.parse([lesson.encoded])[0][0][0].steps == (step,)
    assert all(map(torch.equal, parser.parameters(), weights))  # it is kept in case the joint one is not
