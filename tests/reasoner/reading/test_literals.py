"""Dates, numbers, units and lists, however they are written: read rightly, or declined."""

import operator
import random
import subprocess
import sys
from datetime import date, timedelta

import pytest
from shop import Asked

DAYS = [date(2024, 1, 14) + timedelta(31 * n) for n in range(12)]
NAMES = "Aster Birch Cedar Dahlia Elm Fern Gorse Hazel Iris Juniper Kale Larch".split()  # noqa: SIM905
EVENTS = [
    {"name": f"{name} Party", "day": str(day), "guests": 20 + 15 * n}
    for n, (name, day) in enumerate(zip(NAMES, DAYS, strict=True))
]
CATERER = """
UNWIND $events AS row
CREATE (:Event {name: row.name, event_date: date(row.day), guest_count: row.guests})
WITH count(*) AS made
CREATE (nuts:Allergen {name: 'Nuts'}), (eggs:Allergen {name: 'Eggs'}), (soya:Allergen {name: 'Soya'}),
  (tart:Dish {name: 'Tart', prep_mins: 150, in_season: true}),
  (flan:Dish {name: 'Flan', prep_mins: 90, in_season: false}),
  (soup:Dish {name: 'Soup', prep_mins: 20, in_season: true}),
  (:Dish {name: 'Salad', prep_mins: 10, in_season: false}),
  (tart)-[:CONTAINS]->(nuts), (tart)-[:CONTAINS]->(eggs), (tart)-[:CONTAINS]->(soya),
  (flan)-[:CONTAINS]->(eggs), (flan)-[:CONTAINS]->(soya), (soup)-[:CONTAINS]->(nuts),
  (ann:Cook {name: 'Ann Lee'})-[:COOKED]->(tart), (ann)-[:COOKED]->(flan),
  (:Cook {name: 'Bob Ray'})-[:COOKED]->(soup), (:Cook {name: 'Cy Dunn'}),
  (:Oven {name: 'Vulcan', trays_per_hour: 40}), (:Oven {name: 'Ember', trays_per_hour: 12})
"""
SPELLINGS = [
    *("%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%d %b %Y", "%A %d %B %Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%Y/%m/%d"),
]
PERIODS = {
    "on {a}": lambda day, a, b: day == a,
    "before {a}": lambda day, a, b: day < a,
    "since {a}": lambda day, a, b: day >= a,
    "up to and including {a}": lambda day, a, b: day <= a,
    "between {a} and {b}": lambda day, a, b: a <= day <= b,
    "from {a} until {b}": lambda day, a, b: a <= day <= b,
    "after {a} but before {b}": lambda day, a, b: a < day < b,
}
BOUNDS = {
    **dict.fromkeys(("{}+", "≥ {}", "=> {}", "a minimum of {}", "upwards of {}", "{} or more"), operator.ge),
    **dict.fromkeys(("≤{}", "a maximum of {}", "max {}", "up to {}", "no more than {}"), operator.le),
}


@pytest.fixture(scope="module")
def caterer(local_server):
    return Asked(local_server, lambda database: database.execute(CATERER, events=EVENTS))


def best(graph, question):
    return {
        getattr(row[0], "name", row[0]) for row in graph.oracle.run(graph.composer.read(question).best).rows
    }


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_a_day_gives_the_same_events(caterer, spelling):
    draw = random.Random(spelling)
    for period, holds in PERIODS.items():
        a, b = sorted(draw.sample(DAYS, 2))
        question = f"Which events were {period.format(a=a.strftime(spelling), b=b.strftime(spelling))}?"
        wanted = {event["name"] for event, day in zip(EVENTS, DAYS, strict=True) if holds(day, a, b)}
        assert best(caterer, question) == wanted, question


@pytest.mark.parametrize("bound", BOUNDS)
def test_every_spelling_of_a_bound(caterer, bound):
    limit = random.Random(bound).choice(EVENTS)["guests"]
    wanted = {event["name"] for event in EVENTS if BOUNDS[bound](event["guests"], limit)}
    assert best(caterer, f"Which events have {bound.format(limit)} guests?") == wanted


def test_a_day_that_may_be_two_names_both(caterer):
    reading = caterer.composer.read("Which events were before 03/04/2024?")
    assert reading.status == "not_understood"
    assert "2024-03-04 or 2024-04-03" in reading.message


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("How many events were between 1 March and 30 May 2024?", {3}),
        ("How many events were in March or April 2024?", {2}),
        ("What is the maximum guest count between 30 and 70?", {65}),
        ("Are there more than 12 events?", {False}),
        ("Are there more than 11 events?", {True}),
        ("Which dishes have a prep time over 2 hrs?", {"Tart"}),
        ("Which dishes are out of season?", {"Flan", "Salad"}),
        ("Which oven is the fastest?", {"Vulcan"}),
        ("Which dishes contain Nuts, Eggs and Soya?", {"Tart"}),
        ("Which dishes contain any of Nuts, Eggs and Soya?", {"Tart", "Flan", "Soup"}),
        ("Which dishes contain none of Nuts, Eggs and Soya?", {"Salad"}),
        ("Which dishes contain Soya and either Nuts or Eggs?", {"Tart", "Flan"}),
        ("Which dishes contain just Nuts?", {"Soup"}),
        ("Which dishes contain something other than Nuts?", {"Tart", "Flan"}),
        ("Which dishes contain a single allergen?", {"Soup"}),
        ("Which dishes contain two allergens?", {"Flan"}),
        ("Which cooks cooked dishes with Nuts, Eggs and Soya?", {"Ann Lee"}),
        ("List all dishes but Tart.", {"Flan", "Soup", "Salad"}),
        ("Which cooks have yet to cook Soup?", {"Ann Lee", "Cy Dunn"}),
        ("Does Tart contain Nuts or not?", {True}),
        ("cooks where all dishes are in season", {"Bob Ray"}),
        ("Which dishes start with S?", {"Soup", "Salad"}),
    ],
)
def test_the_best_reading(caterer, question, answers):
    assert best(caterer, question) == answers


@pytest.mark.parametrize(
    "question",
    [
        "Top 10% of events by guest count",
        "Which events have ~50 guests?",
        "Which events have close to 50 guests?",
        "Which events have under 1.000 guests?",
        "Which events were around June 2024?",
        "Which events were the day after 1 June 2024?",
        "Which events were right after the Elm Party?",
        "What is the prep time of Tart in hours?",
        "Which dishes have a prep time over 1 hour 30 minutes?",
        "Which dishes contain Nuts/Eggs?",
        "Which cooks no longer cook Soup?",
        "Which dishes did she cook?",
        "Which dishes did I cook?",
        "Who cooked this dish?",
        "cooks where all dishes contain Eggs",
        "Are there no events in 2024?",
        "What is the number of cooks and dishes?",
        "What is the average total guest count?",
    ],
)
def test_what_cannot_be_read_is_declined(caterer, question):
    assert caterer.composer.read(question).status != "answered"


def test_a_likeness_is_the_same_in_every_process():
    script = "from reasoner.reading.english.likeness import cosine; print(cosine('debt', 'lent'))"
    printed = {
        subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": str(seed)})
        for seed in range(3)
    }
    assert len(printed) == 1
