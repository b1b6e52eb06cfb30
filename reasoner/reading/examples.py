"""Questions that work on a graph, to show a newcomer what can be asked."""

from collections.abc import Callable, Iterator
from itertools import islice

from kgstore.graph import Entity
from kgstore.query.table import Table
from kgstore.query.tree import Follow, Node, Query
from kgstore.schema import Schema
from kgstore.values import Values
from reasoner.reading.atlas import Atlas
from reasoner.reading.composer import Composer
from reasoner.reading.config import Vocabulary
from reasoner.reading.english import lexicon
from reasoner.reading.sorts import Link, Sort

TRIES = 3  # for each kind of question


def example_questions(schema: Schema, values: Values, run: Callable[[Query], Table]) -> list[str]:
    """One of each kind at most. Each has been read, passed the gate and found something."""
    composer = Composer(schema, values, Vocabulary(), run)

    def works(text: str) -> bool:
        query = composer.read(text).query
        return query is not None and bool(run(query).rows)

    atlas = composer.atlas
    kinds = (
        _lookups(atlas, run),
        _counts(atlas),
        _extremes(atlas),
        _busiest(atlas),
        _averages(atlas),
        _lacks(atlas),
    )
    return [text for kind in kinds for text in islice(filter(works, islice(kind, TRIES)), 1)]


def _noun(sort: Sort) -> str:
    return " ".join((*sort.words[:-1], *map(lexicon.singular, sort.words[-1:])))


def _plural(sort: Sort) -> str:
    noun = _noun(sort)
    if noun.endswith("person"):
        return noun.removesuffix("person") + "people"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def _sorts(atlas: Atlas) -> list[Sort]:
    """The best connected first."""
    sorts = [sort for sort in atlas.sorts if sort.words and not sort.link]
    return sorted(sorts, key=lambda sort: (-len(sort.steps), -sort.count))


def _links(atlas: Atlas) -> list[Link]:
    return sorted(atlas.links, key=lambda link: (not link.tail.naming, -link.edges))


def _lookups(atlas: Atlas, run: Callable[[Query], Table]) -> Iterator[str]:
    for link in _links(atlas):
        is_plain = link.head.words and link.head is not link.tail
        is_noun = link.own_words and not link.is_verb
        if not (is_plain or is_noun):
            continue
        end = link.head if is_noun else link.tail
        start = Node(end.label, where=(Follow(link.name, direction="out" if is_noun else "in"),))
        for (entity,) in run(Query(start, limit=1)).rows:
            if isinstance(entity, Entity) and is_noun:
                yield f"What is the {' '.join(link.own_words)} of {entity.name}?"
            elif isinstance(entity, Entity):
                yield f"What are the {_plural(link.head)} of {entity.name}?"


def _counts(atlas: Atlas) -> Iterator[str]:
    return (f"How many {_plural(sort)} are there?" for sort in _sorts(atlas))


def _quantities(atlas: Atlas) -> Iterator[tuple[Sort, str]]:
    for sort in _sorts(atlas):
        yield from ((sort, " ".join(a.words)) for a in sort.attributes.values() if a.is_quantity)


def _extremes(atlas: Atlas) -> Iterator[str]:
    return (f"Which {_noun(sort)} has the highest {words}?" for sort, words in _quantities(atlas))


def _averages(atlas: Atlas) -> Iterator[str]:
    return (f"What is the average {words} of {_plural(sort)}?" for sort, words in _quantities(atlas))


def _pairs(atlas: Atlas) -> Iterator[tuple[Sort, Sort, bool]]:
    """Each sort that has many of another, and whether all of it do."""
    for link in _links(atlas):
        if link.head.words and link.tail.words and link.head is not link.tail and not link.rivals:
            for path in (link.backward, link.forward):
                if not path[0].to_one:
                    yield path[0].source, path[-1].target, path[0].total


def _busiest(atlas: Atlas) -> Iterator[str]:
    return (f"Which 3 {_plural(one)} have the most {_plural(many)}?" for one, many, _ in _pairs(atlas))


def _lacks(atlas: Atlas) -> Iterator[str]:
    return (
        f"Which {_plural(one)} have no {_plural(many)}?" for one, many, all_do in _pairs(atlas) if not all_do
    )
