"""The benchmark data, and the seeded variations of it that rows train and test on."""

import json
import random
import re
import string
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from kgstore.files.graphs import read_graph
from kgstore.files.questions import Question, read_questions
from kgstore.files.streams import filled_lines
from kgstore.graph import Triple

HOPS = (1, 2, 3)
TOPIC = re.compile(r"\[(.*)\]")
RELATIONS = {
    "actor": "starred_actors",
    "director": "directed_by",
    "writer": "written_by",
    "genre": "has_genre",
    "year": "release_year",
    "language": "in_language",
    "tag": "has_tags",
    "tags": "has_tags",
    "imdbrating": "has_imdb_rating",
    "imdbvotes": "has_imdb_votes",
}
_CLAUSES = {
    "starred_actors": ("with {}", "starring {}", "that {} acted in"),
    "directed_by": ("directed by {}", "that {} directed"),
    "written_by": ("written by {}", "that {} wrote"),
    "has_genre": ("in the genre {}", "of type {}"),
    "in_language": ("in {}", "whose language is {}"),
}


@dataclass
class Data:
    folder: Path
    split: str  # "test" to report, "dev" to tune
    every: int = 1  # over 1 to ask only a sample of MetaQA's questions

    def metaqa(self, name: str) -> Path:
        return self.folder / "metaqa" / f"{name}.txt.gz"

    @cached_property
    def truth(self) -> set[Triple]:
        return read_graph(self.metaqa("kb")).triples

    def training(self, hops: Sequence[int] = HOPS, size: int | None = None) -> list[Question]:
        questions = [q for hop in hops for q in read_questions(self.metaqa(f"{hop}-hop/qa_train"))]
        return questions if size is None else random.Random(0).sample(questions, size)

    def tests(self, hop: int) -> list[Question]:
        questions = read_questions(self.metaqa(f"{hop}-hop/qa_{self.split}"))
        return questions[:: self.every * (1 if self.split == "test" else 4)]

    def kinds(self, hop: int, split: str) -> list[str]:
        """Each question's gold type, such as `movie_to_actor`."""
        return [kind for _, kind in filled_lines(self.metaqa(f"{hop}-hop/qa_{split}_qtype"))]

    def paraphrased(self, hop: int) -> list[Question]:
        """The official paraphrases, or for tuning the dev questions in model-written ones."""
        if self.split == "test":
            return read_questions(self.metaqa(f"{hop}-hop/qa_test_paraphrased"))
        by_kind = defaultdict(list)
        for question, kind in zip(
            read_questions(self.metaqa(f"{hop}-hop/qa_dev")), self.kinds(hop, "dev"), strict=True
        ):
            by_kind[kind].append(question)
        return [
            replace(q, text=record["wording"].format(f"[{TOPIC.findall(q.text)[0]}]"))
            for record in own_questions("paraphrased")
            for q in by_kind[record["type"]][:10]
        ]

    def misdirected(self, questions: Sequence[Question], share: float) -> list[Question]:
        """That share of the wordings come with a wrong `path`: the last relation is swapped for another."""
        paths, rng = {}, random.Random(0)
        for hop in HOPS:
            for question, kind in zip(self.training([hop]), self.kinds(hop, "train"), strict=True):
                paths[TOPIC.sub("", question.text)] = kind
        wrong = {}
        for wording in rng.sample(sorted(paths), round(share * len(paths))):
            path = gold_path(paths[wording])
            others = sorted({"starred_actors", "directed_by", "written_by"} - {path[-1].lstrip("~")})
            wrong[wording] = (*path[:-1], "~" * path[-1].startswith("~") + rng.choice(others))
        return [replace(q, path=wrong.get(TOPIC.sub("", q.text), ())) for q in questions]

    def noisy(self, questions: Sequence[Question], wrong: float, dropped: float) -> list[Question]:
        """Answers replaced by another entity of the same type, or left out."""
        kind_of, members, rng = {}, defaultdict(set), random.Random(0)
        for head, relation, tail in sorted(self.truth, key=lambda t: (t.relation != "has_tags", t)):
            kind_of[tail], kind_of[head] = relation, "movie"
        for entity, kind in kind_of.items():
            members[kind].add(entity)
        pools = {kind: sorted(entities) for kind, entities in members.items()}

        def corrupt(answers: Iterable[str]) -> tuple[str, ...]:
            draws = ((answer, rng.random()) for answer in answers)
            return tuple(
                rng.choice(pools[kind_of[a]]) if d < wrong else a for a, d in draws if d < 1 - dropped
            )

        return [changed for q in questions if (changed := replace(q, answers=corrupt(q.answers))).answers]

    def two_entities(self, count: int) -> list[Question]:
        """Films that satisfy two facts, worded from a few model-written patterns."""
        facts, films, rng, made = defaultdict(list), defaultdict(set), random.Random(0), {}
        for head, relation, tail in sorted(self.truth):
            if relation in _CLAUSES:
                facts[head].append((relation, tail))
                films[relation, tail].add(head)
        rich = [film for film, own in facts.items() if len(own) > 2]
        while len(made) < count:
            a, b = rng.sample(facts[rng.choice(rich)], 2)
            if a[1] != b[1] and min(len(films[a]), len(films[b])) < 100:
                one, two = (rng.choice(_CLAUSES[relation]).format(tail) for relation, tail in (a, b))
                frame = rng.choice(
                    ("films {} {}", "which movies are there {} and {}", "list the films {} and {}")
                )
                made[frozenset((a, b))] = Question(frame.format(one, two), tuple(sorted(films[a] & films[b])))
        return list(made.values())


def gold_path(kind: str) -> list[str]:
    return [RELATIONS[b] if a == "movie" else "~" + RELATIONS[a] for a, b in pairwise(kind.split("_to_"))]


def own_questions(name: str) -> list[dict[str, str]]:
    """The records of one of the model-written sets."""
    file = Path(__file__).parent / f"questions/{name}.jsonl"
    return list(map(json.loads, file.read_text(encoding="utf-8").splitlines()))


def write_questions(folder: Path, questions: Iterable[Question]) -> Path:
    file, records = folder / "questions.jsonl", ({**asdict(q), "question": q.text} for q in questions)
    file.write_text("".join(json.dumps(record) + "\n" for record in records))
    return file


def share_of(triples: Iterable[Triple], share: float) -> list[Triple]:
    ordered = sorted(triples)
    return random.Random(0).sample(ordered, round(share * len(ordered)))


def typed_plainly(questions: Sequence[Question], *, typo: bool = False) -> list[Question]:
    """Lower case and no brackets. A typo drops, doubles, swaps or changes one letter of the name."""
    rng = random.Random(0)

    def spell(match: re.Match[str]) -> str:
        name = match[1]
        places = [i for i in range(len(name) - 1) if name[i : i + 2].isalpha()]
        if not typo or not places:
            return name
        i = rng.choice(places)
        a, b = name[i : i + 2]
        return (
            name[:i]
            + rng.choice((a, a + a + b, b + a, a + rng.choice(string.ascii_lowercase)))
            + name[i + 2 :]
        )

    return [replace(q, text=TOPIC.sub(spell, q.text).lower()) for q in questions]
