"""The only ways in which a name or a text becomes part of a query. All else is a parameter."""


def quote(name: str) -> str:
    """A label, relationship type or property key.

    Cypher decodes `\\u0060` to a backtick before it parses, so backslashes are escaped as well.
    """
    return "`" + name.replace("\\", "\\u005C").replace("`", "``") + "`"


def literal(text: str) -> str:
    """A string, for the schema's own words and for queries that people copy."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
