"""Questions and queries on a database that was never trained on."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from kgstore.neo4j import runner
from kgstore.neo4j.connection import Database
from reasoner import InputError, mirror

FILMS = """
    UNWIND range(0, 11) AS i
    MERGE (p:Person {name: ['Ann Ames', 'Bo Boyd', 'Cy Cruz'][i % 3]})
    MERGE (c:City {name: ['Oslo', 'Lima', 'Lima'][i % 3]})
    MERGE (p)-[:LIVES_IN]->(c)
    CREATE (p)-[:DIRECTED]->(:Movie {title: 'Film ' + ['Red', 'Blue', 'Gold', 'Grey'][i % 4] + ' ' + i,
        released: 1990 + i, budget: toString(10 * i)})"""
BY_ANN = {
    "label": "Movie",
    "where": [{"follow": "DIRECTED", "direction": "in", "to": {"entities": ["ann ames"]}}],
}


@pytest.fixture
def films(reasoner, database):
    database.execute(FILMS)
    return reasoner


def names(result):
    return sorted(answer.name for answer in result.answers)


def test_a_question_is_answered_with_no_training_and_its_query_gives_the_same_result(films, database):
    result = films.ask("where does the director of Film Blue 1 live?")
    assert (result.status, result.rows, result.path) == ("answered", [["Lima"]], ("~DIRECTED", "LIVES_IN"))
    (answer,) = result.answers
    assert answer.known
    assert [edge.relation for edge in answer.evidence] == ["DIRECTED", "LIVES_IN"]
    assert [row["id"] for row in database.read(result.cypher)] == [answer.id]
    again = films.query(json.loads(json.dumps(result.to_dict()))["query"])
    assert (again.reading, again.rows, again.answers) == (result.reading, result.rows, result.answers)


def test_a_count_of_zero_and_a_no_are_answers_and_an_empty_set_is_not(films):
    late = {"label": "Movie", "where": [{"left": {"property": "released"}, "op": ">", "right": 2050}]}
    count, exists, listed = (
        films.query({"match": late, **rest})
        for rest in ({"select": [{"aggregate": "count"}]}, {"exists": True}, {})
    )
    assert (count.status, count.rows, exists.status, exists.rows) == (
        "answered",
        [[0]],
        "answered",
        [[False]],
    )
    assert (names(exists), listed.status, listed.rows) == (["no"], "nothing_known", [])


def test_a_table_shows_in_the_terminal_in_a_notebook_and_as_a_frame(films, cli):
    query = {
        "match": BY_ANN,
        "select": [{"var": "this"}, {"property": "budget"}],
        "order_by": [{"by": {"property": "budget"}, "descending": True}],
        "limit": 2,
    }
    result = films.query(query)
    assert result.rows == result.to_frame().to_numpy().tolist() == [["Film Blue 9", 90], ["Film Gold 6", 60]]
    assert result.answers[0].evidence == (("Person:Ann Ames", "DIRECTED", result.answers[0].id, 1),)
    assert "<td>Film Blue 9</td><td>90</td>" in result._repr_html_()
    printed = cli("query", json.dumps(query)).out
    assert result.reading in printed
    assert ["Film", "Blue", "9", "90"] in [line.split() for line in printed.splitlines()]


def test_a_bad_query_is_refused_with_its_line_and_what_exists(films, cli, tmp_path):
    (tmp_path / "q.jsonl").write_text('{"match": {"label": "City"}}\n\n{"match": {"label": "Movi"}}\n')
    done = cli("query", "--file", tmp_path / "q.jsonl", "--json")
    assert (done.code, len(done.lines)) == (1, 1)
    assert "line 3" in done.err and "Movie" in done.err
    with pytest.raises(InputError, match="Ann Ames"):
        films.query({"match": {"entities": ["Ann Amez"]}})
    with pytest.raises(InputError, match="direction"):
        films.query({"match": {"entities": ["Film Red 0"], "where": [{"follow": "DIRECTED"}]}})
    assert "match" in cli("query", "--schema").out


def test_an_untrained_home_answers_without_torch(films, environment):
    script = (
        "import sys; from reasoner import Reasoner; r = Reasoner(); "
        "print(len(r.ask('which movies did Ann Ames direct').rows), "
        f"len(r.query({{'match': {BY_ANN}}}).rows), "
        "sorted({'torch', 'numba', 'faiss', 'polars'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.stdout.strip() == "4 4 []", done.stderr


def test_a_node_is_found_in_lower_case_as_soon_as_it_exists(films, database):
    assert films.ask("where does di diaz live").status != "answered"
    database.execute("MATCH (c:City {name: 'Oslo'}) CREATE (:Person {name: 'Di Diaz'})-[:LIVES_IN]->(c)")
    assert names(films.ask("where does di diaz live")) == ["Oslo"]


def test_a_taught_answer_holds_at_once_and_for_other_names(films, cli):
    assert films.ask("what is the stomping ground of Ann Ames").status != "answered"
    assert "read as" in cli("teach", "What is the stomping ground of Ann Ames?", "Oslo").out
    assert names(films.ask("what is the stomping ground of bo boyd")) == ["Lima"]
    for other in ("Lima", "Bo Boyd and Cy Cruz", "Nobody"):
        assert films.ask(f"what is the stomping ground of {other}").status != "answered"
    cli("train", "--queue", "--forget")
    assert films.ask("what is the stomping ground of Ann Ames").status != "answered"


def test_a_taught_query_holds_for_other_numbers_and_a_later_one_replaces_it(films):
    def since(op):
        return {
            "match": {
                "label": "Movie",
                "where": [{"left": {"property": "released"}, "op": op, "right": 2000}],
            }
        }

    films.teach("fresh stuff, 2000 on", query=since(">"))
    assert len(films.ask("Fresh stuff, 1998 on").rows) == 3
    films.teach("fresh stuff, 2000 on", query=since(">="))
    assert len(films.ask("fresh stuff, 1998 on").rows) == 4


def test_the_prompt_lets_one_pick_a_reading_and_remembers_it(films, database, cli, monkeypatch):
    database.execute(
        "MATCH (c:City {name: 'Oslo'}) CREATE (:Person {name: 'Bo Boyd', age: 7})-[:LIVES_IN]->(c)"
    )
    typed = iter(["where does Bo Boyd live", "2", "exit"])
    monkeypatch.setattr("builtins.input", lambda: next(typed))
    asked, picked = cli("ask", "--json").lines
    assert (asked["status"], len({choice["reading"] for choice in asked["readings"]})) == ("ambiguous", 2)
    assert picked["query"] == asked["readings"][1]["query"] == films.ask("where does Bo Boyd live").query


def test_evaluate_counts_right_declined_and_wrong_and_lists_the_wrong(films, cli, tmp_path):
    labelled = [
        {"question": "how many movies are there", "answers": [12]},
        {"question": "which movies did Ann Ames direct", "query": {"match": BY_ANN}},
        {"question": "title and budget of the movies released in 1991", "rows": [[10, "film blue 1"]]},
        {"question": "who composed the music of Film Red 0", "expect": "no answer"},
        {"question": "who catered Film Red 0", "answers": ["Ann Ames"]},
        {"question": "where does Ann Ames live", "answers": ["Lima"]},
    ]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, labelled)))
    (metrics,) = cli("evaluate", "--questions", tmp_path / "q.jsonl", "--json").lines
    assert [round(6 * metrics[outcome]) for outcome in ("right", "declined", "wrong")] == [4, 1, 1]
    assert [(m["question"], m["got"]) for m in metrics["mistakes"]] == [
        ("where does Ann Ames live", ["Oslo"])
    ]


def test_a_question_that_is_too_long_or_not_utf8_gets_a_status(films, cli):
    assert films.ask("who directed it" + " please" * 200).status == "unsupported"
    for options in ((), ("--json",)):
        done = cli("ask", "who directed \udcff", *options)
        assert (done.code, "UTF-8" in done.out) == (0, True)


def test_threads_get_their_own_answers(trained, world):
    questions = [line.partition("\t")[0] for line in world.question_file.read_text().splitlines()[::40]]
    questions += [f"how many books did Author {i} write" for i in range(10)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(trained.ask, questions))
    assert together == [trained.ask(question) for question in questions]
    assert sum(result.status == "answered" for result in together) > 0.9 * len(questions)


@pytest.fixture
def round_trips(monkeypatch):
    queries, scan = [], Database.scan
    monkeypatch.setattr(Database, "scan", lambda *given: queries.append(given[1]) or scan(*given))
    return queries


def test_a_query_alone_shows_that_nothing_was_written_and_any_write_shows_at_once(
    films, database, round_trips
):
    def ask_until_quiet():
        for _ in range(3):
            round_trips.clear()
            result = films.query({"match": BY_ANN, "select": [{"property": "released"}]}, known_only=True)
        assert len(round_trips) == 1
        return sorted(result.rows)

    assert ask_until_quiet()[0] == [1990]
    database.execute("MATCH (m:Movie {released: 1990}) SET m.released = '1980'")
    assert films.query(
        {"match": BY_ANN, "select": [{"aggregate": "min", "of": {"property": "released"}}]}
    ).rows == [[1980]]
    ask_until_quiet()
    database.execute("CREATE (:Studio {name: 'Lumen'})")
    assert films.query({"match": {"label": "Studio"}}).rows == [["Lumen"]]


def test_a_graph_in_memory_answers_as_the_live_one_does_until_a_write(
    trained, world, round_trips, monkeypatch
):
    book, _, author = next(t for t in sorted(world.missing) if t.relation == "written_by")
    questions = [f"who wrote [{book}]", f"which presses published the books of [{author}]"]
    live = [trained.ask(question) for question in questions]
    monkeypatch.setattr(mirror, "READ_PER_QUESTION", 10**6)
    trained.ask(questions[0])
    round_trips.clear()
    assert [trained.ask(question) for question in questions] == live
    assert len(round_trips) == len(questions)
    trained.workspace.database.execute("MATCH (n:Entity {id: $author}) DETACH DELETE n", author=author)
    assert author in names(live[0]) and author not in names(trained.ask(questions[0]))


def test_the_model_s_snapshot_serves_only_the_database_that_it_was_read_from(trained):
    moment, model = trained.workspace.catalog.now(), trained.workspace.model()[1]
    assert model.source["bookmark"] not in (None, moment.bookmark)  # the world was loaded again
    assert mirror.Mirror(moment, model).snapshot(0) is None
    model.source["bookmark"] = moment.bookmark
    assert mirror.Mirror(moment, model).snapshot(0) is model.snapshot
    model.source["mapping"]["excluded"] = ["Secret"]
    assert mirror.Mirror(moment, model).snapshot(0) is None


def test_a_batch_that_is_planned_ahead_gives_what_each_question_does(trained, world, monkeypatch):
    monkeypatch.setattr(runner, "PLANNED_AHEAD", 2)
    questions = [line.split("\t")[0] for line in world.question_file.read_text().splitlines()[::23]]
    sent, read = [], runner._read
    monkeypatch.setattr(runner, "_read", lambda *given: sent.append(given[1:]) or read(*given))
    results = trained.ask_many(questions)
    planned = {text for text, given in sent if given == {"batch": [[]]}}
    assert len(planned) > 1
    assert planned == {text for text, given in sent if given.get("batch", [[]])[0]}
    for result, question in zip(results, questions, strict=True):
        alone = trained.ask(question)
        assert replace(result, answers=(), candidates=()) == replace(alone, answers=(), candidates=())
        for one, other in zip(result.answers, alone.answers, strict=True):
            assert one._replace(score=pytest.approx(one.score, abs=1e-4)) == other


def test_the_evidence_of_known_answers_tests_no_filter_or_label_again(films, monkeypatch):
    sent, read = [], runner._read
    monkeypatch.setattr(runner, "_read", lambda *given: sent.append(given[1]) or read(*given))
    late = {"left": {"property": "released"}, "op": ">", "right": 1995}
    result = films.query({"match": {**BY_ANN, "where": [*BY_ANN["where"], late]}})
    assert [[answer.name] for answer in result.answers] == result.rows
    assert [answer.evidence[0].head for answer in result.answers] == ["Person:Ann Ames"] * 2
    assert len(sent) == 1
