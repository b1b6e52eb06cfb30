"""Model-written queries for the sampled questions that have no SQL to convert.

A key is the question's id, or in `traps`, which has none, its line.
"""

from kgstore.query import builder as q

this, follow, back = q.this, q.follow, q.follow_back
STATES, CITIES, RIVERS, PLACES = map(q.nodes, ("State", "City", "River", "Place"))
PEOPLE, MOVIES = q.nodes("Person"), q.nodes("Movie")


def state(name: str) -> q.Nodes:
    return STATES.where(name=name)


def longest(rivers: q.Nodes) -> q.Rows:
    return rivers.order_by(this["length"].desc()).limit(1)


def cast(title: str) -> q.Nodes:
    return PEOPLE.where(follow("ACTED_IN", MOVIES.where(title=title)))


def reviewers(test: q.Condition) -> q.Nodes:
    return PEOPLE.where(follow("REVIEWED", MOVIES.where(test), alias="review"))


_LOWEST = PLACES.where(back("LOWEST_POINT")).order_by("elevation").limit(1)
_UNLIMITED = MOVIES.where(this.tagline.contains("limits")).alias("film")

WRITTEN = {
    "geo-0-15": CITIES.where(follow("IN_STATE", state("texas"))).order_by(this.population.desc()).limit(1),
    "geo-15-6": longest(RIVERS.where(follow("TRAVERSES", state("colorado")))),
    "geo-16-5": RIVERS.where(follow("TRAVERSES", state("texas"))).count(),
    "geo-17-24": STATES.where(follow("BORDERS", state("new hampshire"))),
    "geo-20-17": STATES.where(back("IN_STATE", CITIES.where(name="flint"))),
    "geo-20-26": STATES.where(back("IN_STATE", CITIES.where(name="fort wayne"))),
    "geo-24-0": STATES.where(back("TRAVERSES", longest(RIVERS))),
    "geo-36-13": PLACES.where(back("HIGHEST_POINT", state("rhode island"))),
    "geo-50-11": CITIES.where(follow("IN_STATE", state("washington")), name="spokane").select("population"),
    "geo-62-11": CITIES.where(back("HAS_CAPITAL", state("pennsylvania"))),
    "geo-62-17": CITIES.where(back("HAS_CAPITAL", state("utah"))),
    "geo-62-26": CITIES.where(back("HAS_CAPITAL", state("texas"))),
    "geo-84-2": state("south dakota").select("density"),
    "geo-166-0": STATES.where(back("IN_STATE", CITIES.where(name="springfield"))).count(),
    "geo-178-0": STATES.where(
        *(follow("BORDERS", state(each)) for each in ("colorado", "new mexico"))
    ).count(),
    "geo-184-1": STATES.where(back("TRAVERSES", RIVERS.order_by("length").limit(1))),
    "geo-185-0": STATES.where(back("TRAVERSES", RIVERS.where(this["length"] > 750))).count(),
    "geo-190-0": RIVERS.where(follow("TRAVERSES", STATES.where(follow("LOWEST_POINT", _LOWEST)))),
    "movies-3621": PEOPLE.where(follow("ACTED_IN")).order_by(this.name.length().desc()).limit(1),
    "movies-3658": cast("The Matrix"),
    "movies-3708": cast("Speed Racer").limit(3),
    "movies-3796": cast("Something's Gotta Give").limit(3),
    "movies-3815": MOVIES.where(back("PRODUCED", PEOPLE.where(name="Lana Wachowski"))).limit(3),
    "movies-4019": MOVIES.where(back("ACTED_IN", PEOPLE.where(name="Keanu Reeves"))).limit(3),
    "movies-4028": MOVIES.order_by("released").limit(5),
    "movies-4077": PEOPLE.where(follow("ACTED_IN", _UNLIMITED))
    .order_by(q.var("film").count().desc())
    .limit(3),
    "movies-4323": MOVIES.where(back("ACTED_IN", PEOPLE.where(this.born > 1970))),
    "movies-4356": reviewers(q.var("review").summary.contains("funny")),
    "movies-4361": PEOPLE.where(follow("DIRECTED")).order_by(this.born.desc()).limit(3),
    "movies-4362": reviewers(q.var("review").rating < 60).limit(3),
    "traps-17": CITIES.where(back("LIVES_IN", PEOPLE.where(name="Nadia Quell"))),
    "traps-97": q.nodes("Company").where(follow("BASED_IN", CITIES.where(name="Why"))),
}
