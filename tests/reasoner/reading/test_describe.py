import copy
from itertools import islice

import pytest
from agreement import bag
from films import NAMES, SCHEMA, film_oracle
from random_queries import random_queries

from kgstore.query import builder as q
from kgstore.query.check import check
from kgstore.query.errors import QueryError
from kgstore.query.serial import from_json, to_json
from reasoner.reading.describe import describe

PEOPLE, MOVIES, TOM, BIG = q.nodes("Person"), q.nodes("Movie"), q.entity("Person:Tom"), q.entity("Movie:Big")
this, follow, back = q.this, q.follow, q.follow_back


@pytest.mark.parametrize(
    ("rows", "english"),
    [
        (MOVIES.where(back("ACTED_IN", TOM)), "movies that Tom Hanks acted in"),
        (TOM.select("birthDate"), "the birth date of Tom Hanks"),
        (PEOPLE.where(follow("WORKS_AT")).count(), "the number of people that work at a company"),
        (PEOPLE.where(~follow("ACTED_IN", BIG)), "people that have not acted in Big"),
        (PEOPLE.where(~follow("DIRECTED")), "people that directed no movie"),
        (PEOPLE.where(follow("ACTED_IN").count() >= 3), "people that acted in at least 3 movies"),
        (PEOPLE.where(this.birthDate < "1960-01-01"), "people whose birth date is before 1960-01-01"),
        (q.nodes("City").where(follow("HAS_MAYOR", TOM)), "cities whose mayor is Tom Hanks"),
        (q.nodes("Company").where(~follow("LOCATED_IN")), "companies that are located in no city"),
        (MOVIES.order_by(this.budget.desc()).limit(1, skip=1), "the movie with the second highest budget"),
        (PEOPLE.select("country", this.age.mean()), "the average age of people for each country"),
        (TOM.where(follow("ACTED_IN", BIG)).exists(), "whether Tom Hanks is a person that acted in Big"),
        (
            TOM.where(follow("DIRECTED", MOVIES.alias("m"))).select(q.var("m").budget),
            "the budget of movies that Tom Hanks directed",
        ),
        (
            PEOPLE.where(follow("ACTED_IN", MOVIES.order_by("budget").limit(1))),
            "people that acted in the movie with the lowest budget",
        ),
        (
            MOVIES.where(back("DIRECTED", PEOPLE.where(this.age > 50))),
            "movies that were directed by a person whose age is more than 50",
        ),
        (
            PEOPLE.where(
                follow("ACTED_IN", MOVIES.where(this.budget > 9)),
                follow("DIRECTED", MOVIES.where(this.budget < 9)),
            ),
            "people (that acted in a movie whose budget is more than 9) "
            "and that directed a movie whose budget is less than 9",
        ),
    ],
)
def test_a_query_reads_as_english(rows, english):
    assert describe(rows.query, SCHEMA, NAMES) == english


def test_queries_of_one_shape_keep_their_own_names():
    def both(first, second):
        rows = PEOPLE.where(follow("ACTED_IN", q.entity(first)), ~follow("DIRECTED", q.entity(second)))
        return describe(rows.query, SCHEMA, NAMES)

    assert both("Movie:Big", "Movie:Big") == "people that have not directed Big and that acted in Big"
    assert both("Movie:Big", "Movie:Splash") == "people that have not directed Splash and that acted in Big"
    assert (
        both("Movie:Splash", "Movie:Gone")
        == "people that have not directed Movie:Gone and that acted in Splash"
    )


CHANGES = {
    "direction": ["out", "in", "both"],
    "hops": [1, 2],
    "when": ["current", "ended", "ever"],
    "op": ["=", "!=", "<", "<=", "contains", "starts_with"],
    "aggregate": ["count", "sum", "avg", "median", "min", "max"],
    "descending": [True, False],
    "distinct": [True, False],
    "limit": [None, 1, 2],
    "skip": [0, 1],
    "per": [[]],
    "where": [[]],
    "having": [[]],
    "group_by": [[]],
    "entities": [None],
    "of": ["this"],
    "start": ["this"],
}


def objects(data):
    if isinstance(data, dict | list):
        yield from [data] * isinstance(data, dict)
        for item in data.values() if isinstance(data, dict) else data:
            yield from objects(item)


def changed(query):
    """Each valid query that differs from this one in one field."""
    data = to_json(query)
    for part in list(objects(data)):
        before = copy.copy(part)
        for key, value in ((key, value) for key, values in CHANGES.items() for value in values):
            part[key] = value
            try:
                check(other := from_json(data), SCHEMA)
                yield other
            except QueryError:
                pass
            part.clear()
            part.update(before)


def test_a_change_that_alters_the_answer_alters_the_english():
    oracle, altered = film_oracle(), 0
    for query in islice(random_queries(oracle, seed=2), 25):
        english, rows = describe(query, SCHEMA, {}), bag(oracle.run(query).rows)
        for other in changed(query):
            if other != query and bag(oracle.run(other).rows) != rows:
                altered += 1
                assert describe(other, SCHEMA, {}) != english, (query, other)
    assert altered > 50
