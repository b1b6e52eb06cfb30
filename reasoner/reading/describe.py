"""A query in plain English, so that a person can see what was understood.

A clause belongs to the nearest noun before it. A phrase that has clauses of its own, and more after it,
stands in brackets.
"""

from collections.abc import Mapping

from kgstore.query.columns import column_names
from kgstore.query.pattern import flatten
from kgstore.query.scope import free, group_keys, is_grouped, outputs
from kgstore.query.shape import Shape
from kgstore.query.tree import (
    Aggregate,
    Arithmetic,
    Compare,
    Expression,
    Function,
    Order,
    Property,
    Query,
    Variable,
)
from kgstore.query.types import Typed
from kgstore.schema import Schema
from reasoner.reading.clauses import Clauses
from reasoner.reading.mentions import Mentions
from reasoner.reading.phrasing import Phrase, chained, indefinite, joined, plural, words

__all__ = ["column_names", "describe"]

_EXTREMES = {"date": ("earliest", "latest"), "text": ("alphabetically first", "alphabetically last")}
_COMPUTED = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "%": "modulo"}
_GAP = "\ud800"  # around the place of a name. It is half a character, which no valid query holds
_PLACES = ("", "second ", "third ", "fourth ", "fifth ")


def describe(query: Query, schema: Schema, names: Mapping[str, str]) -> str:
    """A noun phrase, or one that begins with "whether". `names` has the name of each entity's id."""
    shape = Shape.of(query, schema)
    if any(len(ids) != 1 for ids in shape.lists):
        return _describe(query, schema, names)
    ids = [id_ for (id_,) in shape.lists]
    gaps = {id_: f"{_GAP}{number}{_GAP}" for number, id_ in enumerate(ids)}
    pieces = shape.once("describe", lambda: _describe(query, schema, gaps).split(_GAP)).copy()
    pieces[1::2] = [names.get(ids[int(number)], ids[int(number)]) for number in pieces[1::2]]
    return "".join(pieces)


def _describe(query: Query, schema: Schema, names: Mapping[str, str]) -> str:
    typed = Typed(query, schema)
    writer = _Writer(Mentions(typed, names))
    writer.table(typed.query)  # a noun gets a letter when something refers to it, which may be later
    return writer.table(typed.query).text


class _Writer:
    def __init__(self, mentions: Mentions) -> None:
        self.mentions, self.typed = mentions, mentions.typed
        self.clauses = Clauses(mentions, self.value)

    def table(self, query: Query) -> Phrase:
        pattern, root = flatten(query.match), str(query.match.var)
        match query.match.where[-1:]:
            case (Compare(Query() as part, "=", Query() as whole),) if query.exists:
                return Phrase(f"whether {self.table(part).closed} equals {self.table(whole).text}", True)
        if query.exists and not is_grouped(query) and not query.order_by:
            nodes = self.clauses.whole(pattern, root, "a")
            return Phrase(f"whether {self._sentence(root, nodes) or f'there is {nodes.text}'}", True)
        columns = (*query.select, *query.group_by, *(order.by for order in query.order_by))
        used = [name for column in columns for name in sorted(free(column)) if name in pattern.nodes]
        node = used[0] if used else root
        nodes = self.clauses.whole(pattern, node)
        is_simple = not query.having and all(self._head(column, node) for column in query.select)
        if is_simple and not (is_grouped(query) and group_keys(query)):
            phrase = self._of_one_noun(query, node, nodes)
        else:
            phrase = self._of_rows(query, node, nodes)
        return phrase.after("whether there is any of") if query.exists else phrase

    def _sentence(self, node: str, nodes: Phrase) -> str | None:
        """Such as "Tom Hanks is a person that acted in Big", if the phrase is a name with clauses."""
        name = self.mentions.reference(node) if self.mentions.is_named(node) else ""
        if name and nodes.text.startswith((f"{name} that", f"{name} whose")):
            return f"{name} is {indefinite(self.mentions.nouns[node])}{nodes.text.removeprefix(name)}"
        return None

    def _head(self, column: Expression, node: str) -> str | None:
        """What stands in "the ... of movies" for a column, if anything can."""
        if isinstance(column, Aggregate) and not column.over and not column.per:
            attribute = self.mentions.attribute(column.of, node)
            return self._measure(column, attribute) if attribute or column.of == Variable(node) else None
        return "name" if column == Variable(node) else self.mentions.attribute(column, node)

    def _of_one_noun(self, query: Query, node: str, nodes: Phrase) -> Phrase:
        """Such as "the title of the 3 movies with the highest rating"."""
        is_itself = query.select == (Variable(node),)
        noun, limit = self.mentions.nouns[node], query.limit
        distinct = query.distinct and not is_itself and limit != 1
        own = all(free(order.by) <= {node} for order in query.order_by) and not self.mentions.is_named(node)
        is_top = bool(query.order_by) and (limit == 1 or not query.skip) and not is_grouped(query)
        if limit and is_top and own and not distinct:
            few = noun if limit == 1 else f"{limit:,} {plural(noun)}"
            text = f"the {few}{self.mentions.letter(node)} with {self._extremes(query, node)}"
            is_all = nodes.text == plural(noun) + self.mentions.letter(node)
            nodes, ranking = Phrase(text if is_all else f"{text}, among {nodes.text}", True), ""
        else:
            ranking = self._ranking(query, node)
        heads = joined([str(self._head(column, node)) for column in query.select])
        if not is_itself:
            nodes = nodes.after(f"each different {heads} of" if distinct else f"the {heads} of")
        return Phrase(nodes.text + ranking, nodes.open or bool(ranking))

    def _of_rows(self, query: Query, node: str, nodes: Phrase) -> Phrase:
        """Such as "the number of singers for each country, among singers whose age is more than 20"."""
        keys = group_keys(query) if is_grouped(query) else []
        alone = node if len(flatten(query.match).nodes) == 1 and not free(query) else ""

        measured = [column for column in query.select if column not in keys]
        bare = (self.mentions.attribute(key, alone) or self.value(key).closed for key in keys)
        each = f"each {joined([key.removeprefix('the ') for key in bare])}"
        if keys and not measured and set(keys) == set(query.select):
            text = each
        else:
            shown = measured if set(keys) <= set(query.select) else query.select
            text = joined([self.value(column).closed for column in shown]) + f" for {each}" * bool(keys)
        is_told = any(node in free(part) for part in outputs(query)) and (measured or not keys or not alone)
        is_told = is_told or not any(map(free, outputs(query)))
        if sentence := self._sentence(node, nodes):
            text += f", where {sentence}"
        elif not is_told or nodes.text != plural(self.mentions.nouns[node]):
            text += f", among {nodes.text}"
        if query.having:
            tests = [self.clauses.clause(test, "", many=True) for test in query.having]
            text += f", keeping those {chained(tests).text}"
        return Phrase(text + ", without repeats" * query.distinct + self._ranking(query, alone), True)

    def _ranking(self, query: Query, node: str) -> str:
        if not query.order_by:
            return f", keeping any {query.limit:,}" if query.limit else ""
        if not query.limit and not query.skip:
            orders = (f"{self._by(order, node)}, {self._extreme(order)} first" for order in query.order_by)
            return f", by {', then by '.join(orders)}"
        kept = "those" if query.limit in (None, 1) else f"the {query.limit:,}"
        return f", keeping {kept} with {self._extremes(query, node)}"

    def _extremes(self, query: Query, node: str) -> str:
        """Such as "the second highest price"."""
        orders = ", and then the ".join(f"{self._extreme(o)} {self._by(o, node)}" for o in query.order_by)
        if query.limit == 1 and query.skip < len(_PLACES):
            return f"the {_PLACES[query.skip]}{orders}"
        if query.limit is None:
            return f"all but the {query.skip:,} {orders}"
        skipped = f", after the first {query.skip:,} values" * bool(query.skip)
        return f"the {orders}{skipped}{' (and any ties)' * (query.limit > 1)}"

    def _extreme(self, order: Order) -> str:
        return _EXTREMES.get(self.typed.of(order.by).kind, ("lowest", "highest"))[order.descending]

    def _by(self, order: Order, node: str) -> str:
        return self.mentions.attribute(order.by, node) or self.value(order.by).text.removeprefix("the ")

    def value(self, expression: Expression) -> Phrase:
        match expression:
            case Variable(name):
                return Phrase(self.mentions.reference(name))
            case Property(key, of):
                return Phrase(f"the {words(key)} of {self.mentions.reference(of)}")
            case Function(name, of):
                return Phrase(f"the {'absolute value' if name == 'abs' else name} of {self.value(of).closed}")
            case Arithmetic(op, left, right):
                a, b = self.value(left).closed, self.value(right).closed
                is_days = self.typed.operands(expression) == "date"
                return Phrase(f"the days from {b} to {a}" if is_days else f"{a} {_COMPUTED[op]} {b}", True)
            case Aggregate():
                return self._aggregate(expression)
            case Query():
                return self.table(expression)
        return Phrase(self.mentions.constants((expression,), self.typed.of(expression).kind))

    def _aggregate(self, aggregate: Aggregate) -> Phrase:
        mentions, of, over = self.mentions, aggregate.of, aggregate.over
        node = min(free(of), default="")
        attribute = mentions.attribute(of, node)
        is_simple = attribute is not None or of == Variable(node)
        if is_simple and over and node in flatten(over).nodes:
            items, over = self.clauses.whole(flatten(over), node), None
        elif is_simple and not mentions.is_named(node):
            mentions.reference(node)
            items = Phrase(plural(mentions.nouns[node]) + mentions.letter(node))
        else:
            items, attribute = Phrase(self.value(of).closed), "value"
        text = f"the {self._measure(aggregate, attribute)} of {items.text}"
        if over:
            text += f", over {self.clauses.whole(flatten(over), str(over.to.var)).text}"
        if aggregate.per:
            each = [mentions.reference(name).removeprefix("the ") for name in aggregate.per]
            text += f", once for each {joined(each)}"
        return Phrase(text, items.open or bool(over or aggregate.per))

    def _measure(self, aggregate: Aggregate, attribute: str | None) -> str:
        """Such as "average price". With no attribute, it is of the nodes themselves."""
        name = aggregate.aggregate
        is_moot = name in ("min", "max") or not (attribute or aggregate.per)
        different = "different " * (aggregate.distinct and not is_moot)
        if name in ("count", "list"):
            head = "number" if name == "count" else "list"
            values = f"{attribute} values".removeprefix("value ")
            return f"{head} of {different}{values}" if attribute else f"{different}{head}"
        least, most = _EXTREMES.get(self.typed.of(aggregate.of).kind, ("lowest", "highest"))
        word = {"sum": "total", "avg": "average", "median": "median", "min": least, "max": most}[name]
        return f"{word} of the different {attribute} values" if different else f"{word} {attribute}"
