"""The composer on a small shop. The tables of docs/questions.md are the tests of its grammar."""

import random
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from shop import SHOP, Asked

from kgstore.errors import InputError
from kgstore.query.check import check
from reasoner.reading.examples import example_questions

PAGE = (Path(__file__).parents[3] / "docs" / "questions.md").read_text("utf-8")


def table(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    return [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("|")][2:]


def shown(rows, like):
    """As the page writes them, with as many columns as it shows."""
    width = len(like.split("; ")[0].split(", "))

    def text(cell):
        return {True: "yes", False: "no"}[cell] if isinstance(cell, bool) else str(cell).removesuffix(".0")

    return {", ".join(map(text, row[:width])) for row in rows}


@pytest.fixture(scope="module")
def shop(local_server):
    return Asked(local_server, lambda database: database.execute(SHOP))


@pytest.mark.parametrize(("kind", "question", "answer"), table("Questions that are answered"))
def test_documented_answers(shop, kind, question, answer):
    assert shown(shop.rows(question), answer) == set(answer.split("; "))


@pytest.mark.parametrize(("question", "status", "word"), table("Questions that are not"))
def test_documented_declines(shop, question, status, word):
    reading = shop.composer.read(question)
    assert (reading.status, reading.query) == (status.strip("`"), None)
    assert f"'{word}'" in reading.message


@pytest.mark.parametrize(("question", "answer"), table("Your own words"))
def test_the_owners_words_hold_at_once(shop, question, answer):
    words = tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])["reading"]
    assert shop.composer.read(question).status != "answered"
    assert shown(shop.rows(question, shop.with_words(**words)), answer) == {answer}


def test_a_synonym_for_nothing_is_refused_with_the_nearest_name(shop):
    with pytest.raises(InputError, match=r"Custmer.*Did you mean 'Customer'"):
        shop.with_words(synonyms={"Custmer": ["stockist"]})


def test_an_empty_answer_does_not_turn_the_relation_round(shop):
    assert shop.rows("Who does Ana Ruiz report to?") == []
    assert shop.rows("Who reports to Cleo Marsh?") == []


def test_a_decline_says_what_the_graph_has_and_keeps_the_best_reading(shop):
    reading = shop.composer.read("What is the email of Acme Foods?")
    assert "phone" in reading.message
    assert reading.unread == ("email",)


def test_a_corrected_typo_is_shown(shop):
    reading = shop.composer.read("Who manages Acme Fodos?")
    assert reading.message == "Read 'Acme Fodos' as 'Acme Foods'."
    assert [(link.text, link.name) for link in reading.linked] == [("Acme Fodos", "Acme Foods")]


def test_namesakes_are_offered_and_an_id_settles_them(shop):
    reading = shop.composer.read("What is the phone of Corner Shop?")
    assert {shop.oracle.run(query).rows[0][0] for query in reading.close} == {"555-0105", "555-0106"}
    assert shop.answers("What is the phone of [Customer:6]?") == {"555-0106"}
    assert shop.answers("What is the phone of Corner Shop?", topic="Customer:5") == {"555-0105"}
    assert shop.answers("What is the phone of the Corner Shop in Chile?") == {"555-0106"}
    assert shop.composer.read("What is the phone of [Customer:99]?").status == "no_entity"


def test_an_order_is_kept(shop):
    rows = shop.rows("List the products in descending order of price.")
    assert [row[0] for row in rows] == ["Green Tea II", "Chai", "Green Mate", "Rye Bread"]


def test_words_in_names_and_terms_are_no_operators(shop):
    operators = shop.composer.operators
    assert operators("What is the phone number of Acme Foods?") == []
    assert operators("How many products are not discontinued?") == [
        ("a count", "How many"),
        ("a negation", "not"),
    ]
    assert operators("Is Chai cheaper than 5?")[:2] == [("yes or no", "Is"), ("a comparison", "cheaper than")]


def test_an_unknown_adjective_is_never_dropped(shop):
    draw = random.Random(0)
    for _, question, _ in table("Questions that are answered"):
        adjective = draw.choice(["loyal", "seasonal", "dormant", "risky", "overdue"])
        changed = re.sub(
            r"\b(customers?|products?|employees?|orders)\b", rf"{adjective} \1", question, count=1
        )
        assert changed == question or shop.composer.read(changed).status != "answered", changed


def test_any_row_of_words_gives_a_reading_with_valid_queries(shop):
    draw = random.Random(1)
    words = [word for row in table("Questions that are answered") for word in row[1].split()]
    words += ["[", "]", '"', "-", "1e9", "2024-13-45", "٣", "²", "%", "each", "than", "most"]
    for text in (
        "",
        "?",
        "a " * 200,
        *(" ".join(draw.choices(words, k=draw.randint(1, 9))) for _ in range(100)),
    ):
        reading = shop.composer.read(text)
        assert (reading.query is not None) == (reading.status == "answered")
        assert reading.query is not None or reading.message
        for query in shop.composer.candidates(text)[:2]:
            check(query, shop.schema)


def test_threads_share_a_composer(shop):
    questions = [row[1] for row in table("Questions that are answered")[:12]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shop.with_words().read, questions)) == list(map(shop.composer.read, questions))


def test_example_questions_are_answered(shop):
    examples = example_questions(shop.schema, shop.values, shop.oracle.run)
    assert len(examples) >= 5
    assert all(shop.rows(question) for question in examples)


def test_reading_needs_no_torch():
    code = "import sys, reasoner.reading.composer; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


TRIPLES = """
UNWIND ['Emma', 'Persuasion', 'Ivanhoe', 'Austen', 'Scott', 'Steventon', 'Edinburgh'] AS name
CREATE (:Entity {id: name, name: name})
WITH count(*) AS made
UNWIND [['Emma', 'Austen', 'Steventon'], ['Persuasion', 'Austen', 'Steventon'],
        ['Ivanhoe', 'Scott', 'Edinburgh']] AS row
MATCH (book {id: row[0]}), (author {id: row[1]}), (town {id: row[2]})
MERGE (book)-[:written_by]->(author) MERGE (author)-[:born_in]->(town)
"""


@pytest.fixture(scope="module")
def triples(local_server):
    return Asked(local_server, lambda database: database.execute(TRIPLES))


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("who wrote Emma", {"Austen"}),
        ("which books did Austen write", {"Emma", "Persuasion"}),
        ("where was the author of [Ivanhoe] born", {"Edinburgh"}),
    ],
)
def test_a_graph_without_labels_is_read_by_its_relations(triples, question, answers):
    assert triples.answers(question) == answers


@pytest.mark.parametrize("question", ["what is the weather like", "which illustrated books did Austen write"])
def test_there_a_noun_means_nothing_without_its_relation(triples, question):
    assert triples.composer.read(question).status == "not_understood"


def test_who_is_of_every_label_that_the_relation_has(local_server):
    graph = """CREATE (big:Movie {title: 'Big'}), (:Person {name: 'Tom'})-[:ACTED_IN]->(big),
        (:Dog {name: 'Rex'})-[:ACTED_IN]->(big)"""
    assert Asked(local_server, lambda database: database.execute(graph)).answers("who acted in Big?") == {
        "Tom",
        "Rex",
    }
