"""The `[reading]` table of the configuration: the owner's own words."""

from kgstore.schema import Strict


class Vocabulary(Strict):
    """Words and phrases that the schema's names do not give."""
