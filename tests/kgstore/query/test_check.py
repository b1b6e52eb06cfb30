import pytest
from films import SCHEMA

from kgstore.query import builder as q
from kgstore.query.check import check
from kgstore.query.errors import QueryError
from kgstore.query.form import MAX_VALUES
from kgstore.query.tree import Compare, Follow, Node, Not, Property, Query

PEOPLE, MOVIES, this = q.nodes("Person"), q.nodes("Movie"), q.this


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (q.nodes("persons"), "Did you mean 'Person'? There are: City, Company, Movie, Person."),
        (PEOPLE.where(q.follow("acted_in")), "Did you mean 'ACTED_IN'?"),
        (PEOPLE.select("birth_date"), "Did you mean 'birthDate'?"),
        (PEOPLE.where(q.follow("ACTED_IN", alias="r")).select(q.var("r").role), "Did you mean 'roles'?"),
        (MOVIES.where(q.follow("ACTED_IN")), "from Person to Movie. Set `direction` to 'in'."),
        (q.entity("Movie:Big").where(q.follow("DIRECTED", "Person")), "Set `direction` to 'in'."),
        (
            PEOPLE.where(q.follow("FOLLOWS", "Movie")),
            "Between Person and Movie there are: ACTED_IN, DIRECTED.",
        ),
        (PEOPLE.where(q.follow("DIRECTED", when="ended")), "does not record when DIRECTED edges end"),
        (PEOPLE.where(this.age > "old"), "'old' stands where there must be a number"),
        (PEOPLE.where(this.birthDate > 1990), "use the function `year`"),
        (PEOPLE.where(this.birthDate == "1990-02-30"), "must be a date"),
        (PEOPLE.where(this.age == this.country), "age, which is a number, with country, which is text"),
        (PEOPLE.where(this.age.contains("1")), "`contains` takes text"),
        (PEOPLE.select(this.country.sum()), "no `sum` of country, which is text"),
        (PEOPLE.select(this.country + 1), "Arithmetic takes two numbers"),
        (PEOPLE.select(this.age.year()), "`year` takes a date"),
        (q.nodes().select("code"), "different types in Company, Movie"),
        (PEOPLE.select(q.var("film")), "no variable 'film'"),
        (PEOPLE.where(~q.follow("DIRECTED", MOVIES.alias("m"))).select(q.var("m")), "is known only there"),
        (PEOPLE.alias("x").where(q.follow("DIRECTED", MOVIES.alias("x"))), "'x' is taken"),
        (PEOPLE.where(q.follow("FOLLOWS", alias="r", hops=2)), "can have no `var`"),
        (PEOPLE.where(q.follow("FOLLOWS", hops=101)), "`hops` must be from 1 to 100"),
        (PEOPLE.where(q.follow("FOLLOWS", alias="r")).select(q.var("r")), "An edge cannot be selected"),
        (PEOPLE.where(this.age > this.age.mean()), "Use `having`, or compare with a sub-query"),
        (PEOPLE.select(this.count().mean()), "inside another aggregate"),
        (PEOPLE.having(q.follow("DIRECTED")), "Move the rest to `where`"),
        (PEOPLE.order_by(this), "cannot be ordered by a node"),
        (PEOPLE.where(this.isin(PEOPLE.limit(3))), "`limit` needs `order_by`"),
        (PEOPLE.where(this.age == PEOPLE.select("age", "name")), "exactly one column"),
        (PEOPLE.where(this.age == float("nan")), "not a number that Neo4j can compare"),
        (PEOPLE.where(this.age.isin(range(MAX_VALUES + 1))), "lists more than 200,000 values"),
        (PEOPLE.where(*[this.age > 1] * 300), "more than 500 parts"),
    ],
)
def test_an_invalid_query_is_refused_with_the_remedy(rows, said):
    with pytest.raises(QueryError) as refused:
        check(rows.query, SCHEMA)
    assert said in str(refused.value)


def test_a_query_that_passed_vouches_for_no_entity_of_another_kind():
    check(q.entity("Person:Tom").select("age").query, SCHEMA)
    with pytest.raises(QueryError, match="No node of Movie has the property 'age'"):
        check(q.entity("Movie:Big").select("age").query, SCHEMA)


def test_a_follow_cannot_start_where_it_leads():
    circle = (Follow("FOLLOWS", Node(var="a"), start="b"), Follow("FOLLOWS", Node(var="b"), start="a"))
    with pytest.raises(QueryError, match="cannot start from a node that it leads to"):
        check(Query(Node("Person", where=circle)), SCHEMA)


def test_a_tree_of_any_depth_is_refused_in_words():
    test = Compare(Property("age"), ">", 1)
    for _ in range(50_000):
        test = Not(test)
    with pytest.raises(QueryError, match="more than 40 levels"):
        check(Query(Node("Person", where=(test,))), SCHEMA)


def test_an_edge_tells_which_label_a_property_is_of():
    check(PEOPLE.where(q.follow("DIRECTED", q.nodes().where(this.code.startswith("A")))).query, SCHEMA)
    with pytest.raises(QueryError, match="takes text"):
        check(PEOPLE.where(q.follow("WORKS_AT", q.nodes().where(this.code.startswith("A")))).query, SCHEMA)
