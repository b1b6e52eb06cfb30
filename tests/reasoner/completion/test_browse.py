"""The link, the style sheet and the queries for Neo4j Browser."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, build_opener

from planted import films, plant

from kgstore.graph import Triple


def heads(reasoner, query):
    return sorted(path.start_node["id"] for (path,) in reasoner.workspace.database.read(query))


def test_the_link_opens_browser_on_the_latest_run_that_wrote(reasoner, server):
    films(reasoner)
    for cap in (1, 2, 3):
        reasoner.complete(max_edges=cap)
    link = reasoner.browse()
    assert b"Neo4j Browser" in build_opener(ProxyHandler({})).open(link.url).read()
    assert heads(reasoner, *parse_qs(urlsplit(link.url).query)["arg"]) == ["Film 1", "Film 2"]
    assert server.password not in repr(link)
    assert server.password in Path(link.password_in).read_text()
    assert "relationship.INFERRED" in Path(link.style_sheet).read_text()


def test_an_entitys_name_stays_text_in_the_link(reasoner):
    name = "O'Brien \\ & #1"
    reasoner.load([(name, "likes", "Tea"), ("Ann", "likes", "Jam"), ("Ann", "likes", "Tea")])
    plant(reasoner, {Triple(name, "likes", "Jam"): 0.999})
    reasoner.complete()
    assert heads(reasoner, *parse_qs(urlsplit(reasoner.browse(entity=name).url).query)["arg"]) == [name]


def test_the_documented_queries_find_a_runs_edges_and_an_entitys(reasoner):
    films(reasoner)
    run = reasoner.complete()
    page = (Path(__file__).parents[3] / "docs/write-back.md").read_text()
    by_run, by_entity = re.findall(r"```cypher\n(.*?)```", page, re.DOTALL)
    assert heads(reasoner, by_run.replace("RUN", run.id)) == ["Film 0", "Film 1", "Film 2"]
    assert heads(reasoner, by_entity.replace("ENTITY", "Horror")) == ["Film 2"]
