"""Rules that the shop cannot show: rival relations, units, flags and terse names."""

import pytest
from shop import Asked

CLUB = """
CREATE (ann:Person {name: 'Ann Lee', smoker: true, age: 41}),
  (bob:Person {name: 'Bob Ray', smoker: false, age: 19}),
  (cy:Person {name: 'Cy Dunn', smoker: false, age: 33}),
  (salt:Book {title: 'Salt Road', pgs: 300, narration_min: 150}),
  (tide:Book {title: 'Hollow Tide', pgs: 120, narration_min: 45}),
  (rain:Book {title: 'Late Rain', pgs: 210, narration_min: 90}),
  (tide)-[:SEQUEL_TO]->(salt),
  (ann)-[:WROTE]->(salt), (ann)-[:WROTE]->(tide), (bob)-[:WROTE]->(rain),
  (ann)-[:REVIEWED]->(salt), (cy)-[:REVIEWED]->(salt), (cy)-[:REVIEWED]->(tide), (bob)-[:REVIEWED]->(tide),
  (cy)-[:BORROWED]->(salt), (cy)-[:BORROWED]->(rain), (bob)-[:BORROWED]->(rain)
"""


@pytest.fixture(scope="module")
def club(local_server):
    return Asked(local_server, lambda database: database.execute(CLUB))


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Who reviewed their own book?", {"Ann Lee"}),
        ("Which books did Cy Dunn borrow but not review?", {"Late Rain"}),
        ("What is the sequel to Salt Road?", {"Hollow Tide"}),
        ("Which books have a narration of more than two hours?", {"Salt Road"}),
        ("Which people are under 20?", {"Bob Ray"}),
        ("Which people are under age 20?", {"Bob Ray"}),
        ("List the first 5 reviewers older than 30.", {"Ann Lee", "Cy Dunn"}),
        ("Who has more reviews, Bob Ray or Cy Dunn?", {"Cy Dunn"}),
        ("List the smokers.", {"Ann Lee"}),
        ("List the unreviewed books.", {"Late Rain"}),
        ("Who reviewed 2 books or more?", {"Cy Dunn"}),
        ("Which book has the most pages?", {"Salt Road"}),
        ("Who has never borrowed a book?", {"Ann Lee"}),
    ],
)
def test_the_best_reading(club, question, answers):
    best = club.composer.read(question).best
    assert {row[0].name for row in club.oracle.run(best).rows} == answers


def test_a_first_name_is_a_column_and_no_request(club):
    assert club.rows("Name and age of the oldest person") == [("Ann Lee", 41)]


def test_a_ranking_shows_what_it_is_by(club):
    assert club.rows("Who is the youngest person?") == [("Bob Ray", 19)]


@pytest.mark.parametrize(
    "question",
    [
        "Which people are linked to Salt Road?",
        "Which book is the longest, and who illustrated it?",
        "Which book types have more than 200 pages?",
        "Who returned Late Rain?",
    ],
)
def test_a_guess_is_not_answered(club, question):
    assert club.composer.read(question).status != "answered"
