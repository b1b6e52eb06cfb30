"""A made-up world of books, with a quarter of its facts left out and questions that reveal them."""

import random
from dataclasses import dataclass
from pathlib import Path

from kgstore.graph import Step, Triple

WORDINGS = {
    "written_by": "who wrote [{}]",
    "~written_by": "which books did [{}] write",
    "published_by": "which press published [{}]",
    "~published_by": "which books did [{}] publish",
    "born_in": "where was [{}] born",
    "~born_in": "who was born in [{}]",
    "written_by born_in": "where was the author of [{}] born",
    "~written_by published_by": "which presses published the books of [{}]",
}


@dataclass(frozen=True)
class World:
    facts: frozenset[Triple]  # everything that is true
    asserted: frozenset[Triple]  # what the graph file holds
    graph_file: Path
    entity_file: Path
    question_file: Path

    @property
    def missing(self):
        return self.facts - self.asserted

    def load(self, reasoner):
        return reasoner.load(self.graph_file, entities=self.entity_file)


def follow(triples, topic, path):
    """What a path such as "~written_by published_by" reaches."""
    reached = {topic}
    for step in map(Step.parse, path.split()):
        pairs = ((t, h) if step.reverse else (h, t) for h, r, t in triples if r == step.relation)
        reached = {target for source, target in pairs if source in reached}
    return reached


def make_world(folder):
    rng = random.Random(0)
    books, authors, presses, towns = (
        [f"{kind} {i}" for i in range(count)]
        for kind, count in (("Book", 400), ("Author", 130), ("Press", 50), ("Town", 30))
    )
    facts = [Triple(book, "written_by", authors[i % len(authors)]) for i, book in enumerate(books)]
    facts += [Triple(book, "published_by", rng.choice(presses)) for book in books]
    facts += [Triple(author, "born_in", rng.choice(towns)) for author in authors]
    asserted = sorted(rng.sample(facts, len(facts) * 3 // 4))
    entities = sorted({entity for head, _, tail in facts for entity in (head, tail)})
    questions = [
        f"{wording.format(topic)}\t{'|'.join(sorted(answers))}"
        for path, wording in WORDINGS.items()
        for topic in entities
        if (answers := follow(facts, topic, path))
    ]
    files = {"graph.tsv": map("\t".join, asserted), "entities.txt": entities, "questions.txt": questions}
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return World(frozenset(facts), frozenset(asserted), *(folder / name for name in files))
