"""Answers lent from one path to another: who wrote a film of 1949 often directed one that year."""

import numpy as np
from scipy import sparse

from kgstore.snapshot import Array, row_codes, rows_among
from reasoner.graph.examples import Examples
from reasoner.graph.walks import NO_STEP, ranks_within

SIZES = 3  # answer sets of one, of two and of more carry over at different rates
PSEUDO_COUNT = 10
LEAST = 0.2  # the rate from which answers are lent
BORROWERS = 3  # paths that one answer is lent to


def transfer_answers(examples: Examples, unreached: Array) -> tuple[Array, Array, Array]:
    """Loans to the topic's unasked paths that end in the same step: the answer, the path's kind, and a rate.

    An answer is its place in `examples.answers`, as in `unreached`. The rate is how often such answers were
    right for the other path too, among the topics that were asked both.
    """
    owners, kinds = examples.owners, int(examples.kinds.max(initial=0)) + 1
    lasts = examples.paths[np.arange(examples.size), (examples.paths != NO_STEP).sum(axis=1) - 1]
    slots = _numbered(examples.topics, lasts)  # (examples,)
    facts = _numbered(slots[owners], examples.answers)  # (answers,)
    sizes = np.minimum(np.diff(examples.indptr), SIZES) - 1
    lenders = (examples.kinds * SIZES + sizes)[owners[unreached]]

    def shared(keys: Array, their_kinds: Array, own_keys: Array) -> sparse.csr_array:
        """(lenders, kinds): how many unreached answers have a key that the kind has too."""
        count = int(keys.max(initial=0)) + 1
        own = sparse.csr_array((np.ones(len(lenders)), (lenders, own_keys)), (kinds * SIZES, count))
        return own @ sparse.csr_array((np.ones(len(keys)), (keys, their_kinds)), (count, kinds))

    right = shared(facts, examples.kinds[owners], facts[unreached]).tocoo()
    tried = shared(slots, examples.kinds, slots[owners[unreached]])
    rates = right.data / (tried[right.row, right.col] + PSEUDO_COUNT) if right.nnz else right.data
    keep = np.flatnonzero((rates >= LEAST) & (right.row // SIZES != right.col))
    keep = keep[ranks_within(right.row[keep], rates[keep]) < BORROWERS]
    table = sparse.csr_array((rates[keep], (right.row[keep], right.col[keep])), right.shape)
    loans = table[lenders].tocoo()
    places = unreached[loans.row]
    asked = np.column_stack([examples.topics, examples.kinds])
    new = ~rows_among(np.column_stack([examples.topics[owners[places]], loans.col]), asked)
    return places[new], loans.col[new], loans.data[new]


def _numbered(first: Array, second: Array) -> Array:
    """Equal numbers for equal pairs."""
    return np.unique(row_codes(np.column_stack([first, second])), return_inverse=True)[1]
