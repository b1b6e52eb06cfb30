"""The linear layer that shares out the parser's belief where each question has its own wording."""

from itertools import product

import pytest
import torch

from kgstore.graph import Triple
from kgstore.snapshot import Snapshot
from reasoner.config import Learning
from reasoner.graph.entity_types import EntityTypes
from reasoner.reading.decode.encoder import load_encoder
from reasoner.reading.decode.parser import Parser
from reasoner.reading.decode.routes import NOT_UNDERSTOOD, Route
from reasoner.training.choosing import fit_chooser
from reasoner.training.labels import Label
from reasoner.training.parsing import Lesson, allowed_tokens
from reasoner.training.wordings import Asked, Wording

GRAPH = Snapshot.of(
    [],
    [
        Triple(f"{head}{i}", relation, f"{tail}{i}")
        for i in range(20)
        for head, relation, tail in [("land", "a", "city"), ("land", "b", "tongue"), ("city", "c", "coin")]
    ],
)
TYPES = EntityTypes(GRAPH, GRAPH.triples)
CITY, TONGUE, COIN = Route((0,)), Route((2,)), Route((0, 4))
ASKED = {
    CITY: ("city", ["the capital", "the seat of government", "the capital city", "the chief town"]),
    TONGUE: ("tongue", ["the language", "the speech", "the dialect", "the mother tongue"]),
    COIN: ("coin", ["the currency", "the cash"]),
}
OPENERS = ["what is", "tell me", "name", "give me", "show", "i need", "do you know"]
CLOSERS = ["of [topic]", "in [topic]", "for [topic]", "of [topic] please"]


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(Learning().encoder, torch.device("cpu"))


def fitted(encoder, topics=1):
    wordings, routes = [], []
    for route, (kind, phrases) in ASKED.items():
        for i, parts in enumerate(product(OPENERS, phrases, CLOSERS)):
            numbers = [(i + shift) % 20 for shift in range(topics)]
            asked = [Asked(0, GRAPH.index[f"land{n}"], (GRAPH.index[f"{kind}{n}"],)) for n in numbers]
            wordings.append(Wording(" ".join(parts), (), False, asked))
            routes.append(route)
    encoded = encoder.encode([wording.text for wording in wordings])
    lessons = [Lesson(own, [Label(route, 0)]) for own, route in zip(encoded, routes, strict=True)]
    return fit_chooser(GRAPH, TYPES, encoder, wordings, lessons, 0.0)


@pytest.fixture(scope="module")
def chooser(encoder):
    return fitted(encoder)


def test_it_overrules_the_parser_on_new_wordings(encoder, chooser):
    wordings = encoder.encode(["what do they speak in [topic]", "which money does [topic] use"])
    blended = chooser.blend(wordings, [[(CITY, 0.7), (TONGUE, 0.2), (COIN, 0.1)]] * 2)
    assert [routes[0][0] for routes in blended] == [TONGUE, COIN]


def test_the_parser_keeps_its_say_on_declining_and_on_other_routes(encoder, chooser):
    others = {NOT_UNDERSTOOD: 0.5, Route((0, 1, 2)): 0.2, Route((0,), 0): 0.1}
    (blended,) = chooser.blend(encoder.encode(["the language of [topic]"]), [[*others.items(), (CITY, 0.2)]])
    assert others.items() <= dict(blended).items()
    assert sum(chance for _, chance in blended) == pytest.approx(1)


def test_wordings_that_are_asked_of_many_topics_need_none(encoder):
    assert fitted(encoder, topics=2) is None


def test_it_is_stored_with_the_parser(encoder, chooser):
    parser = Parser(encoder.vectors(list("aabbcc")), allowed_tokens(TYPES, []), 2).eval()
    wordings = encoder.encode(["what do they speak in [topic]"])
    alone, parser.chooser = parser.parse(wordings), chooser
    opened = Parser.shaped_for({key: value.numpy() for key, value in parser.state_dict().items()}, 2).eval()
    opened.load_state_dict(parser.state_dict())
    assert opened.parse(wordings) == parser.parse(wordings) != alone
