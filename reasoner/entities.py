"""Finding the entity that a user gives by its id or by its name."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from kgstore.errors import InputError
from kgstore.graph import Entity

if TYPE_CHECKING:
    from reasoner.catalog import Known

SUGGESTIONS = 3
LISTED = 5  # ids of namesakes in a message


def resolve_entities(known: "Known", texts: Collection[str]) -> dict[str, Entity]:
    """By id, else by the very name, else by the name in another letter case. Namesakes are refused."""
    found = known.graph.entities(texts) if texts else {}
    names = [text for text in texts if text not in found]
    matches = known.values.find(names) if names else {}
    for name in names:
        bearers = [(match.text, entity) for match in matches.get(name, ()) for entity in match.entities]
        exact = {entity.id: entity for text, entity in bearers if text == name}
        fitting = exact or {
            entity.id: entity for text, entity in bearers if text.casefold() == name.casefold()
        }
        if len(fitting) > 1:
            ids = ", ".join(sorted(fitting)[:LISTED])
            raise InputError(f"More than one entity is called {name!r}. Give one of these ids: {ids}.")
        if not fitting:
            near = dict.fromkeys(repr(m.text) for m in known.values.near(name, SUGGESTIONS) if m.entities)
            raise InputError(
                f"No entity is called {name!r}." + f" Did you mean {' or '.join(near)}?" * bool(near)
            )
        (found[name],) = fitting.values()
    return {text: found[text] for text in texts}
