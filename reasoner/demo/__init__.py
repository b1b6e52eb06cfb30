"""The demo's graph and questions.

`countries.tsv` is model-written. It lists main official or working languages, and each land border once,
without overseas territories. A contested or moving capital is left blank.
"""

import csv
import random
from collections import defaultdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from kgstore.errors import InputError
from kgstore.graph import Step, Triple
from reasoner.api import Reasoner
from reasoner.served import own_server
from reasoner.settings import Settings
from reasoner.workspace import Workspace

LEFT_OUT = 0.25
WORDINGS = {
    "capital": ("what is the capital of {}", "which city is the capital of {}"),
    "~capital": ("{} is the capital of which country", "which country has {} as its capital"),
    "continent": ("which continent is {} in", "on what continent does {} lie"),
    "~continent": ("which countries are in {}", "name the countries of {}"),
    "currency": ("what currency does {} use", "what money do they pay with in {}"),
    "~currency": ("which countries use the {}", "where do people pay with the {}"),
    "language": ("what languages are spoken in {}", "what is the official language of {}"),
    "~language": ("which countries speak {}", "where is {} spoken"),
    "borders": ("which countries border {}", "what are the neighbours of {}"),
    "borders capital": ("what are the capitals of the neighbours of {}", "capitals of countries next to {}"),
    "borders currency": ("what currencies do the neighbours of {} use", "currencies of countries next to {}"),
    "borders language": ("what do the neighbours of {} speak", "languages of the countries that border {}"),
    "~capital currency": ("what currency is used in the country whose capital is {}",),
    "~capital language": ("what is spoken in the country whose capital is {}",),
}
SHOWN = (
    "What is the capital of Peru?",
    "What currencies do the neighbours of Switzerland use?",
    "which countries border urugay",
    "How many countries border Germany?",
    "Which three currencies are used by the most countries?",
    "Which countries that border Germany do not use the euro?",
    "Which landlocked countries border Peru?",
)


def open_home(home: Path | None) -> Reasoner:
    """A home with its own server, registry and models, whatever the variables name."""
    home = (home or Settings().home / "demo").expanduser().resolve()
    return Reasoner(home, neo4j_uri="", registry_url="", config="", models=home / "models")


def check_home(reasoner: Reasoner) -> None:
    """The demo replaces a home's questions and model, so it keeps out of one that is in use."""
    workspace = reasoner.workspace
    if reason := _in_use(workspace):
        raise InputError(f"{workspace.settings.home} {reason}. Give the demo a new folder.")


def _in_use(workspace: Workspace) -> str | None:
    if server := own_server(workspace):
        return f"serves {server}"
    stored, ours = workspace.registry.questions, {record["question"] for record in questions()}
    if stored.count(dev=True) or any(question.text not in ours for _, question in stored.all()):
        return "holds questions of its own"
    graph = workspace.graph(workspace.discover())
    nodes, demo_nodes = graph.counts()[0], len(graph.entities(entities()))
    if nodes > demo_nodes:
        return "holds another graph"
    if nodes < len(entities()) and any(workspace.settings.models.glob("[!.]*")):
        return "holds the model of another graph"
    return None


def facts() -> list[Triple]:
    table = csv.DictReader(
        files(__name__).joinpath("countries.tsv").read_text("utf-8").splitlines(), delimiter="\t"
    )
    triples = {
        Triple(row["country"], relation, tail)
        for row in table
        for relation, cell in row.items()
        for tail in cell.split("|")
        if tail and relation != "country"
    }
    return sorted(triples | {Triple(t.tail, t.relation, t.head) for t in triples if t.relation == "borders"})


def entities() -> list[str]:
    return sorted({entity for fact in facts() for entity in (fact.head, fact.tail)})


def split() -> tuple[list[Triple], set[Triple]]:
    """The facts to load, and those left out."""
    everything = facts()
    missing = set(random.Random(0).sample(everything, int(LEFT_OUT * len(everything))))
    return [fact for fact in everything if fact not in missing], missing


def questions() -> list[dict[str, Any]]:
    """A question for each path and topic, answered from all the facts, as someone who knew them would."""
    edges = defaultdict(set)
    for head, relation, tail in facts():
        edges[head, Step(relation)].add(tail)
        edges[tail, Step(relation, reverse=True)].add(head)
    records, topics = [], entities()
    for path, wordings in WORDINGS.items():
        for i, topic in enumerate(topics):
            reached = {topic}
            for step in map(Step.parse, path.split()):
                reached = {target for source in reached for target in edges[source, step]}
            if reached:
                text = wordings[i % len(wordings)].format(f"[{topic}]")
                records.append({"question": text, "answers": sorted(reached)})
    return records
