import random

import pytest
from rapidfuzz.distance import OSA

from kgstore.graph import Entity, Triple
from kgstore.snapshot import Snapshot
from reasoner.reading.decode.link import Linker
from reasoner.reading.decode.wording import bracketed, mask

NAMES = [
    "Gert Fröbe",
    "Schindler's List",
    "john_f_kennedy",
    "Her",
    "Big",
    "Don",
    "Players",
    "The Producers",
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
    assert linker.mentions("where was peter kennedy born") == []


def test_a_given_topic_is_found_in_a_word_that_derives_from_its_name(linker):
    text = "what do the chinese speak"
    assert text[slice(*linker.locate(text, Entity("cn", "China")))] == "chinese"
    assert linker.locate(text, Entity("cl", "Chile")) is None


def test_the_start_of_a_negation_is_no_name(linker):
    assert [m.entities[0].id for m in linker.mentions("which films don’t star Gert Fröbe")] == ["Gert Fröbe"]
    assert linker.mentions("who directed don")[0].entities[0].id == "Don"


def test_a_plain_word_among_capitalised_names_is_no_second_entity(linker):
    def further(text):
        return [m.entities[0].id for m in linker.further(text, [bracketed(text)[0][0]])]

    assert further("who are the players in [Big]") == further("who are the producers of [Big]") == []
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


def test_a_bracketed_name_may_hold_brackets():
    text = "Who wrote [[REC] 2] with [Ann]?"
    (topic, name), (other, _) = bracketed(text)
    assert (name, mask(text, topic, [other])) == ("[REC] 2", "who wrote [topic] with [other]")
