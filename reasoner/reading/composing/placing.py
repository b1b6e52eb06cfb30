"""Where a tag's variable may go: onto one that is there, or along the schema from one."""

from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from reasoner.reading.composing.sketch import Sketch, ancestors, link_to
from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import (
    ALSO_ASKED,
    BE,
    DETERMINERS,
    DO,
    HAVE,
    POSSESSIVES,
    PREPOSITIONS,
    REQUESTS,
)
from reasoner.reading.question import SENTENCE_ENDS
from reasoner.reading.ranking import Weights
from reasoner.reading.sorts import Path, Sort, Step, turns_back
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Features

PLACES_KEPT = 7
KINDS = (
    ("stop", SENTENCE_ENDS),
    ("or", {"or"}),
    ("and", {"and", "but", ",", "well", "together", "plus"}),
    ("relative", {"that", "which", "who", "whose", "where", "whom", "when"}),
    ("have", HAVE),
    ("with", {"with"}),
    ("be", BE | DO),
    ("of", {"of", "for"}),
    ("preposition", PREPOSITIONS),
    ("possessive", {"'s", "'"}),
)


class Gap:
    """The words between two tags that shape the sentence."""

    def __init__(self, lattice: Lattice, start: int, end: int) -> None:
        question = lattice.question
        self.words = tuple(
            question[i] for i in range(start, end) if lattice.free[i] and i not in lattice.joiners
        )
        self.all = frozenset(question.words[start:end])
        self.kind = next((kind for kind, words in KINDS if not words.isdisjoint(self.words)), "none")
        bare = self.words[:-1] if self.words[-1:] == ("the",) else self.words
        if bare[-1:] == (",",) and PREPOSITIONS.issuperset(bare[:-1]):  # "A, B or C"
            joiner = next((word for word in question.words[end : end + 8] if word in ("and", "or")), "and")
            is_choice = (
                joiner == "or"
                and start - 1 not in lattice.valued
                and not lattice.valued.isdisjoint((end, end + 1))
            )
            self.kind = "stop" if is_choice else joiner  # "which is older, A or B"
        self.is_empty = start == end
        self.has_verb = any(
            not lattice.free[i] and lexicon.verbness(question[i]) > 0.5 for i in range(start, end)
        )

    @cached_property
    def key(self) -> str:
        """Its first and last words, as a part of a feature's name."""
        words = [
            "be" if w in BE else "have" if w in HAVE else "ask" if w in REQUESTS else w for w in self.words
        ]
        words = [word for word in words if word not in DETERMINERS or word in ("their", "its", "that")]
        return " ".join(words if len(words) < 3 else [words[0], words[-1]]) + "+verb" * self.has_verb

    @cached_property
    def asks(self) -> bool:
        """A new request begins in it."""
        restarts = self.kind in ("stop", "and") and bool({"what", "which", "who", "how"} & self.all)
        return restarts or not (REQUESTS | ALSO_ASKED).isdisjoint(self.words) or self.words[-1:] == ("what",)

    @cached_property
    def is_theirs(self) -> bool:
        """ "and their": what follows is a further column, of what is already asked for."""
        return self.kind in ("and", "stop") and self.words[-1] in POSSESSIVES

    @cached_property
    def preposition(self) -> str:
        return next((word for word in reversed(self.words) if word in PREPOSITIONS), "")


class Place(NamedTuple):
    cost: float
    features: Features
    anchor: int
    path: Path
    where: str  # "tip", "up", "root" or "off"
    is_said: bool = False  # the verb of an earlier branch carries over


class Placer:
    def __init__(self, lattice: Lattice, weights: Weights) -> None:
        self._lattice, self._weights = lattice, weights
        self._paths: dict[tuple[Sort, Sort], list[tuple[float, Features, Path]]] = {}
        self._places: dict[object, list[Place]] = {}

    def path_features(self, path: Path) -> Features:
        heard = self._lattice.heard_links
        hops = sum(step.hops for step in path)
        unheard = [step for step in path if not step.source.link and heard.get(step.link, 0) < 0.5]
        features = (
            ("hop", hops),
            ("far_hop", max(0.0, hops - 1)),
            ("turn_back", turns_back(path)),
            (
                "via_shared_parent",
                sum(a.to_one and not b.to_one and not a.source.link for a, b in pairwise(path)),
            ),
            (
                "hop_unheard_rival",
                sum(any(heard.get(rival, 0) > 0.5 for rival in s.link.rivals) for s in unheard),
            ),
            ("hop_unheard_loop", sum(step.link.head is step.link.tail for step in unheard)),
            (
                "via_unheard",
                sum(not s.target.link and s.target not in self._lattice.heard_sorts for s in path[:-1]),
            ),
        )
        return tuple(feature for feature in features if feature[1])

    def _between(self, source: Sort, target: Sort) -> list[tuple[float, Features, Path]]:
        if (source, target) not in self._paths:
            paths = self._lattice.terms.atlas.paths(source, target)
            scored = [(self._weights.cost(f := self.path_features(path)), f, path) for path in paths]
            self._paths[source, target] = sorted(scored, key=lambda found: found[0])[:PLACES_KEPT]
        return self._paths[source, target]

    def places(self, sketch: Sketch, sort: Sort, gap: Gap) -> list[Place]:
        if not sketch.vars:
            return [Place(0, (), -1, (), "first")]
        key = (sketch.vars, sketch.tip, sketch.role, sketch.pending.negation, sort, gap)
        if key not in self._places:
            self._places[key] = sorted(self._all(sketch, sort, gap), key=lambda place: place.cost)[
                :PLACES_KEPT
            ]
        return self._places[key]

    def _all(self, sketch: Sketch, sort: Sort, gap: Gap) -> list[Place]:
        vars_, tip = sketch.vars, sketch.tip
        climbs, i, climbed = {}, tip, 0.0
        while i >= 0:
            climbs[i], climbed, i = (
                climbed,
                climbed + (1 if vars_[i].said == "noun" else 0.3),
                vars_[i].parent,
            )
        places = []
        for i, var in enumerate(vars_):
            where = "tip" if i == tip else "off" if i not in climbs else "root" if i == 0 else "up"
            moved: Features = ((f"at:{where}:{gap.kind}", 1),)
            if where == "off" and not any(c.filter for c in var.conditions):
                moved += (("off_unnarrowed", 1),)
            is_compared = i == tip > 0 and var.step is None and sketch.role == "versus_whole"
            moved += ((f"into_compared:{gap.kind}", 1),) * is_compared
            if where in ("up", "root"):
                moved += ((f"climb:{gap.kind}", min(climbs[i], 2)),)
            if where != "tip" and sketch.role in ("verb", "versus") and gap.kind not in ("and", "or", "stop"):
                moved += (("leaves_verb_open", 1), ("verb_without_its_object", gap.kind == "none"))
            cost = self._weights.cost(moved)
            if var.sort is sort:
                places.append(Place(cost, moved, i, (), where))
            if var.said == "name" and i:
                moved += ((f"below_name:{gap.kind}", 1),)
                cost = self._weights.cost(moved)
            taken = {child.step: child for child in vars_ if child.parent == i}
            for path_cost, features, path in self._between(var.sort, sort):
                first = path[0]
                is_return = var.step is not None and first is var.step.back
                if var.sort.link and var.step and first.forward != var.step.forward:
                    continue
                if first.to_one and (is_return or (first in taken and gap.kind != "or")):
                    continue
                if first in taken and gap.kind not in ("and", "or") and _is_bare(sketch, i, first):
                    continue  # it says no more than the branch that is there, which can be returned to
                is_parallel = (
                    first in taken
                    and taken[first].step_said
                    and gap.kind in ("and", "or")
                    and path in (first.link.forward, first.link.backward)
                )
                if is_parallel or (
                    sketch.pending.negation and gap.kind == "and" and _is_along(path, _path_to_tip(sketch, i))
                ):
                    features = (("parallel_branch", 1),)
                    path_cost = self._weights.cost(features)
                extra: Features = ()
                if is_return and not first.link.relation.symmetric:
                    extra = (("turn_back", 1), ("turn_back_with", gap.preposition == "with"))
                if first in taken:
                    extra += ((f"second_branch:{gap.kind in ('and', 'or')}", 1),)
                places.append(
                    Place(
                        cost + path_cost + self._weights.cost(extra),
                        moved + features + extra,
                        i,
                        path,
                        where,
                        is_parallel,
                    )
                )
        return places


def _is_bare(sketch: Sketch, parent: int, step: Step) -> bool:
    """No condition or measure lies on a branch."""
    vars_ = sketch.vars
    tops = {i for i, var in enumerate(vars_) if var.parent == parent and var.step is step}
    below = {i for i in range(len(vars_)) if not tops.isdisjoint(ancestors(vars_, i))}
    is_narrowed = any(c.filter or c.negated for i in below for c in vars_[i].conditions)
    is_narrowed = is_narrowed or any(link_to(vars_, i).negated for i in tops) or sketch.pending.negation
    return not is_narrowed and step.link.head is not step.link.tail


def _is_along(path: Path, earlier: Path) -> bool:
    return bool(earlier) and path[: len(earlier)] == earlier


def _path_to_tip(sketch: Sketch, start: int) -> Path:
    line = takewhile(lambda i: i != start, ancestors(sketch.vars, sketch.tip))
    return tuple(step for i in line if (step := sketch.vars[i].step))[::-1]
