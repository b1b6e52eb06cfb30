"""The columns of a reading's table: those that were asked for, and a few that help to read them."""

from reasoner.reading.composing.branches import is_of_any_sort
from reasoner.reading.composing.sketch import OPEN, Column, Sketch
from reasoner.reading.sorts import Attribute

SPARE = 2  # columns that were not asked for
OF_AN_EDGE = 3  # properties that stand for it
WIDE = 4  # with more columns than this, those of a thing say enough of it


def asked_columns(sketch: Sketch) -> list[Column]:
    """A thing stands for its name, and an edge for its properties."""
    columns = []
    for column in sketch.outputs:
        sort = sketch.vars[column.var].sort
        own = [c.attribute for c in sketch.outputs if c.var == column.var and c.attribute and not c.function]
        is_only_name = len(sketch.outputs) == 1 and (column.attribute,) == sort.naming
        if column.function or column.attribute:
            is_entity = is_only_name and not column.function and sort.naming[0].is_unique
            columns.append(Column(column.var) if is_entity else column)
        elif sort.link:
            attributes = sorted(sort.attributes.values(), key=lambda attribute: "name" not in attribute.words)
            columns += [Column(column.var, attribute) for attribute in attributes[:OF_AN_EDGE] if not own]
        elif not own:
            columns.append(column)
        elif len(sketch.outputs) <= WIDE and not any(_tells_which(attribute) for attribute in own):
            called = None if sort.naming else sort.display or sort.key
            columns.append(Column(column.var, called))
    return list(dict.fromkeys(columns))


def _tells_which(attribute: Attribute) -> bool:
    sort = attribute.sort
    return (
        attribute in sort.naming
        or attribute is sort.display
        or attribute.is_own_name
        or (attribute is sort.key and not sort.naming)
    )


def shown_columns(sketch: Sketch) -> list[Column]:
    """With what a nameless thing is called, what the rows are ranked by, and the keys that part namesakes."""
    columns = asked_columns(sketch)
    things = [(c.var, sketch.vars[c.var].sort) for c in columns if not c.function and not c.attribute]
    things = [(var, sort) for var, sort in things if not is_of_any_sort(sketch, var)]
    called = [Column(var, sort.display) for var, sort in things if sort.display]
    keys = [Column(var, sort.key) for var, sort in things if sort.key and sort.key not in sort.naming]
    spare = dict.fromkeys(called + _reason(sketch, columns) + keys * (len(columns) > 1))
    described = {c.var for c in sketch.outputs if c.attribute} & {
        c.var for c in sketch.outputs if c[1:] == (None, None)
    }
    room = 0 if sketch.exists else max(0, SPARE - len(described))
    return columns + [column for column in spare if column not in columns][:room]


def _reason(sketch: Sketch, columns: list[Column]) -> list[Column]:
    """What the rows are ordered, ranked or tested by, where each row has one such value."""
    if sketch.excepts or any(column.function for column in columns):
        return []
    keys = [column for column, _ in sketch.orders if column.attribute and not column.function]
    if len(sketch.ranks) == 1 and not sketch.groups and not sketch.keeps_zeros:
        anchor, measure, *_ = rank = sketch.ranks[0]
        is_own = all(c.var == anchor.var and (not anchor.attribute or c == anchor) for c in columns)
        keys += [measure] * ((is_own or anchor.var == OPEN) and not rank.is_local)
    keys += [test.measure for test in sketch.tests if test.anchor.var == OPEN]
    shown = {column.var for column in columns}
    return [key for key in keys if key not in columns and (key.function or key.var in shown)][:1]
