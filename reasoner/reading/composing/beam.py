"""The search: the cheapest few sketches at each word."""

from collections import Counter
from typing import NamedTuple

from reasoner.reading.composing.placing import Gap, Place, Placer
from reasoner.reading.composing.sketch import (
    Join,
    Move,
    Pending,
    Sketch,
    Var,
    grown,
    is_denied,
    negated_branch,
)
from reasoner.reading.composing.skips import skip_features
from reasoner.reading.grammar import attributes, narrowing, nouns, operators, verbs
from reasoner.reading.grammar.use import INSIDE, Use, is_denied_inside
from reasoner.reading.ranking import Weights
from reasoner.reading.sorts import Path
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Features, Tag

WIDTH = 20
ALIKE = 10  # at most this many with the same operators waiting, so that the beam stays varied
SLACK = 11.0  # a sketch that costs this much more than the best is dropped
BONUS = 2.0  # the most that a rule is expected to take off a cost
OWED = ("when", "where")
DEBT = 3.0  # what it will cost in the end to have passed over one of these
MAX_VARS = 14
NOTHING_PENDING = Pending()
UNNAMED = ("extreme", "versus")  # their adjective may be all that says what they measure
RULES = {
    "thing": nouns.noun,
    "wh": nouns.noun,
    "role": nouns.noun,
    "verb": verbs.verb,
    "lack": verbs.lack,
    "name": narrowing.narrow,
    "filter": narrowing.narrow,
    "versus": narrowing.versus,
    "extreme": narrowing.extreme,
    "attribute": attributes.attribute,
}


class _Job(NamedTuple):
    cost: float
    sketch: Sketch
    tag: Tag | None = None
    place: Place | None = None


class Beam:
    def __init__(self, lattice: Lattice, weights: Weights) -> None:
        self._lattice, self._weights = lattice, weights
        self._placer = Placer(lattice, weights)
        self._gaps: dict[tuple[int, int], Gap] = {}

    def search(self) -> list[Sketch]:
        lattice, size = self._lattice, self._lattice.question.size
        jobs: list[list[_Job]] = [[_Job(0, Sketch())], *([] for _ in range(size))]
        for i in range(size):
            sketches = self._best(jobs[i])
            if lattice.free[i]:
                is_owed = lattice.question[i] in OWED and (i == 0 or i in lattice.further_questions)
                passed = [s._replace(cost=s.cost + DEBT) for s in sketches] if is_owed else sketches
                jobs[i + 1] += [_Job(sketch.cost, sketch) for sketch in passed]
            tags = [
                t._replace(features=skip_features(lattice, i)) if t.kind == "skip" else t
                for t in lattice.tags[i]
            ]
            costs = [self._weights.cost(tag.features) for tag in tags]
            limit = (sketches[0].cost if sketches else 0) + min(costs, default=0) + SLACK
            for sketch in sketches:
                gap = self._gap(sketch.since, i)
                for tag, cost in zip(tags, costs, strict=True):
                    cost += sketch.cost
                    if tag.sort is None:
                        jobs[tag.end].append(_Job(cost, sketch, tag))
                    elif cost < limit + 3 * (tag.end - i - 1) and len(sketch.vars) < MAX_VARS:
                        refund = 0.3 if tag.kind == "role" else 1  # it may say the very steps that reach it
                        places = self._placer.places(sketch, tag.sort, gap)
                        jobs[tag.end] += [
                            _Job(cost + place.cost * refund, sketch, tag, place) for place in places
                        ]
        return self._best(jobs[size], 2)

    def _gap(self, start: int, end: int) -> Gap:
        if (start, end) not in self._gaps:
            self._gaps[start, end] = Gap(self._lattice, start, end)
        return self._gaps[start, end]

    def _best(self, jobs: list[_Job], widen: int = 1) -> list[Sketch]:
        width = WIDTH * widen
        found: dict[object, Sketch] = {}
        limit = float("inf")
        for job in sorted(jobs, key=lambda job: job.cost)[: 5 * width]:
            if job.cost - BONUS > limit:
                break
            for sketch in self._apply(job.sketch, job.tag, job.place) if job.tag else (job.sketch,):
                meaning = sketch[:-2]
                if meaning not in found or sketch.cost < found[meaning].cost:
                    found[meaning] = sketch
                    limit = min(limit, sketch.cost + SLACK)
        alike: Counter[object] = Counter()
        kept = []
        for sketch in sorted(found.values(), key=lambda sketch: sketch.cost):
            kind = (sketch.pending, len(sketch.skipped), sketch.mention is None)
            alike[kind] += 1
            if alike[kind] <= ALIKE * widen * widen and sketch.cost <= limit:
                kept.append(sketch)
        return kept[:width]

    def _apply(self, sketch: Sketch, tag: Tag, place: Place | None) -> list[Sketch]:
        gap = self._gap(sketch.since, tag.start)
        if tag.kind == "skip":
            pending = sketch.pending
            waits = bool(pending.counts or pending.each or pending.most or pending.test)
            features = tag.features + (("skip_argument", 1),) * (waits and tag.start in self._lattice.heads)
            trail = Move(tag, "skip", -1, (), features, sketch.vars, sketch.trail)
            cost = sketch.cost + self._weights.cost(features)
            return [sketch._replace(skipped=(*sketch.skipped, tag.start), cost=cost, trail=trail)]
        if not (place and tag.sort):
            readings = (operators.operator if tag.kind == "operator" else operators.tally)(sketch, tag, gap)
            name = f"{tag.kind}:{tag.meaning.name}"
            return [
                self._moved(result, tag, role, -1, (), (*tag.features, *more, (name, 1)))
                for result, role, more in readings
            ]
        placed, var, features = sketch, place.anchor, tag.features + place.features
        pending = sketch.pending
        if place.anchor < 0:
            placed, var = sketch._replace(vars=(Var(tag.sort),)), 0
        elif place.path:
            if gap.kind == "or" and not sketch.vars[var].conditions:
                return []
            if pending.negation and gap.kind == "and" and var > 0 and not sketch.vars[var].said:
                return []  # "ordered A but not B" is not about one order
            if "nor" in gap.all and is_denied(sketch.vars, var):
                return []
            is_lifted = "neither" in gap.all and pending.negation and var > 0 and not sketch.vars[var].said
            join: Join = "or" if gap.kind == "or" else "and"
            vars_ = grown(
                sketch.vars, var, place.path, join, pending.negation and not is_lifted, place.is_said
            )
            vars_ = negated_branch(vars_, var) if is_lifted else vars_
            placed, var = (
                sketch._replace(vars=vars_, pending=pending._replace(negation=False)),
                len(vars_) - 1,
            )
        if pending != NOTHING_PENDING:
            is_negated = bool(place.path) or tag.kind in ("name", "filter")
            features += ((INSIDE, is_negated and is_denied_inside(sketch, place.anchor, gap)),)
            features += _held(pending, tag, gap)
        where = f"{place.where}{'+' * bool(place.path)}"
        results = []
        for result, role, more in RULES[tag.kind](
            Use(placed, tag, var, place.path, gap, self._lattice, self._placer)
        ):
            context = (
                (f"role:{role}", 1),
                (f"{sketch.role}>{role}:{gap.kind}:{where}", 1),
                (f"{role}<{gap.key}", 1),
                (f"{where}<{gap.key}", 1),
                (f"{tag.kind}>{role}:{gap.kind}", 1),
                ("unnamed_time_afar", bool(place.path) and "guess:time" in dict(features)),
                (f"afar:{tag.kind}:{gap.kind}", bool(place.path)),
                (
                    "unnamed_measure_afar",
                    bool(place.path) and tag.kind in UNNAMED and "unfit" in dict(features),
                ),
            )
            results.append(self._moved(result, tag, role, var, place.path, features + more + context))
        return results

    def _moved(self, sketch: Sketch, tag: Tag, role: str, var: int, path: Path, features: Features) -> Sketch:
        since = (
            sketch.since
            if tag.kind == "operator" or (role == sketch.role and tag.kind == "tally")
            else tag.end
        )
        is_passed = var < 0 and role == sketch.role and not role.startswith(("output", "rank", "test"))
        trail = Move(
            tag,
            "operator" if is_passed or tag.kind == "operator" else role,
            var,
            path,
            features,
            sketch.vars,
            sketch.trail,
        )
        return sketch._replace(
            role=role, since=since, cost=sketch.cost + self._weights.cost(features), trail=trail
        )


def _held(pending: Pending, tag: Tag, gap: Gap) -> Features:
    """An operator may wait past its argument's modifiers, but seldom past anything else."""
    is_noun = tag.kind in ("thing", "role", "attribute")
    waits = (pending.counts or pending.most or pending.mode or pending.test or pending.each) and not is_noun
    waits = waits or (
        (pending.functions or pending.extreme or pending.order)
        and tag.kind != "attribute"
        and not (pending.counts and is_noun)
    )
    if not waits:
        return ()
    return (
        ("operator_held", 1),
        ("operator_held_far", gap.kind not in ("none", "of") and pending.extreme is None),
        ("extreme_held", pending.extreme is not None),
    )
