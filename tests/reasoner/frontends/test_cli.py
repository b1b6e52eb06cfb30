"""The main job through the command line and the Python interface."""

import pandas
import pytest
from neo4j import READ_ACCESS, Driver
from world import follow

from reasoner import Answer, Edge, InputError, Reasoner, demo
from reasoner.frontends.cli.display import evidence_trees
from reasoner.frontends.cli.output import out, say_lines
from reasoner.progress import Progress


def first(triples, relation):
    return min(triple for triple in triples if triple.relation == relation)


def dump(database):
    query = (
        "MATCH (n) RETURN labels(n), properties(n), [(n)-[r]->(m) | [type(r), properties(r), elementId(m)]]"
    )
    return sorted(map(repr, database.read(query))), sorted(
        map(repr, database.read("SHOW INDEXES YIELD name"))
    )


def test_ask_prints_one_json_line_for_each_question_in_order(trained, world, cli, tmp_path):
    known, missing = first(world.asserted, "written_by"), first(world.missing, "written_by")
    asked = [f"who wrote [{known.head}]", "who wrote [Bokk 12]", f"who wrote [{missing.head}]"]
    (tmp_path / "ask.txt").write_text("\n".join(asked))
    done = cli("ask", "--file", tmp_path / "ask.txt", "--json")
    assert (done.code, [line["question"] for line in done.lines]) == (0, asked)
    plain, _, predicted = done.lines
    assert (plain["status"], plain["topic"], plain["path"]) == ("answered", known.head, ["written_by"])
    assert plain["answers"][0]["evidence"] == [{**known._asdict(), "score": 1}]
    assert [row["id"] for row in trained.workspace.database.read(plain["cypher"])] == [known.tail]
    assert [(answer["id"], answer["known"]) for answer in predicted["answers"]] == [(missing.tail, False)]


def test_the_terminal_marks_inferred_steps(trained, world, cli):
    book, _, author = first(world.missing, "written_by")
    assert f"–written_by→ {author}  (inferred, 0." in cli("ask", "who wrote it", "--topic", book).out
    assert "Nothing known" in cli("ask", f"who wrote [{book}]", "--known-only").out


def test_the_prompt_answers_each_line(trained, world, cli, monkeypatch):
    typed = iter(["who wrote [Book 1]", "", "where was [Author 1] born", "exit"])
    monkeypatch.setattr("builtins.input", lambda: next(typed))
    assert [line["path"] for line in cli("ask", "--json").lines] == [["written_by"], ["born_in"]]


def test_evidence_shares_branches_and_shows_names_as_text():
    up, down = Edge("a", "r", "[red]m", 1), Edge("x", "s", "[red]m", 0.5)
    answers = [
        Answer("x", "x", 0.5, False, (up, down, Edge("b", "t", "x", 1))),
        Answer("y\x1b\nz", "y", 1, True, (up, Edge("y\x1b\nz", "s", "[red]m", 1))),
    ]
    with out.capture() as captured:
        say_lines(evidence_trees(answers, str))
    assert captured.get().splitlines() == [
        "a",
        "└── –r→ [red]m",
        "    ├── ←s– x  (inferred, 0.500)",
        "    └── ←s– y\ufffd z",
        "b",
        "└── –t→ x",
    ]


def test_a_search_takes_one_query_and_sees_an_edge_that_is_newer_than_the_model(trained, world, monkeypatch):
    book = first(world.asserted, "written_by").head
    question, database, queries = f"where was the author of [{book}] born", trained.workspace.database, []
    trained.ask(question)
    scan = database.scan
    monkeypatch.setattr(database, "scan", lambda query, *rest: queries.append(query) or scan(query, *rest))
    alone = trained.ask(question)
    assert len(queries) == 3  # whether the graph has changed, the statement, and the search's reads
    assert alone == trained.ask_many([question, question])[0]
    trained.load([(book, "written_by", "Newcomer"), ("Newcomer", "born_in", "Newtown")])
    assert "Newtown" in [answer.id for answer in trained.ask(question).answers]


def test_the_graph_may_change_under_the_model(trained, world, database):
    book, _, author = first(world.asserted, "written_by")
    assert trained.status()["stale"] is False
    database.execute("MATCH (n:Entity {id: $id}) DETACH DELETE n", id=author)
    trained.load([("Brand New", "written_by", "Newcomer")])
    assert [answer.id for answer in trained.ask("who wrote [Brand New]").answers] == ["Newcomer"]
    assert author not in [answer.id for answer in trained.ask(f"who wrote [{book}]").candidates]
    report = trained.status()
    assert report["stale"]
    assert report["changes"] == {
        "entities_added": 2,
        "entities_removed": 1,
        "triples_added": 1,
        "triples_removed": sum(author in triple for triple in world.asserted),
    }


def test_status_and_schema_describe_the_home(trained, world, cli):
    (report,) = cli("status", "--json").lines
    assert (report["edges"], report["model"]) == (len(world.asserted), trained.models()[0].id)
    assert f"FAISS index {report['index']}, trained on {report['device']}" in cli("status").out
    assert all(name in cli("schema").out for name in ("born_in", "published_by", "written_by"))


def test_predict_gives_tails_or_heads(trained, world, cli):
    book, _, author = first(world.missing, "written_by")
    assert cli("predict", book, "written_by", "--json").lines[0]["id"] == author
    heads = follow(world.facts, author, "~written_by")
    assert {
        line["id"] for line in cli("predict", author, "~written_by", "--json").lines[: len(heads)]
    } == heads
    refused = cli("predict", book, "writen_by")
    assert refused.code == 1
    assert "written_by" in refused.err


def test_predict_follows_the_live_graph(trained, world, database):
    book, _, author = first(world.missing, "written_by")
    best, *others = (answer.id for answer in trained.predict(book, "written_by", limit=4))
    assert best == author
    database.execute("MATCH (n:Entity {id: $id}) DETACH DELETE n", id=author)
    trained.load([(book, "written_by", "Newcomer")])
    assert [answer.id for answer in trained.predict(book, "written_by", limit=3)] == ["Newcomer", *others]


def test_evaluate_judges_questions_or_triples(trained, world, cli, tmp_path):
    (tmp_path / "q.txt").write_text("\n".join(world.question_file.read_text().splitlines()[::20]))
    (tmp_path / "t.tsv").write_text("\n".join(map("\t".join, sorted(world.missing)[:20])))
    (full,), (known,) = (
        cli("evaluate", "--questions", tmp_path / "q.txt", "--json", *flag).lines
        for flag in ([], ["--known-only"])
    )
    assert full["exact_set"] > 0.9 > known["exact_set"]
    (ranks,) = cli("evaluate", "--triples", tmp_path / "t.tsv", "--tails-only", "--json").lines
    assert ranks["count"] == 20
    assert ranks["mrr"] > 0.9
    assert cli("evaluate").code == 1


def test_a_failed_training_keeps_the_questions_and_the_model(trained, world, tmp_path):
    def refuse(stage, done):
        if done > 0.03:
            raise KeyboardInterrupt

    before = trained.status()
    (tmp_path / "other.txt").write_text("who wrote [Hamlet]\tShakespeare\n")
    with pytest.raises(InputError, match=r"other\.txt"):
        trained.train(tmp_path / "other.txt", forget=True)
    frame = pandas.DataFrame({"question": ["who wrote [Book 1]"], "answers": [["Author 1"]]})
    with pytest.raises(KeyboardInterrupt):
        trained.train(frame, forget=True, progress=Progress(refuse))
    assert trained.status() == before


def test_a_file_given_again_replaces_its_questions(trained, cli, tmp_path):
    stored = trained.status()["questions"]
    for count in (3, 2):
        (tmp_path / "q.txt").write_text("".join(f"who penned [Book {i}]\tAuthor {i}\n" for i in range(count)))
        assert "job" in cli("train", "--queue", "--questions", tmp_path / "q.txt", "--json").lines[0]
    assert trained.status()["questions"] == stored + 2
    cli("train", "--queue", "--forget")
    assert trained.status()["questions"] == 0


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        (["ask", "who wrote it"], "reasoner load"),
        (["predict", "a", "r"], "reasoner train"),
        (["train"], "reasoner load"),
    ],
)
def test_an_empty_home_says_what_to_do_first(cli, command, advice):
    done = cli(*command, "--json")
    assert (done.code, done.out) == (1, "")
    assert advice in done.err


def test_an_owners_database_is_trained_on_and_asked_with_reads_alone(database, server, tmp_path, monkeypatch):
    database.execute("""
        UNWIND range(0, 29) AS i
        MERGE (p:Person {name: 'Director ' + ['Ames', 'Boyd', 'Cruz', 'Diaz', 'Egan', 'Ford'][i % 6]})
        CREATE (p)-[:DIRECTED]->(:Movie {movieId: i, title: 'Film ' + i + 'x', released: 1990 + i % 5})""")
    before, modes, session = dump(database), set(), Driver.session

    def watched(driver, **config):
        modes.add(config.get("default_access_mode", READ_ACCESS))
        return session(driver, **config)

    monkeypatch.setattr(Driver, "session", watched)
    with Reasoner(tmp_path / "own", neo4j_uri=server.uri, neo4j_password=server.password) as reasoner:
        reasoner.train()
        results = reasoner.ask_many(["who directed Film 7x?", "when was Film 7x released?"])
    assert [[answer.id for answer in result.answers] for result in results] == [
        ["Person:Director Boyd"],
        ["value:1992"],
    ]
    assert (modes, dump(database)) == ({READ_ACCESS}, before)


def test_the_demo_answers_declines_and_writes_true_facts(cli, home, reasoner):
    done = cli("demo", "--home", home)
    assert done.code == 0, done.err
    assert all(text in done.out for text in ("Lima", "With the missing edges", "Czechia", "'landlocked'"))
    written, missing = {edge.triple for edge in reasoner.inferred()}, demo.split()[1]
    assert len(written) > len(missing) / 2
    assert len(written & missing) >= 0.99 * len(written)


def test_the_demo_keeps_out_of_a_home_that_is_in_use(reasoner, cli, home):
    reasoner.load([("a", "r", "b")])
    assert "holds another graph" in cli("demo", "--home", home).err
    assert reasoner.status()["nodes"] == 2


def test_status_sees_an_emptied_database(trained, world, database):
    database.execute("MATCH (n) DETACH DELETE n")
    assert trained.status()["changes"]["triples_removed"] == len(world.asserted)
