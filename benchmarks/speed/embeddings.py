"""Learning and ranking edges, beside PyKEEN."""

import time
from contextlib import suppress
from typing import Any

import torch

from benchmarks.speed.timing import Lines, Options, seconds
from kgstore.files.graphs import read_graph
from kgstore.snapshot import Array
from reasoner.edges.complex import Embeddings
from reasoner.training.embeddings import Recipe, Shape, Trainer
from reasoner.training.recipes import MAX_EPOCHS, Validation

MRR, RATIO, RANK, REGULARISATION = 0.32, 10, 64, 0.05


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
    for name, sampled in (("1-vs-all", False), ("sampled", True)):
        peer, best = pykeen(train, shape, validation, RATIO * spent, sampled=sampled)
        ratio = f"{'over ' * (best < MRR)}{peer / spent:.1f}x faster" if mrr >= MRR else "MRR not reached"
        yield work, f"{spent:.1f} s, MRR {mrr:.3f}", f"PyKEEN {name}: {peer:.1f} s, MRR {best:.3f}", ratio


def pykeen(
    triples: Array, shape: Shape, validation: Validation, limit: float, *, sampled: bool
) -> tuple[float, float]:
    """Seconds of training and the best MRR, with the product's rank, inverses, loss, N3 and optimiser."""
    from pykeen.models import ComplEx
    from pykeen.training import LCWATrainingLoop, SLCWATrainingLoop, TrainingCallback
    from pykeen.triples import CoreTriplesFactory

    factory = CoreTriplesFactory.create(
        torch.from_numpy(triples), shape.entities, shape.steps // 2, create_inverse_triples=True
    )
    model = ComplEx(
        triples_factory=factory, embedding_dim=RANK, loss="crossentropy", random_seed=shape.seed,
        entity_initializer=lambda x: x.normal_(std=1e-3), relation_initializer=lambda x: x.normal_(std=1e-3),
        regularizer="powersum", regularizer_kwargs={"p": 3, "weight": REGULARISATION},
    )  # fmt: skip
    negatives = {"negative_sampler_kwargs": {"num_negs_per_pos": 32, "corruption_scheme": ["tail"]}}
    loop = (SLCWATrainingLoop if sampled else LCWATrainingLoop)(
        model=model, triples_factory=factory, optimizer="adagrad", optimizer_kwargs={"lr": 0.1},
        automatic_memory_optimization=False, **(negatives if sampled else {}),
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
        loop.train(factory, num_epochs=1000, batch_size=1024, callbacks=Judge(), use_tqdm=False)
    return spent, best
