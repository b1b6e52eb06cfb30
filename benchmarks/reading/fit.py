"""Refit the composer's ranker and gate, and print how they do.

    python -m benchmarks.reading.fit --data DIR [--measure | --test]

Both are fitted on the train split, from answers alone. The gate's threshold is chosen on the dev split.
"""

import argparse
import gc
import json
import math
import zlib
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy import optimize, sparse, special

from benchmarks.reading import collect, suites
from benchmarks.reading.collect import Example, Option
from reasoner.reading import gate, ranking
from reasoner.reading.gate import Gate
from reasoner.reading.ranking import Weights

PULL = 2.0  # towards the prior
PULL_OF_WORDINGS = 4.0  # of the many features that name a word or a pair of roles
MIN_GRAPHS = 2  # a feature that fewer graphs show keeps its prior
FOLDS = 3  # the gate must see the ranker on graphs that the ranker was not fitted on
WRONG = {"spider": 0.055, "business": 0.035, "unanswerable": 0.025}
"""The most of each suite's dev questions that may be answered wrongly. Spider's includes its wrong gold."""
EMPTY_ODDS = 0.25
GATE_PULL = 20.0
MIN_SEEN = 12
COUNTS = {
    "business": 2,
    "logic": 2,
    "native": 2,
    "relational": 2,
    "unanswerable": 2,
}  # in the gate, against one of Spider's many and noisier questions
FOLDER = Path(ranking.__file__).parent


def fit_ranker(examples: list[Example]) -> Weights:
    """Maximises the probability of the right answer, whichever reading gives it."""
    prior = ranking.prior()
    usable = [e for e in examples if e.is_answerable and len(set(_wanted(e))) == 2]
    graphs = Counter(
        name for name, _ in {(n, e.graph) for e in usable for o in e.options for n in o.features}
    )
    names = sorted(
        name for name, seen in graphs.items() if seen >= MIN_GRAPHS and not name.startswith(ranking.GATE)
    )
    options = [option for example in usable for option in example.options]
    matrix = _matrix([option.features for option in options], names)
    start = np.array([prior[name] for name in names])
    rest = np.array([prior.cost(tuple(option.features.items())) for option in options]) - matrix @ start
    sizes = [len(example.options) for example in usable]
    firsts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(usable)), sizes)
    is_right = np.array([wanted for example in usable for wanted in _wanted(example)])
    pull = np.array([PULL_OF_WORDINGS if "<" in name or ">" in name else PULL for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        costs = matrix @ weights + rest
        mass = np.exp(np.minimum.reduceat(costs, firsts)[owner] - costs) + 1e-30
        total, right = np.add.reduceat(mass, firsts), np.add.reduceat(mass * is_right, firsts)
        gradient = matrix.T @ (mass * is_right / right[owner] - mass / total[owner])
        moved = weights - start
        return np.log(total / right).sum() + pull @ moved**2 / 2, gradient + pull * moved

    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
    return Weights(
        {
            n: round(w, 2)
            for n, w in {**prior, **dict(zip(names, found.tolist(), strict=True))}.items()
            if abs(w) > 0.02
        }
    )


def _wanted(example: Example) -> list[bool]:
    """A right answer may come of a reading that leaves a word unread or has a column to spare."""
    asked = len(example.question["rows"][0]) if example.question.get("rows") else 1
    flaws = [(not o.is_right, o.is_refused, max(0, o.width - asked)) for o in example.options]
    return [flaw == min(flaws) and not flaw[0] for flaw in flaws]


def _matrix(rows: list[dict[str, float]], names: list[str]) -> sparse.csr_array:
    columns = {name: i for i, name in enumerate(names)}
    cells = [
        (value, i, columns[name])
        for i, row in enumerate(rows)
        for name, value in row.items()
        if name in columns
    ]
    values, *places = zip(*cells, strict=True)
    return sparse.csr_array((np.array(values, float), places), shape=(len(rows), len(names)))


def judged(example: Example, weights: Weights) -> tuple[Option | None, dict[str, float] | None]:
    """The best reading, and what the gate sees of it unless a rule declines it."""
    ranked = sorted(
        ((weights.cost(tuple(o.features.items())), o) for o in example.options), key=lambda pair: pair[0]
    )
    if not ranked or ranked[0][1].is_refused:
        return ranked[0][1] if ranked else None, None
    scored = [gate.Scored(cost, option.features) for cost, option in ranked]
    return ranked[0][1], gate.evidence(scored, lambda rank: ranked[rank][1].outcome, example.words, weights)


def fit_gate(train: list[Example]) -> Gate:
    rows, labels, counts = [], [], []
    for fold in range(FOLDS):
        is_held = [zlib.crc32(example.graph.encode()) % FOLDS == fold for example in train]
        weights = fit_ranker([e for e, held in zip(train, is_held, strict=True) if not held])
        for example in (e for e, held in zip(train, is_held, strict=True) if held):
            best, found = judged(example, weights)
            if best and found and not best.outcome.is_empty:
                rows.append(found)
                labels.append(best.is_right and example.is_answerable)
                counts.append(COUNTS.get(example.family, 1))
    names = sorted(
        name for name, seen in Counter(name for row in rows for name in row).items() if seen >= MIN_SEEN
    )
    matrix, is_right, count = _matrix(rows, names), np.array(labels), np.array(counts)
    pull = np.array([0.1 if name.startswith(ranking.GATE) else GATE_PULL for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = matrix @ weights
        misses = np.logaddexp(0, logits) - is_right * logits
        gradient = matrix.T @ (count * (special.expit(logits) - is_right))
        return count @ misses + pull @ weights**2 / 2, gradient + pull * weights

    found = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return Gate(dict(zip(names, found.round(3).tolist(), strict=True)), 0.5, EMPTY_ODDS)


def confidence(example: Example, weights: Weights, fitted: Gate) -> tuple[float, bool]:
    """With whether the best reading is right."""
    best, found = judged(example, weights)
    is_right = bool(best and best.is_right)
    return fitted.confidence(found, best.outcome.is_empty) if best and found else 0.0, is_right


def with_threshold(fitted: Gate, weights: Weights, dev: list[Example]) -> Gate:
    bounds = [0.5]
    for family, share in WRONG.items():
        verdicts = [confidence(example, weights, fitted) for example in dev if example.family == family]
        wrong = sorted((sure for sure, is_right in verdicts if not is_right), reverse=True)
        bounds.append(wrong[int(share * len(verdicts))])
    return fitted._replace(threshold=math.ceil(100 * max(bounds)) / 100)


def report(examples: list[Example], weights: Weights, fitted: Gate) -> None:
    groups = defaultdict(list)
    for example in examples:
        if not example.question.get("convention"):
            groups[example.family, example.question["split"]].append(example)
    print("| suite | split | questions | a right reading found | ranked first | right | declined | wrong |")
    print("|---|---|---|---|---|---|---|---|")
    for (family, split), group in sorted(groups.items()):
        tally: Counter[str] = Counter()
        for example in group:
            sure, is_right = confidence(example, weights, fitted)
            is_answered = sure >= fitted.threshold
            if example.is_answerable:
                tally.update(
                    asked=1, found=int(any(o.is_right for o in example.options)), first=int(is_right)
                )
                tally["declined" if not is_answered else "right" if is_right else "wrong"] += 1
            else:
                tally["wrong" if is_answered else "right"] += 1
        reach = [
            f"{100 * tally[key] / tally['asked']:.1f}" if tally["asked"] else "" for key in ("found", "first")
        ]
        results = [f"{100 * tally[key] / len(group):.1f}" for key in ("right", "declined", "wrong")]
        print("|", " | ".join([family, split, str(len(group)), *reach, *results]), "|")
    unfitted = [
        e for group in groups.values() for e in group if e.question["split"] != "train" and e.is_answerable
    ]
    print(f"Calibration error outside the train split: {calibration_error(unfitted, weights, fitted):.3f}")


def calibration_error(examples: list[Example], weights: Weights, fitted: Gate) -> float:
    """Over ten bands of confidence, of the readings that no rule declines."""
    sure, is_right = np.array([found for e in examples if (found := confidence(e, weights, fitted))[0]]).T
    bands = np.minimum(sure * 10, 9).astype(int)
    return float(np.abs(np.bincount(bands, sure - is_right)).sum() / len(sure))


def refit(examples: list[Example]) -> None:
    train = [example for example in examples if example.question["split"] == "train"]
    dev = [e for e in examples if e.question["split"] == "dev"]
    weights = fit_ranker(train)
    fitted = with_threshold(fit_gate(train), weights, dev)
    (FOLDER / "weights.json").write_text(json.dumps(weights, indent=0, sort_keys=True) + "\n")
    (FOLDER / "gate.json").write_text(json.dumps(fitted._asdict(), indent=0) + "\n")
    report(examples, weights, fitted)


def _collected(suite: suites.Suite) -> list[Example]:
    return [example for example, _ in collect.examples(suite, ranking.fitted(), with_unanswerable=True)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds suites/")
    parser.add_argument("--cache", type=Path, default=user_cache_path("kg-reasoner") / "suites")
    parser.add_argument(
        "--measure", action="store_true", help="measure the shipped weights, and change nothing"
    )
    parser.add_argument("--test", action="store_true", help="likewise, on the test split")
    arguments = parser.parse_args()
    loaded = suites.load(arguments.data, arguments.cache, test=arguments.test)
    with ProcessPoolExecutor(initializer=gc.freeze) as pool:
        examples = [example for found in pool.map(_collected, loaded) for example in found]
    if arguments.measure or arguments.test:
        report(examples, ranking.fitted(), gate.fitted())
    else:
        refit(examples)


if __name__ == "__main__":
    main()
