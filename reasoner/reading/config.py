"""The `[reading]` table of the configuration: the owner's own words."""

from kgstore.schema import Strict


class Vocabulary(Strict):
    """Words and phrases that the schema's names do not give."""

    synonyms: dict[str, tuple[str, ...]] = {}  # for a label, a relation, a property or "Label.property"
    values: dict[str, tuple[str, ...]] = {}  # for a stored name or text
    definitions: dict[str, str] = {}  # a phrase, and what it means in words that can be read
