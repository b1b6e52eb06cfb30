"""`reasoner serve` under many clients, across a change of model and a restart of Neo4j."""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from benchmarks.commands import SCRIPTS
from benchmarks.inputs import own_questions
from benchmarks.scripts import MOVIES, run_script
from benchmarks.speed.timing import seconds
from kgstore.local.server import LocalServer
from reasoner import Reasoner
from reasoner.process import own_process

SWITCH_AT, RESTART_AT = 0.3, 0.6  # shares of the run
OUTAGE_SECONDS = 5  # besides the time that Neo4j takes to stop and to start
MEMORY_SAMPLES = 10
ROUNDS = 10  # of the questions, for one client
DIGITS = 5  # of a score

Request = tuple[str, str]  # a path and a body


class Reply(NamedTuple):
    request: Request
    sent: float
    received: float
    code: int
    content: Any


def post(connection: HTTPConnection, request: Request) -> tuple[int, Any]:
    connection.request("POST", request[0], request[1].encode(), {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, json.loads(response.read())


def essence(result: dict[str, Any]) -> Any:
    answers = sorted((a["id"], a["known"], round(a["score"], DIGITS)) for a in result["answers"])
    return result.get("status"), result.get("reading"), sorted(map(str, result.get("rows", ()))), answers


def library_replies(reasoner: Reasoner) -> dict[Request, Any]:
    """Questions, their queries and their slots, with what the library gives under the current model."""
    replies = {}
    for record in own_questions("movies"):
        result = reasoner.ask(record["question"])
        replies["/ask", json.dumps({"question": result.question})] = result.to_dict()
        if result.query:
            replies["/query", json.dumps({"query": result.query})] = reasoner.query(result.query).to_dict()
        if result.topic and len(result.path) == 1:
            answers = [answer.to_dict() for answer in reasoner.predict(result.topic, result.path[0])]
            replies["/predict", json.dumps({"head": result.topic, "relation": result.path[0]})] = {
                "answers": answers
            }
    return {request: essence(result) for request, result in replies.items()}


@contextmanager
def serving(variables: dict[str, str], log: Path) -> Iterator[tuple[psutil.Process, int]]:
    with log.open("w") as file:
        command = [SCRIPTS / "reasoner", "serve", "--port", "0"]
        process = subprocess.Popen(command, env=os.environ | variables, stderr=file)
    try:
        while not (address := re.search(r"Serving at http://[\d.]+:(\d+)", log.read_text())):
            if process.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.1)
        yield psutil.Process(process.pid), int(address[1])
    finally:
        process.terminate()
        process.wait()


def one_client(reasoner: Reasoner, port: int) -> None:
    """Each question goes both ways in turn, so that other load on the machine slows both alike."""
    connection, pairs = HTTPConnection("127.0.0.1", port), []
    questions = [record["question"] for record in own_questions("movies")]
    for turn, question in enumerate(questions * (ROUNDS + 1)):
        ways = [(reasoner.ask, question), (post, connection, ("/ask", json.dumps({"question": question})))]
        order = 1 if turn // len(questions) % 2 else -1
        pairs.append([1000 * seconds(*way) for way in ways[::order]][::order])
    direct, served = np.array(pairs[len(questions) :]).T  # the first round warms both up
    print(f"| one client, median | `ask` {np.median(direct):.2f} ms, HTTP {np.median(served):.2f} ms |")
    print(f"| one client, median of the differences | {np.median(served - direct):.2f} ms |", flush=True)


def client(port: int, requests: list[Request], seed: int, pause: float, end: float) -> list[Reply]:
    connection, rng, replies = HTTPConnection("127.0.0.1", port), random.Random(seed), []
    while time.monotonic() < end:
        time.sleep(rng.uniform(0, 2 * pause))
        request, sent = rng.choice(requests), time.monotonic()
        code, content = post(connection, request)
        replies.append(
            Reply(request, sent, time.monotonic(), code, essence(content) if code == 200 else None)
        )
    return replies


def report(
    replies: list[Reply], old: dict[Request, Any], new: dict[Request, Any], switch: list[float]
) -> None:
    """Only a request that overlaps the switch may have either model's answer."""
    answered, wrong = [reply for reply in replies if reply.code == 200], 0
    for request, sent, received, _, content in answered:
        allowed = [old[request]] * (sent < switch[1]) + [new[request]] * (received > switch[0])
        wrong += content not in allowed
    telling = sum(old[reply.request] != new[reply.request] for reply in answered)
    p50, p99, worst = 1000 * np.percentile([r.received - r.sent for r in answered], (50, 99, 100))
    print(f"| replies by status | {dict(Counter(reply.code for reply in replies))} |")
    print(f"| wrong answers | {wrong} ({telling:,} replies differ between the models) |")
    print(f"| latency | p50 {p50:.0f} ms, p99 {p99:.0f} ms, at most {worst:.0f} ms |")


def measure(reasoner: Reasoner, neo4j: LocalServer, variables: dict[str, str], options: Any) -> None:
    second = reasoner.train(seed=1)
    new = library_replies(reasoner)
    reasoner.train(seed=2)
    old = library_replies(reasoner)
    requests = sorted(old.keys() & new.keys())
    print("| measure | value |\n|---|---|")
    with serving(variables, neo4j.folder.with_name("serve.log")) as (process, port):
        one_client(reasoner, port)
        start, cpu, switch = time.monotonic(), sum(process.cpu_times()[:2]), []

        def at(share: float) -> None:
            time.sleep(max(0, start + share * options.seconds - time.monotonic()))

        def disturb() -> None:
            at(SWITCH_AT)
            switch.append(time.monotonic())
            reasoner.use_model(second)
            switch.append(time.monotonic())
            at(RESTART_AT)
            neo4j.stop()
            time.sleep(OUTAGE_SECONDS)
            neo4j.start()

        with ThreadPoolExecutor(options.clients + 1) as threads:
            disturbance, end, megabytes = threads.submit(disturb), start + options.seconds, []
            clients = [
                threads.submit(client, port, requests, i, options.pause, end) for i in range(options.clients)
            ]
            for sample in range(1, MEMORY_SAMPLES + 1):
                at(sample / MEMORY_SAMPLES)
                megabytes.append(process.memory_info().rss >> 20)
            disturbance.result()
            replies = [reply for each in clients for reply in each.result()]
        report(replies, old, new, switch)
        print(f"| the server's memory at each tenth of the run, MB | {', '.join(map(str, megabytes))} |")
        cpu = sum(process.cpu_times()[:2]) - cpu
        print(f"| its CPU time for a request | {1000 * cpu / len(replies):.1f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--pause", type=float, default=1.5, help="mean seconds between a client's requests")
    options = parser.parse_args()
    own_process()
    with tempfile.TemporaryDirectory() as folder:
        neo4j = LocalServer(Path(folder) / "neo4j")  # not the home's own, which the reasoner would restart
        try:
            info = neo4j.start()
            settings = {"home": f"{folder}/home", "neo4j_uri": info.uri, "neo4j_password": info.password}
            with Reasoner(**settings) as reasoner:
                run_script(reasoner.workspace.database, options.data / MOVIES)
                measure(reasoner, neo4j, {f"REASONER_{k.upper()}": v for k, v in settings.items()}, options)
        finally:
            neo4j.stop()


if __name__ == "__main__":
    main()
