"""Generated graphs whose every true fact is known: a company and some families."""

import csv
import random
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from kgstore.graph import Entity, Triple
from kgstore.snapshot import Snapshot

HIDDEN_IN_COMPANY = ("IN_DEPARTMENT", "MEMBER_OF", "PART_OF", "REPORTS_TO", "WORKS_AT")
SECONDED = 0.02  # of staff, whose department is not their team's
CONTRACTORS = 0.03  # they are in a team, and rightly have no department or manager
REMOTE = 0.15  # they work at another office than their team's


@dataclass(frozen=True)
class Generated:
    entities: list[Entity]
    facts: frozenset[Triple]  # everything that is true
    asserted: frozenset[Triple]

    @property
    def missing(self) -> frozenset[Triple]:
        return self.facts - self.asserted

    def snapshot(self) -> Snapshot:
        return Snapshot.of(self.entities, self.asserted)

    def write_entities(self, folder: Path) -> Path:
        """A table that `load` reads. No entity has more than one label."""
        with (file := folder / "entities.csv").open("w", newline="") as stream:
            csv.writer(stream).writerows(
                [("id", "label"), *((e.id, "".join(e.labels)) for e in self.entities)]
            )
        return file

    def with_mistakes(self, relation: str, count: int, seed: int) -> "Generated":
        """Some asserted edges of the relation get another of its tails, which makes them false."""
        rng, edges = random.Random(seed), sorted(t for t in self.asserted if t.relation == relation)
        tails, changed = sorted({edge.tail for edge in edges}), rng.sample(edges, count)
        wrong = {t._replace(tail=rng.choice([tail for tail in tails if tail != t.tail])) for t in changed}
        return replace(self, asserted=self.asserted - set(changed) | wrong)


def _named(label: str, count: int) -> list[Entity]:
    return [Entity(f"{label} {i}", f"{label} {i}", (label,)) for i in range(count)]


def _hide(
    entities: list[Entity], facts: set[Triple], relations: Collection[str], share: float, rng: random.Random
) -> Generated:
    hidden = {fact for fact in sorted(facts) if fact.relation in relations and rng.random() < share}
    return Generated(entities, frozenset(facts), frozenset(facts - hidden))


def company(seed: int, hidden: float = 0.15, staff: int = 3000, seconded: float = SECONDED) -> Generated:
    """Staff in teams of about ten. Leaders, seats and mentors are complete, and mentors follow no rule."""
    rng = random.Random(seed)
    people, contractors = _named("Staff", staff), _named("Contractor", round(CONTRACTORS * staff))
    teams, departments = _named("Team", staff // 10), _named("Department", max(3, staff // 150))
    offices = _named("Office", max(2, staff // 300))
    facts, unplaced = set(), rng.sample(people, len(people))
    leader = {team.id: unplaced.pop().id for team in teams}
    department = {team.id: rng.choice(departments).id for team in teams}
    office = {team.id: rng.choice(offices).id for team in teams}
    team_of = {boss: team for team, boss in leader.items()}
    team_of |= {person.id: rng.choice(teams).id for person in (*unplaced, *contractors)}
    head = {department[team]: boss for team, boss in leader.items()}
    for team, boss in leader.items():
        facts |= {Triple(boss, "LEADS", team), Triple(team, "PART_OF", department[team])}
        facts.add(Triple(team, "BASED_IN", office[team]))
    for person in (*people, *contractors):
        team = team_of[person.id]
        facts.add(Triple(person.id, "MEMBER_OF", team))
        place = rng.choice(offices).id if rng.random() < REMOTE else office[team]
        facts.add(Triple(person.id, "WORKS_AT", place))
        if "Staff" in person.labels:
            own = rng.choice(departments).id if rng.random() < seconded else department[team]
            manager = head[department[team]] if leader[team] == person.id else leader[team]
            facts.add(Triple(person.id, "IN_DEPARTMENT", own))
            if manager != person.id:
                facts.add(Triple(person.id, "REPORTS_TO", manager))
    facts |= {Triple(a.id, "MENTORS", b.id) for a, b in (rng.sample(people, 2) for _ in range(staff // 10))}
    entities = [*people, *contractors, *teams, *departments, *offices]
    return _hide(entities, facts, HIDDEN_IN_COMPANY, hidden, rng)


def family(seed: int, hidden: float = 0.15, founders: int = 400) -> Generated:
    """Four generations. Founders rightly have no parents, and a fifth of the others never marry."""
    rng, towns = random.Random(seed), [town.id for town in _named("Town", max(2, founders // 15))]
    generation, count = [f"Person {i}" for i in range(founders)], founders
    parents: dict[str, tuple[str, ...]] = dict.fromkeys(generation, ())
    facts = {Triple(person, "born_in", rng.choice(towns)) for person in generation}
    for _ in range(3):
        marrying, generation = rng.sample(generation, int(0.8 * len(generation)) // 2 * 2), []
        for one, other in zip(marrying[::2], marrying[1::2], strict=True):
            if parents[one] and parents[one] == parents[other]:
                continue
            home, children = rng.choice(towns), [f"Person {count + i}" for i in range(rng.randint(1, 4))]
            count, generation = count + len(children), generation + children
            for a, b in ((one, other), (other, one)):
                facts |= {Triple(a, "spouse", b), Triple(a, "lives_in", home)}
                facts |= {Triple(child, "parent", a) for child in children}
                facts |= {Triple(child, "grandparent", elder) for child in children for elder in parents[a]}
            for child in children:
                parents[child] = (one, other)
                facts.add(Triple(child, "born_in", home if rng.random() < 0.8 else rng.choice(towns)))
                facts |= {Triple(child, "sibling", sibling) for sibling in children if sibling != child}
    entities = [*_named("Person", count), *_named("Town", len(towns))]
    return _hide(entities, facts, {fact.relation for fact in facts}, hidden, rng)
