"""What a description calls each variable and constant of a query."""

from collections import Counter
from collections.abc import Mapping
from string import ascii_uppercase

from kgstore.query.tree import Constant, Expression, Function, Property, Variable
from kgstore.query.types import Typed
from reasoner.reading.phrasing import joined, singular, words

SHOWN_VALUES = 8  # of a list; the rest are counted


class Mentions:
    def __init__(self, typed: Typed, names: Mapping[str, str]) -> None:
        self.typed, self.names = typed, names
        self.nouns = {name: self._noun(name) for name in (*typed.follows, *typed.nodes)}
        self._uses = Counter(noun for name, noun in self.nouns.items() if not self.is_named(name))
        self._letters: dict[str, str] = {}

    def is_named(self, name: str) -> bool:
        """Whether the variable stands for one given entity."""
        return name in self.typed.nodes and len(self.typed.nodes[name].entities or ()) == 1

    def reference(self, name: str) -> str:
        """Such as "the movie", or "movie B" where there are several."""
        if self.is_named(name):
            return self.constants(self.typed.nodes[name].entities or (), "node")
        if self._uses[self.nouns[name]] == 1:
            return f"the {self.nouns[name]}"
        rounds, at = divmod(len(self._letters), len(ascii_uppercase))
        return f"{self.nouns[name]} {self._letters.setdefault(name, ascii_uppercase[at] * (rounds + 1))}"

    def letter(self, name: str) -> str:
        """What follows the noun where the variable comes in, if a reference has given it a letter."""
        return f" {self._letters[name]}" if name in self._letters else ""

    def attribute(self, expression: Expression, node: str) -> str | None:
        """Such as "release year", for something that belongs to this node alone."""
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

    def constants(self, constants: tuple[Constant, ...], kind: str, word: str = "or") -> str:
        def one(constant: Constant) -> str:
            text = str(constant).lower() if isinstance(constant, bool) else str(constant)
            return self.names.get(text, text) if kind == "node" else f"“{text}”" if kind == "text" else text

        shown = [one(constant) for constant in constants[:SHOWN_VALUES]]
        more = [f"{len(constants) - len(shown):,} more"] * (len(constants) > len(shown))
        return joined(shown + more, word) or "nothing"

    def _noun(self, name: str) -> str:
        if name not in self.typed.nodes:
            relation = self.typed.follows[name].follow
            return f"“{words(relation)}” edge" if relation else "edge"
        labels = self.typed.labels(name) or ()
        is_one = len(labels) == 1 and not self.typed.schema.labels[labels[0]].base
        return singular(words(labels[0])) if is_one else "entity"
