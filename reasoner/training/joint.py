"""Joint training (BiNet 3.5): answers + completion + path + regulariser, over the shared embeddings."""

import copy

import numpy as np
import torch

from kgstore.snapshot import Array
from reasoner.edges.complex import Embeddings, product
from reasoner.graph.examples import Examples
from reasoner.graph.walks import unpadded
from reasoner.progress import Progress
from reasoner.reading.decode.parser import Parser
from reasoner.reading.decode.routes import Route
from reasoner.training.embeddings import LEARNING_RATE, Recipe, Shape, Trainer
from reasoner.training.language import ParserFit
from reasoner.training.parsing import path_loss

QUESTIONS, ANSWERS = 64, 4  # per step, and per question
MAX_STEPS = 120
ANSWER_WEIGHT = 0.5
SETTLED = 100.0  # Adagrad's sums start from this many steps, as the embeddings are already fitted


def train_jointly(
    embeddings: Embeddings,
    triples: Array,
    examples: Examples,
    parsing: ParserFit,
    shape: Shape,
    recipe: Recipe,
    progress: Progress,
) -> tuple[Embeddings, Parser]:
    """The answer loss scores the path that the decoder believes in, so it trains both."""
    assert parsing.parser and parsing.syllabus  # there are examples, so a decoder was trained
    trainer = Trainer(triples, shape, recipe, embeddings)
    parser = copy.deepcopy(parsing.parser).to(shape.device).train()
    for rows in trainer.batches():  # fills Adagrad's sums without moving anything
        trainer.learn(rows, rate=0)
    for sums in (trainer.entity_sums, trainer.step_sums):
        sums.add_(sums.mean() / SETTLED).mul_(recipe.epochs)
    optimiser, rng = torch.optim.AdamW(parser.parameters(), 5e-5, fused=True), trainer.rng
    steps = min(MAX_STEPS, examples.size // QUESTIONS + 1)
    for step in range(steps):
        chosen = rng.integers(examples.size, size=QUESTIONS)
        routes = [Route(unpadded(path)) for path in examples.paths[chosen]]
        memory = parser.read([parsing.lessons[origin].encoded for origin in examples.origins[chosen]])
        tokens = parser.spell(routes)[:, :-1]
        beliefs = parser.decode(memory, torch.arange(QUESTIONS, device=shape.device), tokens.clamp(min=0))
        topics = trainer.entities[examples.topics[chosen]].requires_grad_()
        relations, queries = trainer.steps.detach().requires_grad_(), topics
        for hop in range(tokens.shape[1]):
            relation = beliefs[:, hop, : shape.steps].softmax(dim=1) @ relations  # x = sum of a(i) r_i
            on_path = (tokens[:, hop] >= 0) & (tokens[:, hop] < shape.steps)
            queries = torch.where(on_path[:, None], product(queries, relation), queries)
        owners = np.repeat(chosen, ANSWERS)
        answers = examples.answers[rng.integers(examples.indptr[owners], examples.indptr[owners + 1])]
        queries = queries.repeat_interleave(ANSWERS, dim=0)
        to_queries, candidates, to_candidates = trainer.gradients(queries, answers.astype(np.int64))
        optimiser.zero_grad()
        answer_loss = ANSWER_WEIGHT * (queries * to_queries).sum()  # has the answer loss's gradient
        (answer_loss + QUESTIONS * ANSWERS * path_loss(parser, parsing.syllabus.batch())).backward()
        torch.nn.utils.clip_grad_norm_(parser.parameters(), 2.0)
        optimiser.step()
        assert topics.grad is not None and relations.grad is not None
        trainer.update(
            [(candidates, ANSWER_WEIGHT * to_candidates), (examples.topics[chosen], topics.grad)],
            LEARNING_RATE,
        )
        trainer.update_steps(relations.grad, LEARNING_RATE)
        trainer.learn(trainer.rows[rng.integers(len(trainer.rows), size=trainer.batch)])
        progress(step / steps)
    return trainer.embeddings(), parser.eval()
