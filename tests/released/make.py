"""Makes `home.tar.xz`: a home, with its graph, registry and model, as commit ee93093 left it.

Run it with that commit installed, in an environment of its own: `python tests/released/make.py`.
The archive also holds `expected.json`, which is what that commit said about the home. The data is made up.
"""

import json
import tarfile
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from reasoner import Reasoner

ARCHIVE = Path(__file__).with_name("home.tar.xz")
SYMMETRY = "TWINNED_WITH <- ~TWINNED_WITH"
CONFIG = f'[completion]\nrelations = ["*"]\nrules = ["{SYMMETRY}"]\n'
# Nodes that `load` did not write: their key is discovered, and their properties become relations.
TOWNS = """
    UNWIND range(0, 39) AS i CREATE (town:Town {name: 'Town ' + i, climate: ['dry', 'wet'][i % 2]})
    WITH collect(town) AS towns UNWIND range(0, 19) AS i WITH i, towns[i] AS a, towns[i + 20] AS b
    CREATE (a)-[:TWINNED_WITH]->(b) WITH * WHERE i >= 6 CREATE (b)-[:TWINNED_WITH]->(a)"""
BOOKS = [(f"Book {i}", f"Author {i % 100}", f"Press {i * 7 % 31}") for i in range(300)]
FACTS = [
    *((book, "written_by", author) for book, author, _ in BOOKS),
    *((book, "published_by", press) for book, _, press in BOOKS),
]
ASKED = (
    "who wrote Book 1",
    "who wrote Book 4",
    "which books did Author 8 write",
    "which press published Book 21",
    "which town is twinned with Town 7",
    "what is the climate of Town 3",
)


def questions():
    answers = {}
    for book, author, press in BOOKS:
        answers[f"who wrote [{book}]"] = [author]
        answers[f"which press published [{book}]"] = [press]
        answers.setdefault(f"which books did [{author}] write", []).append(book)
        answers.setdefault(f"which books did [{press}] publish", []).append(book)
    return [{"question": question, "answers": found} for question, found in answers.items()]


def coarsen(file):
    """Round the larger weight matrices to some twenty values, so that the archive is a quarter the size."""
    arrays = load_file(file)
    for name, array in arrays.items():
        if array.size > 10_000:
            step = np.float32(2 ** np.floor(np.log2(array.std() / 2)))
            arrays[name] = np.round(array / step) * step + 0
    save_file(arrays, file)


def fill(reasoner):
    database = reasoner.workspace.database
    names = sorted({name for head, _, tail in FACTS for name in (head, tail)})
    reasoner.load([fact for i, fact in enumerate(FACTS) if i % 7 != 4], entities=names)
    database.execute(TOWNS)
    coarsen(reasoner.workspace.settings.models / reasoner.train(questions()) / "parser.safetensors")
    reasoner.complete(relations=["TWINNED_WITH", "written_by"])
    accepted, rejected, asserted, *_ = reasoner.inferred(relation="TWINNED_WITH")
    reasoner.judge(accepted=[accepted], rejected=[rejected])
    before = sorted(edge.triple for edge in reasoner.inferred())
    # The second run retracts this edge, and undoing that run brings it back.
    twin = "MATCH (a:Town {name: $a}), (b:Town {name: $b}) CREATE (a)-[:TWINNED_WITH]->(b)"
    database.execute(twin, a=asserted.head.partition(":")[2], b=asserted.tail.partition(":")[2])
    last = reasoner.complete()
    assert last.written and last.retracted
    reasoner.audit(run=last.id)
    reasoner.teach("who penned Book 1", ["Author 1"])
    return {
        "answers": {text: sorted(answer.id for answer in reasoner.ask(text).answers) for text in ASKED},
        "inferred": sorted((*edge.triple, edge.score) for edge in reasoner.inferred()),
        "inferred_before_last_run": before,
        "accepted": accepted.triple,
        "rejected": rejected.triple,
        "asserted_since": asserted.triple,
        "runs": [(run.id, run.written, run.retracted) for run in reasoner.runs()],
        "last_run": last.id,
        "models": [model.id for model in reasoner.models()],
        "questions": questions(),
        "status": {key: reasoner.status()[key] for key in ("nodes", "edges", "inferred", "questions")},
        "job": reasoner.queue_complete(dry_run=True),
        "schedule": reasoner.add_schedule("0 0 1 1 *", retrain=True).id,
    }


def anonymous(member):
    if member.name.endswith(("/logs", ".log", ".lock", "/tmp")):
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "reasoner.toml").write_text(CONFIG)
        with Reasoner(home) as reasoner:
            try:
                (home / "expected.json").write_text(json.dumps(fill(reasoner)))
            finally:
                reasoner.workspace.server.stop()
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            archive.add(home, ".", filter=anonymous)


if __name__ == "__main__":
    main()
