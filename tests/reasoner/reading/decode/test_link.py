import random

import pytest
from rapidfuzz.distance import OSA

from kgstore.files.questions import Question
from kgstore.graph import Entity, Step, Triple, value_entity
from kgstore.snapshot import Snapshot
from reasoner.graph.entity_types import EntityTypes
from reasoner.reading.decode.language import Language, Revisits
from reasoner.reading.decode.link import Linker
from reasoner.reading.decode.paths import Decoder
from reasoner.reading.decode.routes import Route
from reasoner.reading.decode.unread import unread_words
from reasoner.reading.decode.wording import bracketed, mask

NAMES = [
    "Gert Fröbe",
    "Schindler's List",
    "john_f_kennedy",
    "Her",
    "Big",
    "Don",
    "Players",
    "東京",
    "Order 10248",
    "Help! (song)",
]


@pytest.fixture(scope="module")
def linker():
    entities = [
        *(Entity(name, name) for name in NAMES),
        Entity("nyc", "New York", aliases=("The Big Apple",)),
    ]
    return Linker(Snapshot.of(entities, [Triple("Her", "r", "Big")]), ["directed", "films", "born"])


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("films with GERT FROBE", "Gert Fröbe"),
        ("what are gert fröbe’s films", "Gert Fröbe"),
        ("who directed schindlers list?", "Schindler's List"),
        ("who directed shcindler's list", "Schindler's List"),
        ("where was John F. Kennedy born", "john_f_kennedy"),
        ("where was kennedy born", "john_f_kennedy"),
        ("who was born in the big apple", "nyc"),
        ("who directed Her", "Her"),
        ("who made help", "Help! (song)"),
        ("東京の人口は", "東京"),
    ],
)
def test_a_name_is_found_as_people_type_it(linker, question, expected):
    assert linker.mentions(question)[0].entities[0].id == expected


def test_an_unknown_name_is_not_taken_for_a_known_part_of_it(linker):
    assert linker.mentions("who directed Big Blorp") == []


def test_the_start_of_a_negation_is_no_name(linker):
    assert [m.entities[0].id for m in linker.mentions("which films don’t star Gert Fröbe")] == ["Gert Fröbe"]
    assert linker.mentions("who directed don")[0].entities[0].id == "Don"


def test_a_plain_word_among_capitalised_names_is_no_second_entity(linker):
    def further(text):
        return [m.entities[0].id for m in linker.further(text, [bracketed(text)[0][0]])]

    assert further("who are the players in [Big]") == []
    assert (
        further("who directed [Big] and Players") == further("who directed [big] and players") == ["Players"]
    )


@pytest.mark.parametrize("size", [4, 5, 6, 13, 14, 15])
def test_the_typo_index_finds_what_comparing_every_name_finds(size):
    rng = random.Random(size)
    names = sorted({"".join(rng.choices("abcdefgh", k=size + rng.randint(-2, 2))) for _ in range(200)})
    linker = Linker(Snapshot.of([Entity(n, n) for n in names], [Triple(names[0], "r", names[1])]), ())
    for name in names * 5:
        for _ in range(rng.randint(1, 2)):
            i = rng.randrange(max(len(name) - 1, 1))
            pair = name[i : i + 2]
            name = (
                name[:i]
                + rng.choice((pair[::-1], pair[1:], "z" + pair, pair + "z", pair[:1] + "z"))
                + name[i + 2 :]
            )
        distances = {other: OSA.distance(name, other) for other in names}
        if (fewest := min(distances.values())) <= (len(name) >= 4) + (len(name) >= 14):
            expected = {other for other in names if distances[other] == fewest}
            assert {entity.id for entity in linker.resembling(name)[0]} == expected


def test_another_number_is_no_typo(linker):
    assert linker.resembling("Ordr 10248")[0][0].id == "Order 10248"
    assert linker.resembling("Order 10249")[0] == ()


def test_a_number_that_several_names_hold_is_no_name():
    names = ["Town 12", "Press 12", "Book 13"]
    linker = Linker(Snapshot.of([Entity(n, n) for n in names], [Triple("Town 12", "r", "Book 13")]), ["book"])
    assert linker.mentions("who is in book 12") == []


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("who directed [Big] with Blorp Zorgon and Her", "Blorp Zorgon"),
        ("which animated films are like [Big]", "animated"),
        ("which rusty widgets are in [Big]", "rusty"),
        ("which three films are like [Big]", None),
        ("list three films like [Big]", "three"),
        ("who directed [Big]? Thanks", None),
        ("who actually directed the film [Big]", None),
    ],
)
def test_a_word_that_narrows_the_question_is_not_read_past(linker, question, expected):
    assert unread_words(question, [bracketed(question)[0][0]], linker.strange, {"widget"}) == expected


def test_a_bracketed_name_may_hold_brackets():
    text = "Who wrote [[REC] 2] with [Ann]?"
    (topic, name), (other, _) = bracketed(text)
    assert (name, mask(text, topic, [other])) == ("[REC] 2", "who wrote [topic] with [other]")


def test_a_code_that_one_node_has_names_that_node_or_itself_as_the_path_requires():
    airports = {"a1": ("ATL", "Atlanta"), "a2": ("THE", "Teresina"), "a3": ("PDK", "Atlanta")}
    facts = [
        Triple(id_, key, f"value:{text}")
        for id_, texts in airports.items()
        for key, text in zip(("code", "city"), texts, strict=True)
    ]
    graph = Snapshot.of(
        [value_entity(t) for texts in airports.values() for t in texts], facts, ["code", "city"]
    )
    known = {"which city is [topic] in": Route((0,)), "what has the code [topic]": Route((3,))}
    language = Language("", 1, [], {}, [], known, Revisits(False, frozenset()), 0.3)
    reader = Decoder(graph, EntityTypes(graph, graph.triples), language, lambda wordings: [])
    readings = reader.read(graph, [Question("which city is THE in"), Question("what has the code [THE]")])
    assert [reading.query.walks[0].start for reading in readings] == ["a2", "value:THE"]


def decoder_of(facts, known, parsed=()):
    graph = Snapshot.of([], [Triple(*fact.split()) for fact in facts])
    language = Language("", 1, ["boss"], {}, [], known, Revisits(False, frozenset()), 0.01)
    return graph, Decoder(
        graph, EntityTypes(graph, graph.triples), language, lambda ws: [list(parsed)] * len(ws)
    )


def test_a_wording_from_training_does_not_hide_a_second_entity():
    known = {"who plays for [topic] and comes from spain": Route((3,))}
    graph, decoder = decoder_of(["Ana plays Rovers", "Ana from Spain", "Bo plays Rovers"], known)
    (decoded,) = decoder.settled(graph, [Question("who plays for Rovers and comes from Spain")])
    assert decoded.query is None


def test_a_relation_is_not_turned_round_because_nobody_answers_to_it():
    graph, decoder = decoder_of(["Bo boss Ana", "Cy boss Bo"], {}, [(Route((0,)), 0.8), (Route((1,)), 0.2)])
    (decoded,) = decoder.read(graph, [Question("who is the boss of [Ana]")])
    assert decoded.query.walks[0].path == (Step("boss"),)
