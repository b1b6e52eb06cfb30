"""`reasoner schema`, as a person reads it."""

GRAPH = """
CREATE (acme:Company {name: 'Acme', revenue: '12.5'}),
  (ann:Person:Manager {name: 'Ann', password: 'hunter2'}),
  (bob:Person {name: 'Bob'}), (ann)-[:WORKS_AT]->(acme), (bob)-[:WORKS_AT]->(acme),
  (ann)-[:MARRIED_TO]->(bob)"""


def test_it_shows_ends_guesses_secrets_and_questions(database, cli):
    database.execute(GRAPH)
    out = cli("schema").out
    told = (
        "Person -> Company (2)",
        "Person <-> Person (1)",
        "number stored as text",
        ".password",
        "How many",
    )
    assert [text for text in told if text not in out] == []
    assert "Manager ->" not in out and "hunter2" not in out
    assert {"kinds", "types", "notes"} <= cli("schema", "--json").lines[0].keys()


def test_a_misspelt_exclusion_is_an_error_unless_the_graph_is_empty(database, home, cli):
    (home / "reasoner.toml").write_text('[graph]\nexclude_properties = ["Company.revenu"]')
    assert cli("schema").code == 0
    database.execute(GRAPH)
    refused = cli("schema")
    assert refused.code != 0
    assert "Did you mean 'Company.revenue'" in refused.err
