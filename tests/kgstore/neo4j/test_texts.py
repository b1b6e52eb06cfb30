"""A lookup in the live graph finds what an index of the whole graph holds."""

import pytest

from kgstore.neo4j.changes import cautious
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.texts import Texts
from kgstore.schema import MAX_ID, Overrides
from kgstore.text_scope import divided

GRAPH = """
FOREACH (i IN range(1, 30) |
  CREATE (:Person {id: i, first_name: 'Ann ' + i % 7, last_name: 'Ames ' + i, city: 'Town ' + i % 3}),
    (:Film {id: i, title: 'Film ' + i, aliases: ['Reel ' + i], tags: ['tag ' + i % 2, 'ÉTÉ']}),
    (:Order {id: i, state: 'state ' + i % 2}))"""
LATER = """
CREATE (:Person {id: 31, last_name: 'Solo'}), (:Person {id: 32, first_name: '', last_name: 'Blank'}),
  (:Person {id: 33, city: 7}), (:Film {id: 31, title: 1984}), (:Film {id: 32, title: ['Part', 'Two']}),
  (:Film {id: 33, title: $long}), (:Film {id: 34, aliases: 'Only Alias'}), (:Film {id: 35, title: 'N/A'})"""


@pytest.mark.parametrize("is_stale", [False, True])
def test_each_text_is_found_alone_however_it_is_stored(database, is_stale):
    database.execute(GRAPH)
    database.execute("CREATE (:Film {id: 36, title: 'N/A', tags: 'N/A'})")
    schema = discover(database, Overrides())
    if is_stale:
        database.execute(LATER, long="x" * (MAX_ID + 1))
        schema = cautious(schema)
    texts, parts, rows = Texts(database, schema), divided(schema)[0], []
    texts.read(parts, rows.extend)
    whole, stored = texts.index(parts), {row.text for row in rows}
    assert {"Ann 1 Ames 8", "Reel 3", "Order 4", "ÉTÉ"} <= stored
    assert not is_stale or {"Solo", "Blank", "Person 33", "1984", "Film 33", "Only Alias"} <= stored
    for text in stored:
        assert texts.index(parts, {text.lower()}).find([text]) == whole.find([text]), text
