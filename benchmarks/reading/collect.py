"""Each question's candidate readings, with what fitting needs to know of them."""

import random
from typing import Any, NamedTuple

from benchmarks.reading import unanswerable
from benchmarks.reading.suites import Suite
from reasoner.reading import gate, outcomes
from reasoner.reading.composer import Composer
from reasoner.reading.composing.candidates import Candidate, compose
from reasoner.reading.composing.columns import asked_columns
from reasoner.reading.ranking import Weights

REWORDED = 0.15  # of the questions that are read rightly


class Option(NamedTuple):
    features: dict[str, float]
    is_right: bool
    is_refused: bool  # it has an unread word, or a name that several bear
    outcome: gate.Outcome
    width: int  # its columns, less those that only show a thing


class Example(NamedTuple):
    family: str
    graph: str
    question: dict[str, Any]
    words: int
    options: list[Option]

    @property
    def is_answerable(self) -> bool:
        return "expect" not in self.question and not self.question.get("convention")


def example(
    suite: Suite, composer: Composer, question: dict[str, Any], weights: Weights
) -> tuple[Example, list[Candidate]]:
    lattice = composer.tag(question["question"])
    candidates = compose(lattice, weights)

    def outcome(candidate: Candidate) -> gate.Outcome:
        return gate.outcome(candidate.query, len(asked_columns(candidate.sketch)), suite.run(candidate.query))

    options = [
        Option(
            candidate.features,
            "expect" not in question and suite.is_right(question, candidate.query),
            bool(candidate.unread)
            or outcomes.accepted(lattice, candidate, 1).status != "answered"
            or outcomes.is_arbitrary(candidate, outcome(candidate)),
            outcome(candidate),
            max(1, sum(bool(column.attribute or column.function) for column in candidate.sketch.outputs)),
        )
        for candidate in candidates
    ]
    return Example(suite.family, suite.name, question, sum(lattice.question.content), options), candidates


def examples(
    suite: Suite, weights: Weights, *, with_unanswerable: bool
) -> list[tuple[Example, list[Candidate]]]:
    composer = suite.open()
    found = [example(suite, composer, question, weights) for question in suite.questions]
    if with_unanswerable:
        draw = random.Random(suite.name)
        solved = [
            (e.question, candidates[0]) for e, candidates in found if e.options and e.options[0].is_right
        ]
        made = list(unanswerable.bereft(suite, solved, draw))
        for source, right in draw.sample(solved, round(len(solved) * REWORDED)):
            if question := unanswerable.reworded(composer, source, right, draw):
                made.append((composer, question))
        for reader, question in made:
            made_example, candidates = example(suite, reader, question, weights)
            is_kept = question["kind"] == "removed" and candidates and not candidates[0].unread
            if not (is_kept and suite.is_right(question["source"], candidates[0].query)):  # it was not needed
                found.append((made_example._replace(family="unanswerable"), candidates))
    suite.close()
    return found
