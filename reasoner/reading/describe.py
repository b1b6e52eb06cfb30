"""A query in plain English, so that a person can see what was understood.

A clause belongs to the nearest noun before it. A phrase that has clauses of its own, and more after it,
stands in brackets.
"""

# ruff: noqa: E501
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from kgstore.query.columns import column_names
from kgstore.query.pattern import Pattern, far_end, flatten
from kgstore.query.scope import free, group_keys, is_grouped, measures, outputs, walk
from kgstore.query.tree import (
    Aggregate,
    AnyOf,
    Arithmetic,
    Compare,
    Condition,
    Constant,
    Expression,
    Follow,
    Function,
    IsA,
    Missing,
    Not,
    Order,
    Property,
    Query,
    Variable,
)
from kgstore.query.types import Typed
from kgstore.schema import Schema
from reasoner.reading.phrasing import Predicate, be, indefinite, joined, plural, singular, words

__all__ = ["column_names", "describe"]

SHOWN_VALUES = 8  # of a list; the rest are counted
_NUMBERS = {
    "=": "",
    "!=": "other than",
    "<": "less than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
}
_COMPARED = {
    "date": _NUMBERS | {"<": "before", "<=": "no later than", ">": "after", ">=": "no earlier than"},
    "text": _NUMBERS | {op: f"alphabetically {word}" for op, word in (("<", "before"), (">", "after"))},
}
_SEARCHED = {"contains": "contain", "starts_with": "start with", "ends_with": "end with"}
_EXTREMES = {"date": ("earliest", "latest"), "text": ("alphabetically first", "alphabetically last")}
_COMPUTED = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_WHEN = {"current": "", "ended": " (in the past, and no longer)", "ever": " (now or in the past)"}


def describe(query: Query, schema: Schema, names: Mapping[str, str]) -> str:
    """A noun phrase, or one that begins with "whether". `names` has the name of each entity's id."""
    typed = Typed(query, schema)
    return _Writer(typed, names).table(typed.query)


@dataclass(frozen=True)
class _Phrase:
    text: str
    open: bool = False  # it ends in a clause, to which a further one would seem to belong

    @property
    def closed(self) -> str:
        return f"({self.text})" if self.open else self.text


class _Writer:
    def __init__(self, typed: Typed, names: Mapping[str, str]) -> None:
        self.typed, self.names = typed, names
        self.nouns = {name: self._noun(name) for name in (*typed.follows, *typed.nodes)}
        self.shared = Counter(noun for name, noun in self.nouns.items() if not self._is_named(name))
        self.letters: dict[str, str] = {}  # for variables that are referred to, and share their noun
        self.numbers = count()
        self.open: list[
            tuple[int, str]
        ] = []  # the nodes whose clauses are being written, each with its pattern

    def table(self, query: Query) -> str:
        """Twice, since a noun gets its letter only when something refers to it."""
        self._table(query)
        return self._table(query).text

    def _table(self, query: Query) -> _Phrase:
        pattern, grouped = flatten(query.match), is_grouped(query)
        keys = group_keys(query) if grouped else []
        used = {name for part in query.select for name in free(part)} & pattern.unbound
        first = min(free(query.select[0]) & set(pattern.nodes), default=str(query.match.var))
        if query.exists and not grouped and not query.order_by:
            return _Phrase(f"whether {self._sentence(pattern, str(query.match.var))}", True)
        one = query.limit == 1 and bool(query.order_by)
        if used <= {first} and not keys and all(self._is_attribute(part, first) for part in query.select):
            phrase = self._attributes(query, pattern, first, one)
        else:
            columns = joined(
                [self._value(part).closed for part in query.select if part not in keys or not grouped]
            )
            each = joined([self._value(key).closed.removeprefix("the ") for key in keys])
            shown = joined([self._value(part).closed for part in query.select])
            text = shown if not keys else f"{columns or shown} for each {each}"
            if keys and any(key in query.select for key in keys) and columns:
                text = f"{shown}, for each {each}"
            among = self._nodes(pattern, first, "")
            is_plain = not among.open and first in used and not self._is_named(first)
            phrase = _Phrase(text if is_plain else f"{text}, among {among.text}", True)
        text = phrase.text
        if query.having:
            text += f", keeping those {self._clauses([self._clause(test, '', True) for test in query.having], 'and')}"
        text += ", without repeats" * (query.distinct and query.select != (Variable(first),)) + self._ranking(
            query, first
        )
        return _Phrase(
            f"whether there is any of {text}" if query.exists else text, phrase.open or text != phrase.text
        )

    def _is_attribute(self, column: Expression, node: str) -> bool:
        """Whether "the ... of" some nodes can say it."""
        if isinstance(column, Aggregate) and not column.over and not column.per:
            return column.of == Variable(node) or self._attribute(column.of, node) is not None
        return column == Variable(node) or self._attribute(column, node) is not None

    def _attributes(self, query: Query, pattern: Pattern, node: str, one: bool) -> _Phrase:
        nodes = self._nodes(pattern, node, "")
        if query.select == (Variable(node),):
            return nodes
        heads = []
        for column in query.select:
            if isinstance(column, Aggregate):
                heads.append(
                    self._measure(column, self._attribute(column.of, node) or "").strip().removesuffix(" of")
                )
            else:
                heads.append(self._attribute(column, node) or "name")
        return _Phrase(f"the {joined(heads)} of {nodes.text}", nodes.open)

    def _ranking(self, query: Query, node: str) -> str:
        def extreme(order: Order) -> tuple[str, str]:
            word = _EXTREMES.get(self.typed.of(order.by).kind, ("lowest", "highest"))[order.descending]
            return word, self._attribute(order.by, node) or self._value(order.by).closed.removeprefix("the ")

        extremes = list(map(extreme, query.order_by))
        if not extremes:
            return f", keeping any {query.limit:,}" if query.limit else ""
        if not query.limit and not query.skip:
            return ", by " + ", then by ".join(f"{by}, {word} first" for word, by in extremes)
        by = ", and then the ".join(map(" ".join, extremes))
        if query.limit == 1:
            place = {0: "", 1: "second ", 2: "third "}.get(query.skip, f"number {query.skip + 1:,} ")
            return f", keeping those with the {place}{by}"
        kept = f"the {query.limit:,}" if query.limit else "those"
        skipped = f", after passing over {query.skip:,} of its values" * bool(query.skip)
        return f", keeping {kept} with the {by}{skipped}" + ", and any ties" * bool(query.limit)

    def _noun(self, name: str) -> str:
        if name not in self.typed.nodes:
            relation = self.typed.follows[name].follow
            return f"“{words(relation)}” edge" if relation else "edge"
        labels = self.typed.labels(name) or ()
        is_one = len(labels) == 1 and not self.typed.schema.labels[labels[0]].base
        return singular(words(labels[0])) if is_one else "entity"

    def _is_named(self, name: str) -> bool:
        return name in self.typed.nodes and len(self.typed.nodes[name].entities or ()) == 1

    def _reference(self, name: str) -> str:
        if self._is_named(name):
            return self._constants(self.typed.nodes[name].entities or (), "node")
        if self.shared[self.nouns[name]] == 1:
            return f"the {self.nouns[name]}"
        if name not in self.letters:
            rounds, letter = divmod(next(self.numbers), 26)
            self.letters[name] = chr(ord("A") + letter) + "'" * rounds
        return f"{self.nouns[name]} {self.letters[name]}"

    def _nodes(self, pattern: Pattern, node: str, determiner: str) -> _Phrase:
        """The node with all that the pattern says of it, which this takes out of the pattern.

        The determiner is "a", "no", a quantity such as "more than 2", or nothing for a bare plural.
        """
        pattern.nodes.remove(node)
        entities, noun = self.typed.nodes[node].entities, self.nouns[node]
        many = determiner not in ("a", "no") and not determiner.endswith(" 1") and not self._is_named(node)
        if entities is not None and determiner in ("", "a"):
            head, many = (
                self._constants(entities, "node", "or" if determiner else "and"),
                many or len(entities) > 1,
            )
        else:
            head = (
                indefinite(noun)
                if determiner == "a"
                else f"{determiner} {plural(noun) if many else noun}".strip()
            )
            head += f" among {self._constants(entities, 'node', 'and')}" if entities is not None else ""
        head += f" ({self.letters[node]})" if node in self.letters else ""
        self.open.append((id(pattern), node))
        clauses = self._about(pattern, node, many)
        self.open.pop()
        return _Phrase(f"{head} {self._clauses(clauses, 'and')}", True) if clauses else _Phrase(head)

    def _about(self, pattern: Pattern, node: str, many: bool) -> list[_Phrase]:
        """A clause for each edge of the node, and for each filter whose nodes have all been named by now."""
        clauses = []
        while True:
            ready = [test for test in pattern.filters if not free(test) & pattern.unbound]
            pattern.remove(Pattern(filters=ready))
            clauses += [self._clause(test, node, many) for test in ready]
            steps = [
                (f, near)
                for f in pattern.follows
                for near in (f.start, str(f.to.var))
                if near not in pattern.nodes
            ]
            outer = [step for step in steps if (id(pattern), step[1]) not in self.open]
            if own := [follow for follow, near in steps if near == node]:
                clauses.append(self._follow(pattern, min(own, key=lambda f: len(list(walk(f)))), node, many))
            elif outer:
                follow, near = outer[0]
                said = self._follow(pattern, follow, near, False)
                clauses.append(_Phrase(f"where {self._reference(near)} is one {said.text}", said.open))
            else:
                return clauses

    def _follow(
        self,
        pattern: Pattern,
        follow: Follow,
        near: str,
        many: bool,
        negated: bool = False,
        quantity: str = "a",
    ) -> _Phrase:
        pattern.follows.remove(follow)
        far = far_end(follow, near)
        if far not in pattern.nodes:
            other = _Phrase(self._reference(far))
        else:
            if negated and self.typed.nodes[far].entities is None:
                negated, quantity = False, "no"
            other = self._nodes(pattern, far, quantity)
        is_head = (near == follow.start) == (follow.direction != "in")
        said = _linked(
            Predicate.of(follow.follow), is_head, many, negated, other, quantity not in ("a", "no")
        )
        notes = _WHEN[follow.when] + " (or the other way round)" * (follow.direction == "both")
        notes += f" (directly or in up to {follow.hops} such steps)" * (follow.hops > 1)
        notes += f" (edge {self.letters[follow.var]})" if follow.var in self.letters else ""
        return (
            _Phrase(said.text.replace(other.text, other.closed, 1) + notes)
            if notes and said.open
            else _Phrase(said.text + notes, said.open)
        )

    def _clauses(self, clauses: list[_Phrase], word: str) -> str:
        return f" {word} ".join([*(clause.closed for clause in clauses[:-1]), clauses[-1].text])

    def _clause(self, test: Condition, node: str, many: bool, negated: bool = False) -> _Phrase:
        match test:
            case Not(inner):
                return self._clause(inner, node, many, not negated)
            case IsA(label, of):
                noun = singular(words(label))
                if of != node:
                    return _Phrase(f"where {self._reference(of)} {be(False, negated)} {indefinite(noun)}")
                return _Phrase(f"that {be(many, negated)} {plural(noun) if many else indefinite(noun)}")
            case Missing(of):
                return _Phrase(f"{self._subject(of, node)} {be(False, negated)} missing")
            case Compare():
                return self._comparison(test, node, many, negated)
            case Follow() if test.start == node:
                return self._follow(flatten(test), test, node, many, negated)
            case AnyOf(options):
                clauses, word = [self._clause(option, node, many) for option in options], "or"
            case _:
                clauses, word = self._about(flatten(test), node, many), "and"
        text = (
            self._clauses(clauses, word) if clauses else f"that {'never' if word == 'or' else 'always'} match"
        )
        if negated:
            return _Phrase(f"that {be(many, True)} among those ({text})")
        return _Phrase(f"({text})") if len(clauses) > 1 else _Phrase(text, any(each.open for each in clauses))

    def _comparison(self, test: Compare, node: str, many: bool, negated: bool) -> _Phrase:
        left, op, right = test.left, test.op, test.right
        type_ = self.typed.of(right if isinstance(left, Constant) and not isinstance(right, tuple) else left)
        if isinstance(right, Constant | tuple):
            given = right if isinstance(right, tuple) else (right,)
            word = "and" if op in ("between", "!=") else "or"
            other = _Phrase(self._constants(given, type_.kind, word))
        else:
            other = self._value(right, "one of")
        is_year = isinstance(left, Function) and left.function == "year"
        relation = _COMPARED.get("date" if is_year else type_.kind, _NUMBERS).get(op, op)
        match left:
            case Aggregate("count", Variable(counted), Follow() as over, _, ()) if (
                type(right) is int and not negated
            ):
                if counted == over.to.var and over.start == node:
                    quantity = f"{relation or 'exactly'} {other.text}"
                    return self._follow(flatten(over), over, node, many, quantity=quantity)
            case Variable(name) if name == node:
                verb = be(many, negated != (op == "!="))
                return _Phrase(
                    f"that {verb} {other.text.replace(' and ', ' or ') if op == '!=' and isinstance(right, tuple) else other.text}",
                    other.open,
                )
        if op in _SEARCHED:
            first, space, rest = _SEARCHED[op].partition(" ")
            verb = f"does not {_SEARCHED[op]}" if negated else f"{first}s{space}{rest}"
        elif type_.is_list:
            verb = f"{'has no' if negated else 'has a'} value that is {relation}".strip()
            if op == "!=":
                verb = f"{'does not have' if negated else 'has'} only values other than"
        else:
            verb = f"{be(False, negated)} {relation}".strip()
        return _Phrase(f"{self._subject(left, node)} {verb} {other.text}", other.open)

    def _subject(self, expression: Expression, node: str) -> str:
        attribute = self._attribute(expression, node)
        return f"whose {attribute}" if attribute else f"where {self._value(expression, 'one of').closed}"

    def _attribute(self, expression: Expression, node: str) -> str | None:
        """Such as "release year", for something of this node alone."""
        match expression:
            case Property(key, of) if of == node:
                return words(key)
            case Function("name", Variable(of)) if of == node:
                return "name"
            case Function("year" | "month" | "day" | "weekday" | "length" as part, Property(key, of)) if (
                of == node
            ):
                return f"{words(key)}’s {part}"
        return None

    def _value(self, expression: Expression, several: str = "") -> _Phrase:
        match expression:
            case Variable(name):
                return _Phrase(self._reference(name))
            case Property(key, of):
                return _Phrase(f"the {words(key)} of {self._reference(of)}")
            case Function(name, of):
                return _Phrase(
                    f"the {'absolute value' if name == 'abs' else name} of {self._value(of).closed}"
                )
            case Arithmetic(op, left, right):
                a, b = self._value(left).closed, self._value(right).closed
                if self.typed.operands(expression) == "date":
                    return _Phrase(f"the days from {b} to {a}", True)
                return _Phrase(f"{a} {_COMPUTED[op]} {b}", True)
            case Aggregate():
                return self._aggregate(expression)
            case Query():
                table = self._table(expression)
                is_one = expression.exists or (is_grouped(expression) and not group_keys(expression))
                is_one |= not measures(expression.select[0]) and all(
                    map(self._is_named, {n for p in outputs(expression) for n in free(p)})
                )
                return table if is_one or not several else _Phrase(f"{several} {table.text}", True)
        return _Phrase(self._constants((expression,), "text" if isinstance(expression, str) else "number"))

    def _aggregate(self, aggregate: Aggregate) -> _Phrase:
        of, over = aggregate.of, aggregate.over
        per = f", counted once for each {joined([self._reference(n).removeprefix('the ') for n in aggregate.per])}"
        per *= bool(aggregate.per)
        node = min(free(of), default="")
        attribute = self._attribute(of, node) if len(free(of)) == 1 else None
        is_simple = attribute is not None or of == Variable(node)
        if over and is_simple and node in (pattern := flatten(over)).nodes:
            nodes = self._nodes(pattern, node, "")
            return _Phrase(f"the {self._measure(aggregate, attribute or '')} {nodes.text}{per}", True)
        if is_simple and not self._is_named(node):
            letter = self._reference(node).removeprefix("the ").removeprefix(self.nouns[node])
            text = f"the {self._measure(aggregate, attribute or '')} {plural(self.nouns[node])}{letter}"
        else:
            text = f"the {self._measure(aggregate, 'value')} {self._value(of).closed}"
        if over:
            text += f", over {self._nodes(flatten(over), str(over.to.var), '').text}"
        return _Phrase(text + per, bool(over or per))

    def _measure(self, aggregate: Aggregate, attribute: str) -> str:
        """Such as "average price of". With no attribute, it is of the nodes themselves."""
        different = "different " * (aggregate.distinct and aggregate.aggregate not in ("min", "max"))
        if aggregate.aggregate in ("count", "list"):
            head = "number" if aggregate.aggregate == "count" else "list"
            values = "values" if attribute == "value" else f"{attribute} values"
            return f"{head} of {different}{values} of" if attribute else f"{head} of"
        least, most = _EXTREMES.get(self.typed.of(aggregate.of).kind, ("lowest", "highest"))
        word = {"sum": "total", "avg": "average", "min": least, "max": most}[aggregate.aggregate]
        return f"{word} {different}{attribute} of"

    def _constants(self, constants: tuple[Constant, ...], kind: str, word: str = "or") -> str:
        def one(constant: Constant) -> str:
            if kind == "node":
                return self.names.get(str(constant), str(constant))
            text = str(constant).lower() if isinstance(constant, bool) else str(constant)
            return f"“{text}”" if kind == "text" else text

        shown = [one(constant) for constant in constants[:SHOWN_VALUES]]
        more = [f"{len(constants) - len(shown):,} more"] * (len(constants) > len(shown))
        return joined(shown + more, word) or "nothing"

    def _sentence(self, pattern: Pattern, node: str) -> str:
        nodes = self._nodes(pattern, node, "a")
        if not self._is_named(node) or not nodes.open:
            return f"there is {nodes.text}"
        name = self._reference(node)
        return f"{name} is one{nodes.text.removeprefix(name)}"


def _linked(
    said: Predicate, is_head: bool, many: bool, negated: bool, other: _Phrase, others: bool
) -> _Phrase:
    """A clause on the head or the tail of an edge, whose other end may be several nodes."""
    if said.form == "noun":
        if is_head:
            return _Phrase(f"whose {said.text} {be(False, negated)} {other.text}", other.open)
        return _Phrase(f"that {be(many, negated)} the {said.text} of {other.text}", other.open)
    if is_head:
        return _Phrase(f"that {said.verb(many, negated)} {other.text}", other.open)
    if other.open and said.passive:
        return _Phrase(
            f"that {'were' if many else 'was'}{' not' * negated} {said.passive} {other.text}", True
        )
    return _Phrase(f"that {other.closed} {said.verb(others, negated)}")
