"""Scoring a model's slots with one single-threaded worker and with two, also when the second is killed.

This process is the job's own worker. Run it with OMP_NUM_THREADS=1 on a machine with two free cores.
"""

import argparse
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import torch

from benchmarks.commands import worker
from kgstore.registry import Registry
from reasoner.jobs.sharing import share
from reasoner.model import Model
from reasoner.parts import Map, in_turn
from reasoner.progress import SILENT, Progress
from reasoner.training.embeddings import Shape
from reasoner.training.ranking import plausible_slots, sample_of
from reasoner.training.simulation import Priors
from reasoner.training.slots import score_slots

HOUR = 3600


def kill_the_helper_half_way(_: str, done: float) -> None:
    if done > 0.25:  # the helper has done as much from the other end
        for child in psutil.Process().children():
            child.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="A model's folder.")
    parser.add_argument("--slots", type=int, default=40_000)
    arguments = parser.parse_args()
    model = Model.open(arguments.model)
    evidence, ranker = model.ranking("cpu")
    slots = sample_of(plausible_slots(evidence.types), arguments.slots, np.random.default_rng(0))

    def score(map_parts: Map, progress: Progress = SILENT) -> Priors:
        shape = Shape(len(model.snapshot.nodes), len(model.snapshot.steps), torch.device("cpu"), 0, map_parts)
        return score_slots(evidence, ranker, slots, shape, progress)

    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Registry(f"sqlite:///{folder}/registry.db", HOUR)) as registry,
    ):
        registry.jobs.claim(job := registry.jobs.add("train", {}))
        (models := Path(folder, "models")).mkdir()
        shared = partial(share, models, job)
        with worker(Path(folder), "--queue", "training"):
            expected = score(shared)  # both workers import their libraries and compile their kernels
            print("| workers | seconds | CPU seconds of the first | the same result |\n|---|---|---|---|")
            for name, how in {
                "one": (in_turn,),
                "two": (shared,),
                "two, and one is killed half-way": (shared, Progress(kill_the_helper_half_way)),
            }.items():
                wall, cpu = time.perf_counter(), time.process_time()
                found = score(*how)
                wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
                same = all(np.array_equal(array, vars(found)[key]) for key, array in vars(expected).items())
                print(f"| {name} | {wall:.1f} | {cpu:.1f} | {'yes' if same else 'NO'} |", flush=True)


if __name__ == "__main__":
    main()
