"""The builder, and through it what the tree means on a graph that is small enough to work out in the head."""

import subprocess
import sys
from datetime import date

import pytest
from agreement import bag, names
from films import film_oracle

from kgstore.query import builder as q
from kgstore.query.check import check
from kgstore.query.columns import column_names
from kgstore.query.errors import QueryError

PEOPLE, MOVIES, this = q.nodes("Person"), q.nodes("Movie"), q.this
ACTORS = PEOPLE.where(q.follow("ACTED_IN", MOVIES.alias("film"), alias="part"))


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        (MOVIES.where(q.follow_back("ACTED_IN", q.entity("Person:Tom"))), [["Big"], ["Splash"]]),
        (q.nodes("Person", country="US").count(), [[2]]),
        (PEOPLE.where(this.age != 60), [["Liz"]]),
        (PEOPLE.where(~(this.age == 60)), [["Liz"], ["Ron"]]),
        (PEOPLE.where((this.age < 50) | q.follow("DIRECTED")), [["Liz"], ["Ron"]]),
        (PEOPLE.where(this.birthDate.between(date(1956, 7, 9), "1960-01-01")), [["Tom"]]),
        (PEOPLE.order_by(this.age.desc()).limit(1), [["Tom"], ["Daryl"]]),
        (PEOPLE.order_by(this.age.desc()).limit(1, skip=1), [["Liz"]]),
        (ACTORS.select(this.age.sum(), this.age.sum(per="film")), [[160, 220]]),
        (ACTORS.select(this.count(), q.var("part").roles.count()), [[3, 4]]),
        (ACTORS.select(q.var("film"), this.age.mean()), [["Big", 50], ["Splash", 60]]),
        (PEOPLE.select("country").having(this.count() > 1), [["US"]]),
        (PEOPLE.where(q.follow("ACTED_IN").count() == 0).select(q.follow("DIRECTED").sum("budget")), [[8]]),
        (PEOPLE.where(this.age < PEOPLE.select(this.age.mean())).select(100 - this.age / 16), [[97.5]]),
        (PEOPLE.where(q.follow("ACTED_IN", MOVIES.order_by("budget").limit(1))), [["Tom"], ["Daryl"]]),
        (PEOPLE.where(q.follow_back("FOLLOWS", q.entity("Person:Tom"), hops=3)), [["Ron"], ["Liz"]]),
        (PEOPLE.where(q.follow("WORKS_AT")), [["Ron"]]),
        (PEOPLE.where(q.follow("WORKS_AT", when="ended")), [["Tom"]]),
        (PEOPLE.where(this.age > 99).select(this.count(), this.age.sum(), this.age.max()), [[0, 0, None]]),
        (PEOPLE.where(this.age > 99).exists(), [[False]]),
    ],
)
def test_a_built_query_means_what_it_says(rows, wanted):
    oracle = film_oracle()
    check(rows.query, oracle.schema)
    assert bag(names(list(row)) for row in oracle.run(rows.query).rows) == bag(wanted)


@pytest.mark.parametrize(
    ("write", "said"),
    [
        (lambda: 1 < this.age < 5, "between"),
        (lambda: this.age > 1 and this.age < 5, "&"),
        (lambda: this.age == None, "is_missing"),  # noqa: E711
        (lambda: PEOPLE.order_by("age").limit(3).select(this.age.sum()), "before `limit`"),
        (lambda: PEOPLE.order_by("age").limit(3).order_by("name"), "before `limit`"),
    ],
)
def test_python_that_would_mean_something_else_is_refused(write, said):
    with pytest.raises(QueryError, match=said):
        write()


def test_columns_have_different_names():
    film = q.var("film")
    rows = ACTORS.select(this, "name", film.name, film.budget.mean(), film.count(), "age", "age")
    wanted = ["Person", "Person_name", "Movie_name", "avg_budget", "count", "Person_age", "Person_age_2"]
    assert column_names(rows.query) == wanted


def test_a_query_needs_no_numerical_library():
    modules = "kgstore.query.builder, kgstore.query.serial, kgstore.neo4j.runner, reasoner.reading.describe"
    code = f"import sys, {modules}; assert not {{'torch', 'faiss', 'numba', 'scipy'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
