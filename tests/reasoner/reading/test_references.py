"""Small words that change the answer: whose, their, which date, which way round."""

import pytest
from shop import Asked

FIRM = """
CREATE (ann:Employee {name: 'Ann Lee', salary: 90, grade: 'senior', hired_on: date('2010-01-04')}),
  (bob:Employee {name: 'Bob Ray', salary: 70, grade: 'senior', hired_on: date('2015-06-01')}),
  (cy:Employee {name: 'Cy Dunn', salary: 50, grade: 'junior', hired_on: date('2019-03-01')}),
  (di:Employee {name: 'Di Moss', salary: 30, grade: 'junior', hired_on: date('2021-09-01')}),
  (bob)-[:REPORTS_TO]->(ann), (cy)-[:REPORTS_TO]->(bob), (di)-[:REPORTS_TO]->(bob),
  (ann)-[:FOLLOWS]->(cy), (cy)-[:FOLLOWS]->(ann), (bob)-[:FOLLOWS]->(ann), (di)-[:FOLLOWS]->(bob),
  (ann)-[:TRAINED]->(bob), (bob)-[:TRAINED]->(di),
  (east:Office {name: 'Eastgate'}), (west:Office {name: 'Westfield'}),
  (ann)-[:BASED_AT]->(east), (cy)-[:BASED_AT]->(east), (bob)-[:BASED_AT]->(west), (di)-[:BASED_AT]->(west),
  (atlas:Repository {name: 'Atlas', stars: 12}), (comet:Repository {name: 'Comet', stars: 3}),
  (nova:Repository {name: 'Nova', stars: 7}),
  (ann)-[:MAINTAINS {valid_from: date('2018-01-01'), valid_to: date('2020-12-31')}]->(atlas),
  (bob)-[:MAINTAINS {valid_from: date('2021-01-01')}]->(atlas),
  (cy)-[:MAINTAINS {valid_from: date('2020-05-01')}]->(comet),
  (cy)-[:AUDITED {date: date('2022-02-02')}]->(nova), (cy)-[:AUDITED {date: date('2022-08-08')}]->(atlas),
  (cy)-[:AUDITED {date: date('2023-03-03')}]->(comet), (di)-[:AUDITED {date: date('2023-04-04')}]->(atlas),
  (one:Issue {name: 'Crash', severity: 'critical', reported_on: date('2023-05-05')}),
  (two:Issue {name: 'Glitch', severity: 'minor', reported_on: date('2024-06-06')}),
  (:Issue {name: 'Freeze', severity: 'minor', reported_on: date('2024-07-07')})-[:REPORTED_BY]->(cy),
  (one)-[:REPORTED_BY]->(di), (two)-[:REPORTED_BY]->(di)
"""


@pytest.fixture(scope="module")
def firm(local_server):
    return Asked(local_server, lambda database: database.execute(FIRM))


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("When was Cy Dunn's manager hired?", {"2015-06-01"}),
        ("Who else reports to Cy Dunn's manager?", {"Di Moss"}),
        ("Which employees earn more than the average for their office?", {"Ann Lee", "Bob Ray"}),
        ("Which employees earn more than the average for their grade?", {"Ann Lee", "Cy Dunn"}),
        ("Which employees have a salary below their grade's average?", {"Bob Ray", "Di Moss"}),
        ("Which employees follow each other?", {"Ann Lee", "Cy Dunn"}),
        ("Do Ann Lee and Bob Ray follow each other?", {False}),
        ("List Bob Ray's trainees.", {"Di Moss"}),
        ("Which employees are not in the same grade as Ann Lee?", {"Cy Dunn", "Di Moss"}),
        ("Who audited but didn't maintain Comet?", set()),
        ("Who audited but didn't maintain Nova?", {"Cy Dunn"}),
        ("How many issues per employee in 2024?", {"Cy Dunn", "Di Moss"}),
        ("Was Ann Lee trained?", {False}),
        ("Was Di Moss trained?", {True}),
        ("Who maintains Atlas?", {"Bob Ray"}),
        ("Who has maintained Atlas?", {"Ann Lee", "Bob Ray"}),
        ("Who maintained Atlas on 1 July 2019?", {"Ann Lee"}),
        ("Who maintained Atlas in 2022?", {"Bob Ray"}),
        ("When did Cy Dunn audit Nova?", {"2022-02-02"}),
        ("Tell me who reported the critical issues.", {"Di Moss"}),
        ("Apart from Cy Dunn, who audited Atlas?", {"Di Moss"}),
        ("Which issues weren't reported until 2024?", {"Glitch", "Freeze"}),
    ],
)
def test_the_best_reading(firm, question, answers):
    best = firm.composer.read(question).best
    assert {getattr(row[0], "name", row[0]) for row in firm.oracle.run(best).rows} == answers


@pytest.mark.parametrize(
    "question",
    [
        "Who starred Atlas?",
        "Is Crash severe?",
        "List the severe issues.",
        "How many employees and how many issues are there?",
        "Which repositories were last audited before 2023?",
        "Which employees are connected to Ann Lee?",
        "Which employees follow and are followed by Ann Lee?",
        "Who audited Atlas but doesn't maintain it?",
        "Who audited Atlas and then Nova?",
        "Who maintains a repository like Atlas?",
        "How was Crash reported?",
        "Which employees share a grade?",
        "What was the second repository that Cy Dunn audited?",
        "Who has reported issues, none of which are critical?",
        "Who audited Atlas or Nova but not both?",
        "Which employees report to an employee of a different grade?",
        "Which employees earn more than the average for their hobby?",
        "Which senior employees follow each other?",
        "Who used to be based at Eastgate?",
        "Who were the first two employees to report to Bob Ray?",
        "The employee with the highest salary sits where?",
    ],
)
def test_a_small_word_is_not_dropped(firm, question):
    assert firm.composer.read(question).status != "answered"


LEDGER = """
UNWIND [[1, 'Ann Lee'], [2, 'Bob Ray']] AS row
CREATE (:Customer_Account {customer_id: row[0], customer_name: row[1]})
WITH count(*) AS made
CREATE (mill:Supplier_Master {supplier_id: 1, supplier_name: 'Millstone'})
WITH mill
UNWIND [[1, 'SO-11', 1, '2024-12-20', '2025-01-05'], [2, 'SO-12', 2, '2025-02-01', '2025-02-09'],
  [3, 'SO-13', 2, '2025-12-28', '2026-01-02']] AS row
MATCH (customer:Customer_Account {customer_id: row[2]})
CREATE (customer)<-[:HAS_CUSTOMER]-(:Sales_Order {order_id: row[0], order_number: row[1], customer_id: row[2],
  order_date: date(row[3]), delivered_date: date(row[4])})-[:HAS_SUPPLIER]->(mill)
"""


@pytest.fixture(scope="module")
def ledger(local_server):
    return Asked(local_server, lambda database: database.execute(LEDGER))


def best_rows(graph, question):
    rows = graph.oracle.run(graph.composer.read(question).best).rows
    return [{getattr(cell, "name", cell) for cell in row} for row in rows]


def test_a_foreign_key_does_not_stand_for_its_customer(ledger):
    (row,) = best_rows(ledger, "Which customer has order SO-11?")
    assert "Ann Lee" in row


def test_a_bare_year_is_that_of_the_thing_itself(ledger):
    rows = best_rows(ledger, "List the orders from 2025.")
    assert [row & {"SO-11", "SO-12", "SO-13"} for row in rows] == [{"SO-12"}, {"SO-13"}]
