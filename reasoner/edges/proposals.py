"""Scored proposals for missing edges, with the evidence for each."""

from dataclasses import dataclass, fields

import numpy as np

from kgstore.snapshot import Array

SURE = 0.99
UNPROVEN = 0.98  # the most that a proposal scores when rehearsal cannot vouch for it
HIGHEST_SCORE = 0.9999  # only an asserted edge scores 1


@dataclass(frozen=True)
class Proposals:
    """Columns of equal length. No triple is asserted in the snapshot, and none occurs twice."""

    triples: Array  # (proposals, 3) of head, relation, tail, numbered as in the snapshot
    scores: Array
    stated: Array  # one-hop answers that state the edge outright
    agree: Array  # questions whose listed answers the edge leads to
    against: Array  # questions in which it would lead to a non-answer
    witness: Array  # the position of the training question that it explains best, or -1
    rule: Array  # the position in the model's rules of the best one that predicts it, or -1

    @classmethod
    def of(cls, triples: Array, scores: Array) -> "Proposals":
        """Proposals with no evidence yet."""
        zeros = np.zeros(len(scores), np.int32)
        return cls(triples, scores, zeros, zeros, zeros, zeros - 1, zeros - 1)

    @classmethod
    def joined(cls, parts: list["Proposals"]) -> "Proposals":
        return cls(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls)))

    @property
    def answered(self) -> Array:
        """Which of them labelled answers speak for or against."""
        return self.agree + self.against > 0

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: Array) -> "Proposals":
        return Proposals(*(getattr(self, f.name)[rows] for f in fields(self)))
