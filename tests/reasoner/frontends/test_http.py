import json
import logging
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import httpx
import jsonschema
import pytest
from services import SCRIPTS, until
from serving import CAST, CONFIG, DECLINED, HIDDEN, QUESTION, TOKEN, movies, names, served

from kgstore.errors import InputError, UnavailableError
from reasoner import Reasoner
from reasoner.frontends.guard import MAX_BODY, check_access
from reasoner.frontends.http import listen
from reasoner.frontends.service import WAITING_PER_THREAD

ASK = {"question": QUESTION}
PEOPLE = {"match": {"label": "Person"}}
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def graph(tmp_path_factory, local_server):
    with movies(tmp_path_factory.mktemp("movies"), local_server) as reasoner:
        yield reasoner


@pytest.fixture(scope="module")
def client(graph):
    with served(graph) as client:
        yield client


def refused(response, code, kind):
    assert (response.status_code, response.json()["error"]) == (code, kind), response.text
    return response.json()["message"]


def conforms(client, path, response):
    document = client.get("/openapi.json").json()
    schema = document["paths"][path]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
    jsonschema.validate(response.json(), {**schema, "components": document["components"]})


def test_ask_gives_the_librarys_result(graph, client):
    for question in (QUESTION, DECLINED):
        response = client.post("/ask", json={"question": question})
        assert response.json() == json.loads(json.dumps(graph.ask(question).to_dict()))
        conforms(client, "/ask", response)
    assert names(client.post("/ask", json=ASK).json()) == CAST


def test_a_results_query_runs_wrapped_bare_or_as_text(client):
    query = client.post("/ask", json=ASK).json()["query"]
    for body in ({"query": query}, query, {"query": json.dumps(query)}):
        assert names(client.post("/query", json=body).json()) == CAST


def test_openapi_describes_the_query_and_has_no_dangling_reference(client):
    response = client.get("/openapi.json")
    components = response.json()["components"]
    references = set(re.findall(r'"\$ref":\s*"([^"]+)"', response.text))
    assert references <= {f"#/components/schemas/{name}" for name in components["schemas"]}
    schema = {"$ref": "#/components/schemas/QueryArguments", "components": components}
    jsonschema.validate({"query": PEOPLE}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"query": {"select": []}}, schema)
    (example,) = components["schemas"]["QueryArguments"]["examples"]
    assert client.post("/query", json=example).json()["rows"] == [[3007]]
    assert "/openapi.json" in client.get("/docs").text


def test_schema_lists_what_a_query_can_name(client):
    schema = client.get("/schema").json()
    assert list(schema["labels"]) == ["Movie", "Person", "Ticket"]
    assert schema["labels"]["Movie"]["fields"]["year"]["type"] == "number"
    assert [(e["head"], e["tail"]) for e in schema["relations"]["ACTED_IN"]["ends"]] == [("Person", "Movie")]
    assert list(client.get("/schema", params={"about": "genres"}).json()["labels"]) == ["Movie"]


def test_excluded_and_secret_data_is_not_served(client):
    anything = {"match": {"label": "Person", "where": [{"follow": None, "var": "e", "direction": "both"}]}}
    replies = [
        client.get("/schema"),
        client.post("/ask", json=ASK),
        client.post("/query", json=anything | {"select": [{"function": "relation", "of": {"var": "e"}}]}),
    ]
    for reply in replies:
        shown = json.dumps({**reply.raise_for_status().json(), "cypher": None})
        assert [word for word in HIDDEN if word in shown] == []
    for query in (
        {"match": {"label": "Informant"}},
        {"match": {"entities": ["Deep Throat"]}},
        {"match": {"label": "Person", "where": [{"follow": "TIPPED"}]}},
        PEOPLE | {"select": [{"property": "salary"}]},
        PEOPLE | {"select": [{"property": "password"}]},
    ):
        refused(client.post("/query", json=query), 400, "invalid")


def test_a_new_exclusion_holds_with_no_restart(graph, client):
    path, query = graph.workspace.settings.home / "reasoner.toml", {"match": {"label": "Ticket"}, "limit": 1}
    assert client.post("/query", json=query).json()["status"] == "answered"
    try:
        path.write_text(CONFIG.replace('"Informant"', '"Informant", "Ticket"'))
        refused(client.post("/query", json=query), 400, "invalid")
        path.write_text("[graph")
        assert "reasoner.toml" in refused(client.post("/query", json=query), 503, "unavailable")
    finally:
        path.write_text(CONFIG)


@pytest.mark.parametrize(
    ("path", "body", "advice"),
    [
        ("/ask", '{"text": "who?"}', "takes: question, topic, known_only"),
        ("/ask", json.dumps({"question": "a" * 1001}), "at most 1000"),
        ("/ask", '{"question": "\\ud800"}', "'question'"),
        ("/ask", '{"question": ', "JSON object"),
        ("/ask", "[]", "JSON object"),
        ("/ask", "", "JSON object"),
        ("/query", "[" * 100_000, "JSON object"),
        ("/query", '{"query": {"match": {"label": "Movies"}}}', "Did you mean 'Movie'"),
        ("/query", '{"query": "MATCH (n) DETACH DELETE n"}', "JSON"),
        ("/query", '{"match": {"label": "Movie", "label": "Person"}}', "twice"),
        ("/predict", '{"head": "Big", "relation": "~ACTED_IN", "limit": 0}', "'limit'"),
        ("/predict", '{"head": "Big", "relation": "~ACTED_IN"}', "reasoner train"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_request_is_told_what_to_change(client, path, body, advice):
    response = client.post(path, content=body, headers={"Content-Type": "application/json"})
    assert advice in refused(response, 400, "invalid")


def test_a_wrong_route_or_content_type_is_told_the_right_one(client):
    assert "POST /ask" in refused(client.get("/"), 404, "invalid")
    assert "POST /ask" in refused(client.get("/ask"), 405, "invalid")
    assert "application/json" in refused(client.post("/ask", content=json.dumps(ASK)), 400, "invalid")


@pytest.mark.parametrize("path", ["/ask", "/mcp"])
def test_other_hosts_and_origins_are_refused(client, path):
    for host in ("other.example", "localhost.other.example", "127.0.0.1.example:80", "localhost:1@a.example"):
        refused(client.post(path, json=ASK, headers={"Host": host}), 421, "host")
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        refused(client.post(path, json=ASK, headers={"Origin": origin}), 403, "origin")


def test_its_own_names_and_pages_are_let_in(client):
    for host in ("localhost", "LocalHost:9", "[::1]:8000"):
        assert client.post("/ask", json=ASK, headers={"Host": host, "Origin": f"http://{host}"}).is_success


def test_a_token_guards_all_but_health_and_docs(graph):
    with served(graph, TOKEN) as client:
        for method, path in [("POST", "/ask"), ("POST", "/mcp"), ("GET", "/schema"), ("GET", "/metrics")]:
            for given in (b"", b"Bearer", b"Bearer wrong", b"Bearer \xe9", b"Basic " + TOKEN.encode()):
                refused(client.request(method, path, headers={"Authorization": given}), 401, "token")
        assert client.get("/health").json() == {"status": "ok", "model": None}
        assert client.get("/openapi.json").json()["paths"]["/ask"]["post"]["security"]
        assert names(client.post("/ask", json=ASK, headers=BEARER | {"Host": "kg.example"}).json()) == CAST
        refused(client.post("/ask", json=ASK, headers=BEARER | {"Origin": "http://a.example"}), 403, "origin")


def test_any_address_but_loopback_needs_a_good_token():
    for host in ("127.0.0.1", "::1", "localhost"):
        check_access(host, None)
    for host in ("0.0.0.0", "::", "", "kg.example"):
        check_access(host, TOKEN)
        with pytest.raises(InputError, match="REASONER_SERVE_TOKEN"):
            check_access(host, None)
    for token in ("short", TOKEN + "\n"):
        with pytest.raises(InputError, match="16 or more"):
            check_access("127.0.0.1", token)


def test_a_port_in_use_is_explained():
    with listen("127.0.0.1", 0) as first, pytest.raises(InputError, match="another --host or --port"):
        listen(*first.getsockname())


def test_a_large_body_is_refused_with_or_without_its_length(client):
    for body in (b" " * (MAX_BODY + 1), iter([b" " * MAX_BODY, b" "])):
        refused(client.post("/ask", content=body), 413, "size")


def test_a_slow_query_is_stopped_in_neo4j_too_and_a_slow_body_is_refused(graph):
    # No two tickets pass, but it takes every three of them to learn that.
    def tickets(var, *where):
        return {
            "match": {"label": "Ticket", "var": var, "where": list(where)},
            "select": [{"property": "seat"}],
        }

    def plus(left, right):
        return {"compute": "+", "left": left, "right": right}

    def among(query):
        return {"left": -1, "op": "=", "right": query}

    a, b, c = ({"property": "seat", "of": var} for var in "abc")
    slow = tickets(
        "a",
        among(tickets("b", among(tickets("c", {"left": plus(a, b), "op": "<", "right": plus(c, -9999)})))),
    )
    graph.warm_up()
    with served(graph, seconds=0.5, concurrency=1) as client:
        assert "Narrow the query" in refused(client.post("/query", json=slow), 504, "timeout")
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as stalled:
            stalled.sendall(b"POST /ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
            assert stalled.recv(12) == b"HTTP/1.1 408"
        until(lambda: client.post("/query", json=PEOPLE).is_success, seconds=40)  # Neo4j alone allows 60


def test_a_full_queue_refuses_at_once_and_recovers(graph, monkeypatch):
    release, ask, places = Event(), graph.ask, 1 + WAITING_PER_THREAD
    monkeypatch.setattr(graph, "ask", lambda *given, **options: release.wait() and ask(*given, **options))
    with served(graph, concurrency=1) as client, ThreadPoolExecutor(places + 1) as clients:
        calls = as_completed([clients.submit(client.post, "/ask", json=ASK) for _ in range(places + 1)])
        try:
            first = next(calls).result()
            refused(first, 503, "busy")
            assert first.headers["Retry-After"]
            assert client.get("/health").is_success
        finally:
            release.set()
        assert [names(call.result().json()) for call in calls] == [CAST] * places
        metrics = client.get("/metrics").text
    assert f'reasoner_calls_total{{outcome="answered",tool="ask"}} {places}.0' in metrics
    assert 'reasoner_calls_total{outcome="busy",tool="ask"} 1.0' in metrics
    assert "reasoner_open_calls 0.0" in metrics


@pytest.mark.parametrize(("error", "code"), [(RuntimeError, 500), (UnavailableError, 503)])
def test_no_secret_is_in_an_error_or_its_log(tmp_path, server, monkeypatch, caplog, error, code):
    secrets = (server.password, "the-registrys-password", TOKEN)

    def fail(*_, **__):
        raise error("{} at postgresql://me:{}@db, {}".format(*secrets))

    with Reasoner(
        tmp_path, neo4j_uri=server.uri, neo4j_password=server.password, serve_token=TOKEN
    ) as reasoner:
        monkeypatch.setattr(reasoner, "ask", fail)
        with caplog.at_level(logging.WARNING), served(reasoner) as client:
            response = client.post("/ask", json=ASK)
    assert response.status_code == code
    assert "@db" in caplog.text
    assert [secret for secret in secrets if secret in response.text + caplog.text] == []


def test_health_fails_while_neo4j_refuses(tmp_path, server):
    with (
        Reasoner(tmp_path, neo4j_uri=server.uri, neo4j_password="not-it") as reasoner,
        served(reasoner) as client,
    ):
        assert "127.0.0.1" not in refused(client.get("/health"), 503, "unavailable")


def test_the_command_serves_until_it_is_interrupted(graph, monkeypatch):
    monkeypatch.setenv("REASONER_HOME", str(graph.workspace.settings.home))
    monkeypatch.setenv("REASONER_SERVE_TOKEN", TOKEN)
    command = [SCRIPTS / "reasoner", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(
                match[0] for line in process.stderr if (match := re.search(r"http://127[\d.:]+", line))
            )
            with httpx.Client(base_url=url, timeout=None, trust_env=False) as client:
                refused(client.post("/ask", json=ASK), 401, "token")
                assert names(client.post("/ask", json=ASK, headers=BEARER).json()) == CAST
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == ""


def test_other_commands_import_no_server():
    program = "import sys, reasoner.frontends.cli, reasoner.frontends.tools; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"fastapi", "mcp", "prometheus_client", "starlette", "uvicorn", "torch"} & set(loaded)


# This comes last, since `trained` replaces the graph.
def test_a_new_model_is_picked_up_with_no_restart(trained, world):
    head, relation, _ = min(world.missing)
    slot, models = {"head": head, "relation": relation, "limit": 3}, trained.workspace.registry.models
    id_ = models.current()
    with trained.workspace.registry.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE registry SET model = NULL")
    with served(trained) as client:
        assert client.get("/health").json()["model"] is None
        assert "reasoner train" in refused(client.post("/predict", json=slot), 400, "invalid")
        trained.use_model(id_)
        assert client.get("/health").json()["model"] == id_
        response = client.post("/predict", json=slot)
        conforms(client, "/predict", response)
    expected = trained.predict(head, relation, limit=3)
    assert expected
    assert [(a["id"], a["score"]) for a in response.json()["answers"]] == [(a.id, a.score) for a in expected]
