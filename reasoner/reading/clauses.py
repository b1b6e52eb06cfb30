"""A query's match in English: a noun, and a clause for each of its edges and filters."""

from collections.abc import Callable

from kgstore.query.pattern import Pattern, far_end, flatten
from kgstore.query.scope import free, has_one_row, walk
from kgstore.query.tree import (
    Aggregate,
    AnyOf,
    Compare,
    Condition,
    Constant,
    Expression,
    Follow,
    Function,
    IsA,
    Missing,
    Not,
    Query,
    Variable,
)
from reasoner.reading.mentions import Mentions
from reasoner.reading.phrasing import Phrase, Predicate, be, chained, indefinite, plural, singular, words

_NUMBERS = {
    "=": "",
    "!=": "other than",
    "<": "less than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
}
_DATES = {"<": "before", "<=": "no later than", ">": "after", ">=": "no earlier than"}
_COMPARED = {
    "date": _NUMBERS | _DATES,
    "text": _NUMBERS | {op: f"alphabetically {w}" for op, w in _DATES.items()},
}
_SEARCHED = {"contains": "contain", "starts_with": "start with", "ends_with": "end with"}
_WHEN = {"current": "", "ended": "in the past only", "ever": "now or in the past"}


class Clauses:
    """Each method takes what it says out of the pattern."""

    def __init__(self, mentions: Mentions, value: Callable[[Expression], Phrase]) -> None:
        self.mentions, self.typed, self.value = mentions, mentions.typed, value
        self._open: list[tuple[Pattern, str]] = []  # the nodes whose clauses are being written

    def whole(self, pattern: Pattern, node: str, determiner: str = "") -> Phrase:
        """All of a pattern, from one of its nodes."""
        phrase = self._nodes(pattern, node, determiner)
        while pattern.nodes:
            apart = self._nodes(pattern, pattern.nodes[0], "a")
            phrase = Phrase(f"{phrase.closed}, where there is {apart.text}", True)
        return phrase

    def clause(self, test: Condition, node: str, many: bool, negated: bool = False) -> Phrase:
        match test:
            case Not(inner):
                return self.clause(inner, node, many, not negated)
            case IsA(label, of):
                noun = singular(words(label))
                if of != node:
                    subject = self.mentions.reference(of)
                    return Phrase(f"where {subject} {be(False, negated)} {indefinite(noun)}")
                return Phrase(f"that {be(many, negated)} {plural(noun) if many else indefinite(noun)}")
            case Missing(of):
                return Phrase(f"{self._subject(of, node)} {be(False, negated)} missing")
            case Compare():
                return self._comparison(test, node, many, negated)
            case Follow() if test.start == node and _is_one_tree(test):
                return self._follow(flatten(test), test, node, many, negated)
            case AnyOf(options):
                clauses, word = [self.clause(option, node, many) for option in options], "or"
            case _:
                clauses, word = self._about(flatten(test), node, many), "and"
        if not clauses:
            return Phrase(f"where {'nothing' if (word == 'or') != negated else 'anything'} passes")
        said = chained(clauses, word)
        if negated:
            return Phrase(f"that {be(many, True)} among those ({said.text})")
        return Phrase(f"({said.text})") if word == "or" else Phrase(said.text, said.open or len(clauses) > 1)

    def _nodes(self, pattern: Pattern, node: str, determiner: str) -> Phrase:
        """The determiner is "a", "no", a quantity such as "more than 2", or nothing for a bare plural."""
        mentions, entities = self.mentions, self.typed.nodes[node].entities
        pattern.nodes.remove(node)
        noun, many = mentions.nouns[node], _takes_plural(determiner)
        if entities is not None and determiner in ("", "a"):
            head = mentions.constants(entities, "node", "or" if determiner else "and")
            many = len(entities) > 1
            head += f" ({noun}{mentions.letter(node)})" * bool(mentions.letter(node))
        else:
            head = indefinite(noun) if determiner == "a" else f"{determiner} {plural(noun) if many else noun}"
            head = head.strip() + mentions.letter(node)
            head += f" among {mentions.constants(entities, 'node', 'and')}" if entities is not None else ""
        chosen = self._chosen(pattern, node) if determiner in ("", "a") else None
        self._open.append((pattern, node))
        clauses = self._about(pattern, node, many)
        self._open.pop()
        if chosen and len(clauses) == 1:
            return self.value(chosen)
        return Phrase(f"{head} {chained(clauses).text}", True) if clauses else Phrase(head)

    def _chosen(self, pattern: Pattern, node: str) -> Query | None:
        """A sub-query that can stand for the node: "the largest state", not "a state that is" that."""
        if self.typed.nodes[node].entities is not None or self.mentions.letter(node):
            return None
        for test in pattern.filters:
            match test:
                case Compare(Variable(name), "=", Query(limit=1) as query) if name == node:
                    if not free(query) and self.typed.of(query).owners == self.typed.labels(node):
                        return query
        return None

    def _about(self, pattern: Pattern, node: str, many: bool) -> list[Phrase]:
        """A clause for each edge of the node, and for each filter whose nodes have all come in by now."""
        clauses = []
        while True:
            ready = [test for test in pattern.filters if not free(test) & pattern.unbound]
            pattern.remove(Pattern(filters=ready))
            clauses += [self.clause(test, node, many) for test in sorted(ready, key=_size)]
            busy = {*pattern.nodes, *(name for own, name in self._open if own is pattern)}
            if own := [follow for follow in pattern.follows if node in (follow.start, follow.to.var)]:
                clauses.append(self._follow(pattern, min(own, key=_size), node, many))
            elif outer := [follow for follow in pattern.follows if follow.start not in busy]:
                said = self._follow(pattern, outer[0], outer[0].start, False)
                clauses.append(said.after(f"where {self.mentions.reference(outer[0].start)} is one"))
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
    ) -> Phrase:
        pattern.follows.remove(follow)
        far, edge = far_end(follow, near), str(follow.var)
        if far not in pattern.nodes:
            other = Phrase(self.mentions.reference(far))
        else:
            if negated and not self.mentions.is_named(far):
                negated, quantity = False, "no"
            other = self._nodes(pattern, far, quantity)
        notes = [
            _WHEN[follow.when],
            "in either direction" * (follow.direction == "both"),
            f"directly or in up to {follow.hops} steps" * (follow.hops > 1),
            f"by edge{self.mentions.letter(edge)}" * bool(self.mentions.letter(edge)),
        ]
        note = ", ".join(filter(None, notes))
        other, predicate = Phrase(other.closed) if note else other, Predicate.of(follow.follow)
        if (near == follow.start) == (follow.direction != "in"):
            said = predicate.of_head(other, many, negated, counted=quantity != "a")
        else:
            said = predicate.of_tail(other, many, negated, many_heads=_takes_plural(quantity))
        return Phrase(f"{said.text} ({note})") if note else said

    def _comparison(self, test: Compare, node: str, many: bool, negated: bool) -> Phrase:
        left, op, right = test.left, test.op, test.right
        type_ = self.typed.of(right if isinstance(left, Constant) and not isinstance(right, tuple) else left)
        is_year = isinstance(left, Function) and left.function == "year"
        relation = _COMPARED.get("date" if is_year else type_.kind, _NUMBERS).get(op, op)
        if isinstance(right, Constant | tuple):
            given = right if isinstance(right, tuple) else (right,)
            other = Phrase(self.mentions.constants(given, type_.kind, "and" if op == "between" else "or"))
        else:
            other = self._any_value(right, "all of" if op == "!=" else "one of")
        match left:
            case Aggregate("count", Variable(counted), Follow() as over, _, ()) if type(right) is int:
                if (counted, node) == (over.to.var, over.start) and _is_one_tree(over) and not negated:
                    quantity = f"{relation or 'exactly'} {right}"
                    return self._follow(flatten(over), over, node, many, quantity=quantity)
            case Variable(name) if name == node and not isinstance(right, Query | Aggregate):
                return other.after(f"that {be(many, negated != (op == '!='))}")
            case Variable(name) if name == node:
                return other.after(f"that {be(many, negated)} {relation}".strip())
        if op in _SEARCHED:
            first, space, rest = _SEARCHED[op].partition(" ")
            verb = f"does not {_SEARCHED[op]}" if negated else f"{first}s{space}{rest}"
        elif not self.typed.of(left).is_list:
            verb = f"{be(False, negated)} {relation}".strip()
        elif op == "=":
            verb = "does not include" if negated else "includes"
        elif op == "!=":
            verb = f"{'does not have' if negated else 'has'} only values other than"
        else:
            verb = f"{'has no' if negated else 'has a'} value {relation}"
        if isinstance(left, Constant):
            return other.after(f"where {self.mentions.constants((left,), type_.kind)} {verb}")
        return other.after(f"{self._subject(left, node)} {verb}")

    def _subject(self, expression: Expression, node: str) -> str:
        attribute = self.mentions.attribute(expression, node)
        return f"whose {attribute}" if attribute else f"where {self._any_value(expression, 'any of').closed}"

    def _any_value(self, expression: Expression, quantifier: str) -> Phrase:
        """The value, after the quantifier if it is a sub-query that may well have several."""
        value = self.value(expression)
        if not isinstance(expression, Query) or has_one_row(expression) or expression.limit == 1:
            return value
        own = free(expression.select[0]) - free(expression)
        return value if all(map(self.mentions.is_named, own)) else value.after(quantifier)


def _size(part: Condition) -> int:
    """Short clauses come first, so that the long ones need no brackets."""
    return len(list(walk(part)))


def _takes_plural(determiner: str) -> bool:
    return determiner not in ("a", "no") and not determiner.endswith(" 1")


def _is_one_tree(top: Follow) -> bool:
    """Whether every follow below this one starts from a node that is below it too."""
    pattern = flatten(top)
    return all(follow is top or follow.start in pattern.nodes for follow in pattern.follows)
