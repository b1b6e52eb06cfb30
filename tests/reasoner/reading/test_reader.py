"""Whose reading stands, where a decoder is sure of a path that the composer does not give."""

from kgstore.files.questions import Question
from reasoner.asking import Asker
from reasoner.graph.entity_types import EntityTypes
from reasoner.reading import gate
from reasoner.reading.corrections import Corrections
from reasoner.reading.decode.language import Language, Revisits
from reasoner.reading.decode.paths import Decoder
from reasoner.reading.decode.routes import Route
from reasoner.search.paths import as_paths

CHAIN = [("Acme", "supplies", "Brindle"), ("Brindle", "supplies", "Corvid"), ("Corvid", "supplies", "Dunlin")]
FIRMS = "CREATE " + "-[:supplies]->".join(f"(:Firm {{name: '{head}'}})" for head, _, _ in CHAIN)
FORWARDS, BACKWARDS = "supplies", "~supplies"


def forwards(graph, labelled=False, settled=()):
    """A decoder whose parser takes every wording to follow the relation forwards."""
    route, steps, never = Route((0,)), [0] * labelled, Revisits(False, frozenset())
    language = Language("", 1, ["supplies"], {}, [], dict.fromkeys(settled, route), never, 0.0, steps)
    return Decoder(
        graph, EntityTypes(graph, graph.triples), language, lambda new: [[(route, 1.0)]] * len(new)
    )


def paths_read(reasoner, texts, labelled=False, settled=()):
    known = reasoner.workspace.catalog.current()
    decoder = forwards(known.graph.snapshot(), labelled, settled)
    corrections = Corrections([], known.schema, known.graph, known.values)
    readings = Asker(reasoner.workspace).reader(known).read(list(map(Question, texts)), corrections, decoder)
    return [r.query and str(as_paths(r.query, known.schema).walks[0].path[0]) for r in readings]


def test_on_bare_triples_only_labelled_questions_let_the_decoder_turn_a_relation(reasoner):
    reasoner.load(CHAIN)
    assert paths_read(reasoner, ["who supplies Brindle"]) == [BACKWARDS]
    assert paths_read(reasoner, ["who supplies Brindle"], labelled=True) == [FORWARDS]


def test_an_unsure_composer_still_keeps_the_decoder_from_turning_a_relation(reasoner, monkeypatch):
    never_sure = gate.fitted()._replace(threshold=1.0)
    monkeypatch.setattr(gate, "fitted", lambda: never_sure)
    reasoner.load(CHAIN)
    assert paths_read(reasoner, ["who supplies Brindle", "who does Brindle supply"]) == [None, FORWARDS]


def test_on_a_graph_with_labels_only_a_settled_wording_goes_before_the_composer(reasoner, database):
    database.execute(FIRMS)
    texts = ["who supplies Brindle", "was liefert Brindle denn"]  # "was" opens no yes-or-no question here
    assert paths_read(reasoner, texts, labelled=True) == [BACKWARDS, FORWARDS]
    assert paths_read(reasoner, texts[:1], settled=["who supplies [topic]"]) == [FORWARDS]


def test_a_given_topic_stands_though_its_words_are_the_name_of_another(reasoner):
    reasoner.load([*CHAIN, ("Ada Brindle", "supplies", "Acme")])
    asked = Question("who does Brindle supply", topic="Ada Brindle")
    known = reasoner.workspace.catalog.current()
    corrections = Corrections([], known.schema, known.graph, known.values)
    decoder = forwards(known.graph.snapshot(), settled=["who does [topic] supply"])
    (reading,) = Asker(reasoner.workspace).reader(known).read([asked], corrections, decoder)
    assert (reading.confidence, [link.id for link in reading.linked]) == (1, ["Ada Brindle"])
