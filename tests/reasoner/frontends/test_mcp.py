import asyncio
import json
import subprocess

import httpx2
import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from services import SCRIPTS
from serving import CAST, DECLINED, HIDDEN, QUESTION, TOKEN, call_tools, movies, names, record, served, text

from reasoner.frontends.capping import MAX_CHARACTERS
from reasoner.frontends.tools import QUERY_GUIDE, call_tool

ASK = ("ask", {"question": QUESTION})
EXAMPLES = [json.loads(line) for line in QUERY_GUIDE.splitlines() if line.startswith('{"match"')]


@pytest.fixture(scope="module")
def graph(tmp_path_factory, local_server):
    with movies(tmp_path_factory.mktemp("movies"), local_server) as reasoner:
        yield reasoner


@pytest.fixture(scope="module")
def url(graph):
    with served(graph) as client:
        yield str(client.base_url.join("/mcp"))


def test_the_command_serves_four_read_only_tools(graph):
    home = {"REASONER_HOME": str(graph.workspace.settings.home)}

    async def session():
        async with Client(
            StdioServerParameters(command=str(SCRIPTS / "reasoner"), args=["mcp"], env=home)
        ) as client:
            return (await client.list_tools()).tools, await client.call_tool(*ASK)

    listed, result = asyncio.run(session())
    tools = {tool.name: tool for tool in listed}
    assert list(tools) == ["ask", "query", "schema", "predict"]
    assert all(tool.annotations.read_only_hint and len(tool.description) <= 1024 for tool in listed)
    for query in (record(result)["query"], *EXAMPLES):
        jsonschema.validate({"query": query}, tools["query"].input_schema)
    assert names(record(result)) == CAST


def test_only_protocol_is_on_standard_output_and_a_bad_setting_reaches_the_client(tmp_path, server):
    settings = {"HOME": str(tmp_path), "NEO4J_URI": server.uri, "NEO4J_PASSWORD": "a-wrong-password"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "schema"}},
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    variables = {f"REASONER_{name}": value for name, value in settings.items()}
    with subprocess.Popen([SCRIPTS / "reasoner", "mcp"], env=variables, text=True, **pipes) as process:
        print(
            *(json.dumps({"jsonrpc": "2.0", **m}) for m in messages), sep="\n", file=process.stdin, flush=True
        )
        _, reply = (json.loads(process.stdout.readline())["result"] for _ in range(2))
        rest, notes = process.communicate()
    assert (process.returncode, rest) == (0, "")
    assert reply["isError"]
    assert "REASONER_NEO4J_PASSWORD" in reply["content"][0]["text"]
    assert "a-wrong-password" not in f"{reply}{notes}"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_tools_work_over_http_with_a_token(graph, mode):
    with served(graph, TOKEN) as client:
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {TOKEN}"}, timeout=None, trust_env=False)
        transport = streamable_http_client(str(client.base_url.join("/mcp")), http_client=http)
        (result,) = call_tools(transport, ASK, mode=mode)
    assert names(record(result)) == CAST


def test_the_guides_examples_mean_what_they_say(url):
    tables = [record(r)["rows"] for r in call_tools(url, *(("query", {"query": q}) for q in EXAMPLES))]
    assert [tables[0], *map(sorted, tables[1:])] == [
        [["Amélie", 2001], ["Cast Away", 2000]],
        [["Elizabeth Perkins", 1], ["Tom Hanks", 3]],
        [["Tom Hanks", 3]],
        [["comedy", 1986]],
        [[1]],
        [["Amélie"], ["Splash"]],
        [["Amélie"], ["Cast Away"]],
    ]


def test_schema_shows_types_values_and_the_guide_and_nothing_hidden(url):
    whole, part = map(text, call_tools(url, ("schema", {}), ("schema", {"about": ["Movie"]})))
    for shown in (whole, part):
        assert "year: number, 1984 to 2001" in shown
        assert '"comedy"' in shown
        assert "(Person)-[ACTED_IN]->(Movie): 5 edges, many to many" in shown
        assert [word for word in HIDDEN if word in shown] == []
    assert QUERY_GUIDE in whole
    assert "Ticket" not in part


def test_a_declined_question_says_what_to_try(url):
    result = record(*call_tools(url, ("ask", {"question": DECLINED})))
    assert (result["answers"], "zorbly" in result["message"]) == ([], True)
    assert "`query`" in result["next"]


def test_mistakes_are_results_that_say_what_to_try(url):
    advice = {
        "There are: ask, predict, query, schema": ("cypher", {}),
        "takes: question": ("ask", {"text": QUESTION}),
        "Did you mean 'Movie'": ("query", {"query": {"match": {"label": "movies"}}}),
        "Did you mean 'Tom Hanks'": ("query", {"query": {"match": {"entities": ["Tom Hankz"]}}}),
        "There are: ACTED_IN, Movie, Person, Ticket.": ("schema", {"about": ["Informant"]}),
        "reasoner train": ("predict", {"head": "Big", "relation": "~ACTED_IN"}),
    }
    for expected, result in zip(advice, call_tools(url, *advice.values()), strict=True):
        assert result.is_error
        assert expected in text(result)


def test_a_large_result_is_capped_and_says_so(url):
    (result,) = call_tools(url, ("query", {"match": {"label": "Ticket"}}))
    assert len(text(result)) <= MAX_CHARACTERS
    assert record(result)["truncated"]
    assert f"first {len(record(result)['rows'])} of 3,000 rows" in record(result)["note"]


def test_a_program_can_call_the_same_tools_with_no_server(graph, url):
    assert call_tool(graph, *ASK) == text(*call_tools(url, ASK))
    assert call_tool(graph, "query", {"query": {"match": {"label": "Film"}}}).startswith("Error: ")
