import json
import re
from itertools import islice
from pathlib import Path

import pytest
from films import SCHEMA, film_oracle
from jsonschema import Draft202012Validator
from random_queries import random_queries

from kgstore.query.check import check
from kgstore.query.errors import QueryError
from kgstore.query.json_schema import json_schema
from kgstore.query.serial import from_json, to_json
from kgstore.query.tree import Follow, Node, Query


def test_random_queries_fit_the_json_schema_and_come_back_the_same():
    Draft202012Validator.check_schema(json_schema())
    validator = Draft202012Validator(json_schema())
    for query in islice(random_queries(film_oracle(), seed=1), 60):
        validator.validate(to_json(query))
        assert repr(from_json(json.dumps(to_json(query)))) == repr(query)
    assert not validator.is_valid({"match": {"lable": "Person"}})


def test_defaults_are_left_out():
    query = Query(Node("Person", where=(Follow("DIRECTED"),)))
    assert to_json(query) == {"match": {"label": "Person", "where": [{"follow": "DIRECTED"}]}}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("who directed Big?", "not valid JSON"),
        ("[]", "A query is a JSON object"),
        ("{}", "needs the key `match`"),
        ('{"match": {"lable": "Person"}}', "At query.match, Node has no key 'lable'. Did you mean 'label'?"),
        ('{"match": {"where": [], "where": []}}', "the key where twice"),
        ('{"match": {"where": {"follow": "A"}}}', "query.match.where must be a list"),
        ('{"match": {"entities": "Big"}}', "query.match.entities must be a list"),
        (
            '{"match": {"where": [{"relation": "A"}]}}',
            "At query.match.where[0], the object has the keys relation",
        ),
        (
            '{"match": {"where": [{"left": 1, "op": "==", "right": 1}]}}',
            "`op` cannot be '=='. Did you mean '='",
        ),
        ('{"match": {"where": [{"left": 1, "op": "=", "right": null}]}}', "`right` must be"),
        ('{"match": {"where": [{"left": 1, "op": "=", "right": [[1]]}]}}', "An item of `right` must be"),
        ('{"match": {"label": {"a": 1}}}', "At query.match.label there cannot be an object"),
        ('{"match": {}, "select": ["name"]}', 'write {"property": "name"}'),
        ('{"match": {}, "order_by": [{"by": "name"}]}', 'write {"property": "name"}'),
        ('{"match": {"where": [{"left": "age", "op": ">", "right": 3}]}}', 'write {"property": "age"}'),
        ('{"match": {}, "limit": true}', "`limit` must be a whole number"),
        ('{"match": {}, "limit": 0}', "`limit` must be from 1"),
        ('{"match": {"label": "\\ud800"}}', "half of a surrogate pair"),
        ('{"match": {"where": [' + '{"negate": ' * 100 + "{}" + "}" * 100 + "]}}", "more than 40 levels"),
        ("[" * 100_000, "more than 40 levels"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_json_is_refused_with_its_place(text, said):
    with pytest.raises(QueryError) as refused:
        check(from_json(text), SCHEMA)
    assert said in str(refused.value)


def test_the_documented_queries_are_valid():
    page = (Path(__file__).parents[3] / "docs/queries.md").read_text(encoding="utf-8")
    examples = re.findall(r"```json\n(.*?)```", page, re.DOTALL)
    assert examples
    for example in examples:
        check(from_json(example), SCHEMA)
