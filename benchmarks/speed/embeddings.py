"""Learning and ranking edges, beside PyKEEN."""

import time
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import torch

from benchmarks.inputs import Data
from benchmarks.speed.timing import Lines, Options, latency, seconds
from kgstore.files.graphs import read_graph
from kgstore.snapshot import Array
from reasoner import Reasoner
from reasoner.edges.complex import Embeddings
from reasoner.training.embeddings import Recipe, Shape, Trainer
from reasoner.training.recipes import MAX_EPOCHS, Validation

MRR, RATIO, RANK, REGULARISATION = 0.32, 10, 64, 0.05


class Setup(NamedTuple):
    """How PyKEEN trains."""

    optimiser: str
    rate: float
    batch: int
    regularisation: float
    negatives: int = 0  # for each triple; with none, every entity is one
    spread: float = 1e-3  # of the first embeddings


SETUPS = {  # for each loop, the one that got furthest of those tried
    "1-vs-all": Setup("adagrad", 0.1, 256, 0.05),
    "sampled": Setup("adam", 0.003, 1024, 0.01, negatives=8, spread=0.03),
}


def complex_(options: Options) -> Lines:
    """Both sides are judged by the same validation sample after each epoch, off the clock."""
    files = [options.data / f"fb15k-237/{split}.txt.gz" for split in ("train", "valid", "test")]
    whole = read_graph(*files).snapshot()
    train, valid = (whole.numbered(sorted(read_graph(file).triples)) for file in files[:2])
    shape = Shape(len(whole.nodes), len(whole.steps), torch.device("cpu"), seed=0)
    validation = Validation(valid, whole.triples, shape)
    start = time.perf_counter()
    trainer = Trainer(train, shape, Recipe(RANK, REGULARISATION, MAX_EPOCHS))
    spent, mrr = time.perf_counter() - start, 0.0
    for _ in range(MAX_EPOCHS):
        spent += seconds(trainer.epoch)
        if (mrr := validation.mrr(trainer.embeddings())) >= MRR:
            break
    work = f"ComplEx to MRR {MRR}, threads: {torch.get_num_threads()}"
    for name, setup in SETUPS.items():
        peer, best = pykeen(train, shape, validation, RATIO * spent, setup)
        ratio = f"{'over ' * (best < MRR)}{peer / spent:.1f}x faster" if mrr >= MRR else "MRR not reached"
        yield work, f"{spent:.1f} s, MRR {mrr:.3f}", f"PyKEEN {name}: {peer:.1f} s, MRR {best:.3f}", ratio


def pykeen(
    triples: Array, shape: Shape, validation: Validation, limit: float, setup: Setup
) -> tuple[float, float]:
    """Seconds of training and the best MRR, with the product's rank and inverse relations."""
    from pykeen.models import ComplEx
    from pykeen.training import LCWATrainingLoop, SLCWATrainingLoop, TrainingCallback
    from pykeen.triples import CoreTriplesFactory

    factory = CoreTriplesFactory.create(
        torch.from_numpy(triples), shape.entities, shape.steps // 2, create_inverse_triples=True
    )
    begin = partial(torch.nn.init.normal_, std=setup.spread)
    model = ComplEx(
        triples_factory=factory, embedding_dim=RANK, loss="crossentropy", random_seed=shape.seed,
        entity_initializer=begin, relation_initializer=begin,
        regularizer="powersum", regularizer_kwargs={"p": 3, "weight": setup.regularisation},
    )  # fmt: skip
    negatives = {
        "negative_sampler_kwargs": {"num_negs_per_pos": setup.negatives, "corruption_scheme": ["tail"]}
    }
    loop = (SLCWATrainingLoop if setup.negatives else LCWATrainingLoop)(
        model=model, triples_factory=factory, optimizer=setup.optimiser, optimizer_kwargs={"lr": setup.rate},
        automatic_memory_optimization=False, **(negatives if setup.negatives else {}),
    )  # fmt: skip
    start, best, spent = time.perf_counter(), 0.0, 0.0

    class Stop(Exception):
        pass

    class Judge(TrainingCallback):
        def post_batch(self, *_: Any, **__: Any) -> None:
            if time.perf_counter() - start > limit:
                self.post_epoch()

        def post_epoch(self, *_: Any, **__: Any) -> None:
            nonlocal start, best, spent
            spent = time.perf_counter() - start
            # PyKEEN numbers a relation and its inverse as the product does.
            tables = (r[0]().detach() for r in (model.entity_representations, model.relation_representations))
            embeddings = Embeddings(*(torch.cat([t.real, t.imag], dim=1).numpy() for t in tables))
            model.collect_regularization_term()  # drops the penalty that reading the tables added
            best = max(best, validation.mrr(embeddings))
            start = time.perf_counter() - spent
            if best >= MRR or spent > limit:
                raise Stop

    with suppress(Stop):
        loop.train(factory, num_epochs=1000, batch_size=setup.batch, callbacks=Judge(), use_tqdm=False)
    return spent, best


def ranks(options: Options) -> Lines:
    """PyKEEN scores ComplEx alone, at the model's rank. Its weights are untrained, which costs it no time."""
    from pykeen.evaluation import RankBasedEvaluator
    from pykeen.models import ComplEx
    from pykeen.predict import predict_target
    from pykeen.triples import CoreTriplesFactory

    file = Data(options.data, "test").metaqa("kb_test_4000")
    with Reasoner(options.home) as reasoner:
        model, missing = reasoner.workspace.model()[1], sorted(read_graph(file).triples)
        graph, tested = model.snapshot, torch.from_numpy(model.snapshot.numbered(missing))
        known = torch.from_numpy(graph.triples)
        factory = CoreTriplesFactory.create(known, len(graph.nodes), len(graph.relations))
        rival = ComplEx(
            triples_factory=factory, embedding_dim=model.embeddings.steps.shape[1] // 2, random_seed=0
        )
        reasoner.evaluate_triples(missing[::100])  # builds the indexes
        ours = seconds(reasoner.evaluate_triples, file)
        evaluate = partial(RankBasedEvaluator().evaluate, additional_filter_triples=known, use_tqdm=False)
        peer = seconds(partial(evaluate, rival, tested, batch_size=256))
        work = f"`evaluate --triples`, {len(missing):,} triples"
        yield work, f"{ours:.1f} s", f"PyKEEN's evaluator: {peer:.1f} s", f"{peer / ours:.1f}x faster"

        def theirs(row: list[int]) -> object:
            return predict_target(rival, head=row[0], relation=row[1]).filter_triples(known).df.head(10)

        for sample in (slice(1, None, 2), slice(0, None, 2)):  # one half warms both sides
            ours, cell = latency(
                lambda triple: reasoner.predict(triple.head, triple.relation), missing[sample]
            )
            peer, peer_cell = latency(theirs, tested[sample].tolist())
        yield "`predict`", cell, f"PyKEEN's `predict_target`: {peer_cell}", f"{peer / ours:.1f}x faster"
