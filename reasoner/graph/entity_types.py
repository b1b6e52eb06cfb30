"""Entity types, from labels and from the steps that an entity takes part in."""

from functools import cached_property

import numpy as np
from scipy import sparse

from kgstore.snapshot import Array, Snapshot, directed
from reasoner.graph.walks import kernel

PLAUSIBLE_SHARE = 0.1  # a type that this share of its members pair with a step makes the step plausible
TELLING_ABSENCE = 5  # nodes of a label that would be expected to have a step, where none has
ONE_VALUE = 0.97  # the share of a step's filled slots that hold one value, for it to count as single


class EntityTypes:
    """A type is a step that an entity has an edge for, or one of its labels."""

    def __init__(self, snapshot: Snapshot, triples: Array) -> None:
        self.steps, count = len(snapshot.steps), len(snapshot.nodes)
        self.labels = sorted({label for node in snapshot.nodes for label in node.labels})
        number = {label: self.steps + i for i, label in enumerate(self.labels)}
        labelled = [(i, number[label]) for i, node in enumerate(snapshot.nodes) for label in node.labels]
        pairs = np.concatenate([directed(triples)[:, :2], np.array(labelled, np.int64).reshape(-1, 2)])
        shape = (count, self.steps + len(self.labels))
        self.degree = sparse.csr_array((np.ones(len(pairs), np.float32), pairs.T), shape=shape)
        self._summarise()

    @classmethod
    def counted(cls, degree: sparse.csr_array, labels: list[str]) -> "EntityTypes":
        """From another instance's `degree` and `labels`."""
        types = cls.__new__(cls)
        types.steps, types.labels, types.degree = degree.shape[1] - len(labels), labels, degree
        types._summarise()
        return types

    def _summarise(self) -> None:
        self.has = self.degree.sign()  # (entities, types)
        self.size = np.maximum(self.has.sum(axis=0), 1)
        self.shared = (self.has.T @ self.has).toarray()  # (types, types): entities that have both
        self.fan_out = (self.degree.sum(axis=0) / self.size)[: self.steps]
        # As a feature, the rank holds between a graph and a thinned copy of it, where the value does not.
        self.fan_rank = np.argsort(np.argsort(self.fan_out, kind="stable")) / self.steps
        self.edges = np.maximum(self.degree.sum(axis=0), 1)[: self.steps]
        self.one_value = ((self.degree == 1).sum(axis=0) / self.size)[: self.steps]

    @cached_property
    def overlap(self) -> Array:
        """(types, steps): the share of the rarer of the two that also has the other."""
        return (self.shared / np.minimum.outer(self.size, self.size))[:, : self.steps].astype(np.float32)

    @cached_property
    def _columns(self) -> sparse.csc_array:
        return self.has.tocsc()

    def members(self, type_: int) -> Array:
        return self._columns.indices[self._columns.indptr[type_] : self._columns.indptr[type_ + 1]]

    def fit(self, entities: Array, steps: Array) -> Array:
        """How well each step suits its entity: 1 if it has such an edge, 0 if no entity like it does."""
        return _best_overlap(self.has.indptr, self.has.indices, self.overlap, entities, steps)

    def label_room(self, entities: Array, steps: Array) -> Array:
        """Under 1 where no node with one of the entity's labels has the step, though many might have."""
        return _least_room(self.has.indptr, self.has.indices, self._label_rooms, entities, steps)

    def labels_without(self, step: int) -> set[str]:
        """The labels that have no such room."""
        return {self.labels[i] for i in np.flatnonzero(self._label_rooms[self.steps :, step] < 1)}

    @cached_property
    def _label_rooms(self) -> Array:
        """(types, steps)"""
        holders, sizes = self.shared[self.steps :, : self.steps], self.size[self.steps :, None]
        expected = sizes * (holders / sizes).max(axis=0, initial=0)
        rooms = np.where((holders == 0) & (expected >= TELLING_ABSENCE), 1 / (1 + expected), 1)
        return np.vstack([np.ones((self.steps, self.steps)), rooms]).astype(np.float32)

    def plausible(self, step: int) -> Array:
        """The entities that have this step, and those that are like them."""
        alike = np.flatnonzero(self.shared[:, step] / self.size >= PLAUSIBLE_SHARE)
        return np.unique(np.concatenate([self.members(type_) for type_ in (step, *alike)])).astype(np.int64)

    def narrowing_labels(self, step: int) -> list[int]:
        """The labels that some, but not all, of a step's targets have."""
        counts = self.shared[step ^ 1, self.steps :]
        return np.flatnonzero((counts > 0) & (counts < self.size[step ^ 1])).tolist()


@kernel
def _least_room(indptr: Array, types: Array, rooms: Array, entities: Array, steps: Array) -> Array:
    room = np.ones(len(entities), np.float32)
    for i in range(len(entities)):
        for type_ in types[indptr[entities[i]] : indptr[entities[i] + 1]]:
            room[i] = min(room[i], rooms[type_, steps[i]])
    return room


@kernel
def _best_overlap(indptr: Array, types: Array, overlap: Array, entities: Array, steps: Array) -> Array:
    fit = np.zeros(len(entities), np.float32)
    for i in range(len(entities)):
        own = types[indptr[entities[i]] : indptr[entities[i] + 1]]
        for type_ in own:
            fit[i] = max(fit[i], 1.0 if type_ == steps[i] else 0.9 * overlap[type_, steps[i]])
        if len(own) == 0:
            fit[i] = 0.5  # nothing is known about it
    return fit
