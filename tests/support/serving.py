"""A small graph with things to hide, and clients of its servers."""

import asyncio
import json
from contextlib import closing, contextmanager
from threading import Thread

import httpx
from databases import empty
from mcp import Client
from services import until

from reasoner import Reasoner
from reasoner.frontends.http import http_server, listen
from reasoner.frontends.service import Service

TOKEN = "a-token-of-the-tests"
HIDDEN = ("Informant", "Deep Throat", "TIPPED", "salary", "123456", "password", "hunter2")
CONFIG = """
[graph]
exclude_labels = ["Informant"]
exclude_types = ["TIPPED"]
exclude_properties = ["salary"]
"""
GRAPH = """
CREATE (big:Movie {title: 'Big', year: 1988, genre: 'comedy'}),
       (splash:Movie {title: 'Splash', year: 1984, genre: 'comedy'}),
       (away:Movie {title: 'Cast Away', year: 2000, genre: 'drama'}),
       (:Movie {title: 'Amélie', year: 2001, genre: 'romance'}),
       (tom:Person {name: 'Tom Hanks', salary: 123456, password: 'hunter2'}),
       (liz:Person {name: 'Elizabeth Perkins'}), (helen:Person {name: 'Helen Hunt'}),
       (tom)-[:ACTED_IN {fee: 3}]->(big), (liz)-[:ACTED_IN {fee: 1}]->(big), (tom)-[:ACTED_IN]->(splash),
       (tom)-[:ACTED_IN]->(away), (helen)-[:ACTED_IN]->(away), (tom)-[:TIPPED]->(liz),
       (:Informant {name: 'Deep Throat'})-[:ACTED_IN]->(big)
WITH 1 AS one UNWIND range(1, 3000) AS i CREATE (:Ticket {name: 'Ticket number ' + i, seat: i})
"""
QUESTION = "who acted in Big?"
DECLINED = "which zorbly people acted in Big?"
CAST = ["Elizabeth Perkins", "Tom Hanks"]


@contextmanager
def movies(folder, local_server):
    """A `Reasoner` on the graph, whose home has the shared server."""
    (folder / "neo4j").symlink_to(local_server.folder)
    (folder / "reasoner.toml").write_text(CONFIG)
    with Reasoner(folder) as reasoner:
        empty(reasoner.workspace.database)
        reasoner.workspace.database.execute(GRAPH)
        yield reasoner


@contextmanager
def served(reasoner, token=None, seconds=120, concurrency=4):
    """A client of a real server on loopback, which runs in a thread."""
    service = Service(reasoner, seconds=seconds, concurrency=concurrency)
    with closing(service), listen("127.0.0.1", 0) as listener:
        server, url = http_server(service, token), f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            until(lambda: server.started)
            with httpx.Client(base_url=url, timeout=None, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def call_tools(server, *calls, **options):
    """The results of (name, arguments) calls through the SDK's client."""

    async def session():
        async with Client(server, **options) as client:
            return [await client.call_tool(*call) for call in calls]

    return asyncio.run(session())


def text(result):
    return result.content[0].text


def record(result):
    assert not result.is_error, text(result)
    assert json.loads(text(result)) == result.structured_content
    return result.structured_content


def names(result):
    return sorted(answer["name"] for answer in result["answers"])
