"""The wordings that the parser learns from, and the paths that they are labelled with."""

import numpy as np
import pytest
import torch

from kgstore.files.graphs import read_graph
from kgstore.graph import Triple
from kgstore.snapshot import Snapshot
from reasoner.config import Learning
from reasoner.graph.entity_types import EntityTypes
from reasoner.progress import SILENT
from reasoner.reading.decode.encoder import load_encoder
from reasoner.reading.decode.generate import Generator
from reasoner.reading.decode.lexicon import Lexicon
from reasoner.reading.decode.reword import Rewording
from reasoner.reading.decode.routes import Route
from reasoner.training.labels import label_wordings
from reasoner.training.parsing import clear
from reasoner.training.vocabulary import harmless_words, relation_words
from reasoner.training.wordings import Asked, Wording


@pytest.fixture(scope="module")
def generator(world):
    graph = read_graph(world.graph_file).snapshot()  # born_in, published_by, written_by
    types = EntityTypes(graph, graph.triples)
    lexicon = Lexicon(graph, types, load_encoder(Learning().encoder, torch.device("cpu")), {})
    return Generator(types, lexicon, np.random.default_rng(0))


def test_a_name_tells_which_end_of_its_relation_a_noun_is_for():
    heads = {"supplies": "supplier", "mentors": "mentors", "wrote": "author", "part_of": "part"}
    heads |= {"reports_to": "reports"}
    tails = {"depends_on": "dependency", "imports": "imports", "works_at": "employer", "manager": "manager"}
    tails |= {"written_by": "author", "has_tags": "tags", "parents": "parents", "release_year": "year"}
    graph = Snapshot.of([], [Triple("a", name, "b") for name in heads | tails])
    encoder = load_encoder(Learning().encoder, torch.device("cpu"))
    lexicon = Lexicon(graph, EntityTypes(graph, graph.triples), encoder, {})
    for name, terms in zip(graph.relations, lexicon.relations, strict=True):
        at_head, at_tail = (terms.patient_nouns, terms.nouns)[:: 1 if terms.agent_is_tail else -1]
        noun = (heads | tails)[name]
        assert (noun in at_head, noun in at_tail) == (name in heads, name in tails), name


def test_variants_keep_the_entities_and_name_no_other_relation(generator):
    wording = "which books by the author of [topic] did [other] write"
    used = [*wording.split(), "published", "born"]
    reword = Rewording(
        generator.lexicon, used, ["write"], generator.lexicon.foreign(used).words, generator.random
    )
    variants = {reword(wording) for _ in range(300)}
    assert len(variants) > 100
    assert "which books by the author of [topic] did [other]" in variants  # its verb was blurred
    for variant in variants:
        assert [word for word in variant.split() if word[0] == "["] == ["[topic]", "[other]"]
        assert {"published", "born"}.isdisjoint(variant.split()) and not {
            "most",
            "not",
            "before",
            "longest",
        } & {*variant.split()}


def test_an_extended_wording_ends_in_the_labelled_path_and_fits_the_graph(generator):
    made = [generator.extended("who penned [topic]", Route((4,)), max_hops=3) for _ in range(100)]
    assert len({route for _, route in filter(None, made)}) > 1
    for text, route in filter(None, made):
        assert text.startswith("who penned ") and text.count("[topic]") == 1
        assert 1 < len(route.steps) <= 3 and route.steps[-1] == 4
        assert generator.types.shared[route.steps[-2] ^ 1, 4] > 0


def test_generated_wordings_are_whole_and_their_words_tell_their_relations(generator):
    generated = generator.wordings(600, max_hops=3)
    for text, _ in generated:
        assert text.count("[topic]") == 1 and set(text).isdisjoint("(|){}"), text
    meant = relation_words(generated)
    assert (meant["born"], meant["publisher"], meant["wrote"], meant["author"]) == (0, 1, 2, 2)
    assert "books" not in meant
    assert "author" not in relation_words(generated, [("which author is from [topic]", Route((1,)))])


def test_a_word_is_harmless_by_a_relation_s_name_or_by_exact_answers():
    graph = Snapshot.of([], [Triple("Chad", "land_border", "Niger"), Triple("Chad", "language", "Arabic")])
    border, language = Route((0,)), Route((2,))
    shown = [
        ("what touches [topic]", border, True),
        ("what touches [topic] near niger", border, True),
        ("what is the northern dialect of [topic]", language, True),
        ("what is the oldest local jargon of [topic]", language, True),
        ("the oldest local jargon in [topic]", language, True),
        ("the dialect in [topic]", language, False),
    ]
    found = harmless_words(graph, [row[:2] for row in shown], np.array([row[2] for row in shown]))
    assert found == {"land": [0], "border": [0], "touches": [0], "language": [1], "local": [1], "jargon": [1]}


def test_no_wording_to_decline_speaks_of_a_relation_in_use(generator):
    used = {"author", "wrote", "publisher", "born", "spouse"}
    words = {
        word for text, _ in generator.declined(4000, generator.lexicon.foreign(used)) for word in text.split()
    }
    assert words.isdisjoint({*used, "writer", "wife"}) and "religion" in words


@pytest.mark.parametrize(("missing", "settled"), [(0, True), (2, False)])
def test_where_edges_are_missing_one_lucky_answer_settles_no_path(missing, settled):
    """The first film's director is missing, and its writer happens to be the answer."""
    facts = [Triple(f"film{i}", "written_by", f"person{(i + 7) % 600 * (i > 0)}") for i in range(600)]
    facts += [Triple(f"film{i}", "directed_by", f"person{i}") for i in range(1, 600) if i % 4 >= missing]
    graph = Snapshot.of([], facts)
    asked = [
        Asked(i, graph.index[f"film{i}"], (graph.index[f"person{i}"],))
        for i in range(1, 40)
        if i % 4 or missing
    ]
    lucky = Asked(0, graph.index["film0"], (graph.index["person0"],))
    wordings = [
        Wording("who made [topic]", (), False, [lucky]),
        Wording("who directed [topic]", (), False, asked),
    ]
    labels = label_wordings(
        graph, EntityTypes(graph, graph.triples), graph, wordings, 1, np.random.default_rng(0), SILENT
    )
    assert clear(labels[0]) == settled
    assert labels[1][0].route == Route((0,)) and clear(labels[1])
