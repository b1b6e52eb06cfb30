"""Runs on someone's own graph, which changes between trainings and whose ids are not its names."""

import pytest
from planted import dump, plant

from kgstore.errors import InputError
from reasoner import Reasoner

RULE = "IN_DEPARTMENT <- MEMBER_OF, PART_OF"
COMPANY = """
    CREATE (sales:Department {name: 'Sales'}), (legal:Department {name: 'Legal'}),
        (red:Team {name: 'Red'})-[:PART_OF]->(sales), (blue:Team {name: 'Blue'})-[:PART_OF]->(legal)
    FOREACH (i IN range(1, 40) |
        CREATE (red)<-[:MEMBER_OF]-(:Staff {name: 'Clerk ' + i, badge: i})-[:IN_DEPARTMENT]->(sales))
    CREATE (red)<-[:MEMBER_OF]-(:Staff {name: 'Ann', badge: 101}),
        (blue)<-[:MEMBER_OF]-(:Staff {name: 'Bob', badge: 102})"""
JOIN = "MATCH (t:Team {name: $team}) MERGE (s:Staff {name: $name}) MERGE (s)-[:MEMBER_OF]->(t)"
LEAVE = "MATCH (:Staff {name: $name})-[r:MEMBER_OF]->() DELETE r"


@pytest.fixture
def company(database, server, tmp_path):
    """Opens the home with some more configuration, and makes current a model of the graph as it is."""
    database.execute(COMPANY)
    opened = []

    def reopen(config=""):
        (tmp_path / "reasoner.toml").write_text(
            f'[completion]\nrelations = ["*"]\nrules = ["{RULE}"]\n{config}'
        )
        opened.append(Reasoner(tmp_path, neo4j_uri=server.uri, neo4j_password=server.password))
        plant(opened[-1], {})
        return opened[-1]

    yield reopen
    for reasoner in opened:
        reasoner.close()


def departments(database):
    return sorted(map(tuple, database.read("MATCH (s)-[:INFERRED]->(d) RETURN s.name, d.name")))


def test_a_new_hire_gets_the_edge_and_one_who_moves_loses_the_old_with_no_training(company, database):
    reasoner = company()
    reasoner.complete()
    assert departments(database) == [("Ann", "Sales"), ("Bob", "Legal")]
    database.execute(LEAVE, name="Ann")
    for name in ("Ann", "Cy"):
        database.execute(JOIN, name=name, team="Blue")
    run = reasoner.complete()
    assert (run.written, run.retracted) == (2, 1)
    assert departments(database) == [("Ann", "Legal"), ("Bob", "Legal"), ("Cy", "Legal")]
    assert "Cy is member of Blue and Blue is part of Legal" in reasoner.inferred(entity="Cy")[0].evidence


def test_a_declared_rule_fills_no_slot_twice_and_its_report_says_how_it_fares(company, database):
    for name in ("Clerk 1", "Clerk 2"):
        database.execute(LEAVE, name=name)
    for name in ("Clerk 1", "Clerk 2", "Ann"):
        database.execute(JOIN, name=name, team="Blue")
    report = company().complete().report
    assert departments(database) == [("Bob", "Legal")]  # Ann's two teams disagree
    (row,) = report.relations
    assert row.held_back == {"contradicted": 4}
    assert row.agreement == [
        {"rule": RULE, "share": 0.8837, "asserted": 38, "into_empty": 3, "into_filled": 2}
    ]
    assert "only 38 of 40" in report.notes[0]


def test_a_declared_rule_passes_over_a_label_that_never_has_the_relation(company, database):
    database.execute(
        "MATCH (t:Team {name: 'Red'}) "
        "FOREACH (i IN range(1, 6) | CREATE (:Contractor {name: 'Temp ' + i})-[:MEMBER_OF]->(t))"
    )
    reasoner = company()
    (row,) = reasoner.complete().report.relations
    assert (row.written, row.held_back) == (2, {"contradicted": 6})
    (edge,) = reasoner.score([("Temp 1", "IN_DEPARTMENT", "Sales")])
    assert edge.score == 0 and "no Contractor has such an edge" in edge.evidence
    assert company('required = {Contractor = ["IN_DEPARTMENT"]}').complete().written == 6


def test_an_edge_that_has_ended_is_not_predicted_scored_or_written(company, database):
    database.execute(
        "MATCH (s:Staff {name: 'Ann'}), (d:Department {name: 'Sales'}) "
        "CREATE (s)-[:IN_DEPARTMENT {until: 2006}]->(d)"
    )
    reasoner = company()
    assert [len(reasoner.predict(name, "IN_DEPARTMENT")) for name in ("Ann", "Bob")] == [0, 1]
    scored = reasoner.score([("Ann", "IN_DEPARTMENT", "Sales"), ("Bob", "IN_DEPARTMENT", "Legal")])
    assert [(edge.basis, edge.score) for edge in scored] == [("ended", 0), ("declared", 0.9999)]
    reasoner.complete()
    assert departments(database) == [("Bob", "Legal")]


@pytest.mark.parametrize("retrained", [False, True])
def test_a_namesake_costs_only_those_two_nodes_and_is_never_written_to(company, database, retrained):
    reasoner = company()
    reasoner.complete()
    for name in ("Cy", "Di"):
        database.execute(JOIN, name=name, team="Blue")
    database.execute("CREATE (:Staff {name: 'Ann'}), (:Staff {name: 'Cy'})")
    if retrained:
        plant(reasoner, {})
    run = reasoner.complete()
    assert (run.written, run.retracted) == (1, 0)
    assert departments(database) == [("Ann", "Sales"), ("Bob", "Legal"), ("Di", "Legal")]
    with pytest.raises(InputError, match="no key of its own"):
        reasoner.accept("Staff:Ann", "IN_DEPARTMENT", "Department:Sales")
    reasoner.reject("Staff:Ann", "IN_DEPARTMENT", "Department:Sales")
    assert ("Ann", "Sales") not in departments(database)


def test_the_guard_counts_what_is_read_and_not_what_the_database_holds(company, database):
    hidden = '[graph]\nexclude_labels = ["Log"'
    database.execute("FOREACH (i IN range(1, 500) | CREATE (:Log {id: i}))")
    reasoner = company(hidden + "]")
    reasoner.complete()
    database.execute("MATCH (n:Log) WHERE n.id > 1 DELETE n")
    assert reasoner.complete().retracted == 0
    with pytest.raises(InputError, match="shrunk"):
        company(hidden + ', "Staff"]').complete()
    assert len(departments(database)) == 2


def test_undo_restores_edges_under_the_keys_that_they_were_written_with(company, database):
    first = company('[graph.labels.Staff]\nkey = "name"')
    first.complete()
    before = dump(first)
    second = company('[graph.labels.Staff]\nkey = "badge"')
    run = second.complete()
    assert (run.written, run.retracted) == (2, 2)
    second.undo(run.id)
    assert dump(second) == before


def test_a_run_is_not_undone_while_an_edge_is_unrestored(company, database):
    reasoner = company()
    reasoner.complete()
    for name in ("Ann", "Bob"):
        database.execute(LEAVE, name=name)
    run = reasoner.complete()
    database.execute("CREATE (:Staff {name: 'Ann', twin: true})")
    with pytest.raises(InputError, match=r"only partly undone.* 1 restored.*Staff:Ann"):
        reasoner.undo(run.id)
    assert (reasoner.runs()[0].state, departments(database)) == ("partly undone", [("Bob", "Legal")])
    database.execute("MATCH (n {twin: true}) DELETE n")
    reasoner.undo(run.id)
    assert (reasoner.runs()[0].state, len(departments(database))) == ("undone", 2)
