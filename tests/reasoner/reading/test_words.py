"""The parts of reading that need no graph."""

from datetime import date

import pytest

from reasoner.reading.english.lexicon import split_name
from reasoner.reading.english.likeness import SURE, likeness
from reasoner.reading.question import Question
from reasoner.reading.roles import induce
from reasoner.reading.tagging import literals
from reasoner.reading.tagging.names import is_typo


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unitPrice", "unit price"),
        ("cust_nm", "customer name"),
        ("ns0__growsIn", "grows in"),
        ("med:Drug", "drug"),
        ("LName", "last name"),
        ("lettergrade", "letter grade"),
        ("tutlname", "tut last name"),
        ("yrbuilt", "year built"),
        ("delay_min", "delay minutes"),
        ("LOOKS_AFTER", "look_after"),
    ],
)
def test_names_split_into_words(name, words):
    assert split_name(name) == tuple(words.split())


@pytest.mark.parametrize(
    ("asked", "named"), [("films", "movie"), ("manager", "manages"), ("price", "prc"), ("fee", "chrg")]
)
def test_words_for_the_same_thing_are_alike(asked, named):
    assert likeness(asked, named).score > SURE


def test_an_abbreviation_is_as_like_a_word_as_its_long_form_is():
    assert likeness("cost", "chrg").score == likeness("cost", "charge").score > 0


@pytest.mark.parametrize(
    ("asked", "named"),
    [("email", "phone"), ("cause", "treats"), ("lowest", "highest"), ("onshore", "offshore")],
)
def test_neighbours_and_opposites_are_not(asked, named):
    assert likeness(asked, named).score < 0.3


@pytest.mark.parametrize(
    ("typed", "stored", "expected"),
    [
        ("Nadia Qeull", "Nadia Quell", True),
        ("urugay", "Uruguay", True),
        ("Daniela Rusk", "Daniel Rusk", False),
        ("fever type III", "fever type II", False),
        ("relay 13", "relay 12", False),
        ("C", "C++", False),
        ("hypozonemia", "hyperzonemia", False),
    ],
)
def test_only_a_slip_is_a_typo(typed, stored, expected):
    assert is_typo(typed, stored) is expected


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,200.5", 1200.5), ("$30k", 30_000), ("twenty-five", 25), ("2.5 million", 2_500_000), ("-4", -4)],
)
def test_numbers(text, value):
    question = Question(text)
    assert literals.number(question, 0) == (question.size, value)


@pytest.mark.parametrize(
    ("text", "start", "stop"),
    [
        ("2024-02-29", "2024-02-29", "2024-03-01"),
        ("3rd of March, 2020", "2020-03-03", "2020-03-04"),
        ("December 2023", "2023-12-01", "2024-01-01"),
        ("Q2 2024", "2024-04-01", "2024-07-01"),
        ("1990s", "1990-01-01", "2000-01-01"),
        ("last quarter", "2024-10-01", "2025-01-01"),
        ("past 7 days", "2025-01-08", "2025-01-16"),
    ],
)
def test_periods(text, start, stop):
    question = Question(text)
    assert literals.period(question, 0, date(2025, 1, 15)) == (question.size, (start, stop))


@pytest.mark.parametrize("text", ["2023-02-29", "3/4/2020"])
def test_a_day_that_is_impossible_or_unclear_is_no_date(text):
    assert literals.period(Question(text), 0, date(2025, 1, 15)) is None


def test_sorts_are_induced_from_the_ends_that_share_nodes():
    signatures = [(("borders", "capital", "~borders"), 50), (("~capital",), 49), (("capital", "~capital"), 1)]
    assert {role.words: role.steps for role in induce(signatures)} == {
        ("country",): {"borders", "capital", "~borders"},
        ("capital",): {"~capital"},
    }
