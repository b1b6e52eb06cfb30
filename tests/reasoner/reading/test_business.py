"""Wordings of an office: budgets, units in names, remarks, and words that the schema does not use."""

import pytest
from shop import Asked, plain

FIRM = """
CREATE (ida:Employee {name: 'Ida Holm', hired: date('2019-04-01')}),
  (raj:Employee {name: 'Raj Nair', hired: date('2021-02-15')}),
  (tom:Employee {name: 'Tom Weiss', hired: date('2021-09-30')}),
  (una:Employee {name: 'Una Brandt', hired: date('2023-06-12')}),
  (north:Client {name: 'Northgate', city: 'Leeds', turnover: 40000000}),
  (oak:Client {name: 'Oakline', city: 'York', turnover: 120000000}),
  (pike:Client {name: 'Pike Mills', city: 'Leeds', turnover: 300000000}),
  (atlas:Project {name: 'Atlas', budget: 1500, spent: 1900, status: 'active'}),
  (beacon:Project {name: 'Beacon', budget: 2500, spent: 700, status: 'active'}),
  (comet:Project {name: 'Comet', budget: 9000, spent: 8000, status: 'closed'}),
  (atlas)-[:FOR_CLIENT]->(north), (beacon)-[:FOR_CLIENT]->(north), (comet)-[:FOR_CLIENT]->(oak),
  (ida)-[:WORKS_ON]->(atlas), (raj)-[:WORKS_ON]->(atlas), (raj)-[:WORKS_ON]->(beacon),
  (tom)-[:WORKS_ON]->(comet),
  (web:Service {name: 'storefront', engine: 'Redis'}), (pay:Service {name: 'billing', engine: 'PostgreSQL'}),
  (auth:Service {name: 'login', engine: 'PostgreSQL'}),
  (web)-[:DEPENDS_ON]->(pay), (pay)-[:DEPENDS_ON]->(auth),
  (:Part {name: 'Hex Bolt', stock: 4, reorder_level: 10, weight_kg: 0.2}),
  (:Part {name: 'Drive Belt', stock: 30, reorder_level: 5, weight_kg: 1.5}),
  (:Part {name: 'Gear Box', stock: 8, reorder_level: 2, weight_kg: 22.0})
"""


@pytest.fixture(scope="module")
def firm(local_server):
    return Asked(local_server, lambda database: database.execute(FIRM))


def best_rows(firm, question):
    return [tuple(map(plain, row)) for row in firm.oracle.run(firm.composer.read(question).best).rows]


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Which projects are over budget?", {"Atlas"}),
        ("Which parts are below their reorder level?", {"Hex Bolt"}),
        ("Which parts weigh more than 1 kg?", {"Drive Belt", "Gear Box"}),
        ("Which clients have a turnover between 50 and 200 million?", {"Oakline"}),
        ("Which projects have a budget above 2,000?", {"Beacon", "Comet"}),
        ("Which projects have a budget of up to 2500?", {"Atlas", "Beacon"}),
        ("Who was hired between January and March 2021?", {"Raj Nair"}),
        ("Who had been hired by June 2021?", {"Ida Holm", "Raj Nair"}),
        ("Who was hired on a Thursday?", {"Tom Weiss"}),
        ("Which services does nothing depend on?", {"storefront"}),
        ("Which services depend on nothing?", {"login"}),
        ("Which services use postgres?", {"billing", "login"}),
        ("Which customers are in York?", {"Oakline"}),
        ("Who are Ida Holm's co-workers?", {"Raj Nair"}),
        ("What are the 2 lowest budgets?", {1500, 2500}),
        ("Which clients have just one project?", {"Oakline"}),
        ("Is Atlas active or closed?", {"active"}),
        ('Which parts have a name containing "Bolt" or "Belt"?', {"Hex Bolt", "Drive Belt"}),
        ("Who works on all active projects?", {"Raj Nair"}),
        ("Who works on every project for Northgate?", {"Raj Nair"}),
        ("Who does not work on all active projects?", {"Ida Holm", "Tom Weiss", "Una Brandt"}),
        ("List the clients whose projects are all closed.", {"Oakline"}),
        ("Who works on neither Atlas nor Comet?", {"Una Brandt"}),
        ("Who works on no active project?", {"Tom Weiss", "Una Brandt"}),
        ("Which clients have more projects than Oakline?", {"Northgate"}),
        ("Who works on as many projects as Tom Weiss?", {"Ida Holm"}),
        ("Who works on twice as many projects as Tom Weiss?", {"Raj Nair"}),
        ("Which of the 2 projects with the highest budget are active?", {"Beacon"}),
        ("What is the difference in budget between Atlas and Beacon?", {1000}),
        ("What is the difference between the highest and lowest budget?", {7500}),
        ("How much more did Atlas spend than Comet?", {-6100}),
        ("How many more projects does Northgate have than Pike Mills?", {2}),
    ],
)
def test_the_best_reading(firm, question, answers):
    assert {row[0] for row in best_rows(firm, question)} == answers


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Are all projects for Northgate active?", "Are all projects active?"),
        ("Do all projects have a client?", "Does every client have a project?"),
        ("Are Atlas and Beacon active?", "Are Atlas and Comet active?"),
        ("Does Raj Nair work on all active projects?", "Does Ida Holm work on all active projects?"),
        ("Is Gear Box the heaviest part?", "Is Hex Bolt the heaviest part?"),
        ("Is the project with the highest budget closed?", "Is the project with the highest budget active?"),
        ("Is Oakline the only client in York?", "Is Northgate the only client in Leeds?"),
        (
            "Does Northgate have more projects than Oakline?",
            "Does Oakline have more projects than Northgate?",
        ),
        ("Do at least 2 employees work on Atlas?", "Do at least 2 employees work on Comet?"),
    ],
)
def test_yes_or_no_is_about_the_whole_question(firm, true, false):
    assert (best_rows(firm, true), best_rows(firm, false)) == ([(True,)], [(False,)])


def test_a_remark_is_passed_over_and_named(firm):
    reading = firm.composer.read("I am preparing the quarterly review. Which clients are in York?")
    assert reading.status == "answered"
    assert reading.message == "Took 'I am preparing the quarterly review' for a remark."


@pytest.mark.parametrize(
    "question",
    [
        "We only care about Leeds. Which clients have a project?",
        "Who hired Ida Holm?",
        "Who leads Beacon?",
        "Who is the youngest employee?",
        "Are none of the projects active?",
        "Which clients have projects that are not all active?",
        "How many projects are there, and how many of them are active?",
        "What was the budget of Atlas in 2021?",
    ],
)
def test_a_guess_is_not_answered(firm, question):
    assert firm.composer.read(question).status != "answered"
